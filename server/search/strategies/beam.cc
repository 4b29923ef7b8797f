// Beam search, after Russell and Norvig, 4th edition, section 3.5.5: breadth-first search that lets
// only the best few nodes of each layer go on.
//
//   candidates = {start}
//   while there are candidates:
//     if one is a goal: return it
//     layer = the `width` candidates of the lowest g + h; forget the others
//     candidates = the children of the layer that are new, or cheaper than before
//   give up
#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {

Outcome Beam(Search& search) {
  constexpr uint32_t kDefaultWidth = 100;
  const uint32_t width = search.options.beam_width.value_or(kDefaultWidth);
  GraphSearch graph(search, {.priority = {.g = 1, .h = 1},
                             .cheaper_paths = CheaperPaths::kUntilExpanded,
                             .by_layers = true});
  PriorityQueue candidates(search, graph.tree());
  Array<FrontierNode> layer(search.budget);
  bool narrowed = false;
  candidates.Push(graph.AddStart());

  while (!candidates.empty() && !graph.done()) {
    layer.clear();
    while (!candidates.empty() && !graph.done()) {
      search.budget.Tick();
      const FrontierNode best = candidates.Pop();
      if (graph.tree()[best.id].stage != Stage::kWaiting) continue;
      if (graph.IsGoal(best)) {
        if (graph.Take(best)) graph.ReportSolution(best);
      } else if (layer.size() < width) {
        layer.push_back(best);
      } else {
        graph.Discard(best, "outside the beam");
        narrowed = true;
      }
    }
    for (const FrontierNode& node : layer) {
      if (graph.done() || !graph.Take(node)) continue;
      for (Candidate& child : graph.Expand(node)) candidates.Push(graph.AddIfBetter(child));
    }
  }

  const Outcome outcome = graph.Finish();
  if (!narrowed || graph.done()) return outcome;
  search.Note("The beam left nodes out; a wider one may find more.");
  return outcome == Outcome::kUnsolvable ? Outcome::kGaveUp : outcome;
}

std::string_view UnmetForBeam(Search& search) {
  return UnmetForGraphSearch(search, FirstSolution::kAny);
}

}  // namespace puzzled::search
