#include "search/strategies/beam.h"

#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"

namespace puzzled::search {

Outcome Beam(Search& search) {
  constexpr uint32_t kDefaultWidth = 100;
  const uint32_t width = search.options.beam_width.value_or(kDefaultWidth);
  GraphSearch graph(search, {.g = 1, .h = 1}, CheaperPaths::kUntilExpanded, false);
  PriorityQueue candidates(search, graph.tree());
  Array<Ranked> layer(search.budget);
  bool narrowed = false;
  candidates.Push(graph.Admit(kNoNode, graph.Start()));

  while (!candidates.empty() && !graph.done()) {
    layer.clear();
    while (!candidates.empty()) {
      search.budget.Tick();
      const Ranked best = candidates.Pop();
      if (graph.tree()[best.node].stage != Stage::kWaiting) continue;
      if (graph.Wins(best.node)) {
        if (graph.Take(best)) graph.Accept(best.node);
        if (graph.done()) break;
      } else if (layer.size() < width) {
        layer.push_back(best);
      } else {
        graph.Discard(best, "outside the beam");
        narrowed = true;
      }
    }
    for (const Ranked& kept : layer) {
      if (graph.done() || !graph.Take(kept)) continue;
      graph.Expand(kept.node, [&](const Ranked& child) { candidates.Push(child); });
    }
  }

  const Outcome outcome = graph.Finish();
  if (!narrowed || graph.done()) return outcome;
  search.Note("The beam left nodes out; a wider one may find more.");
  return outcome == Outcome::kUnsolvable ? Outcome::kGaveUp : outcome;
}

std::string_view BeamLacks(Search& search) { return GraphSearchLacks(search, false); }

}  // namespace puzzled::search
