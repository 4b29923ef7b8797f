// A*: best-first search with f = g + h, or with f = g + w * h in weighted A*. After Russell and
// Norvig, 4th edition, figure 3.7 and section 3.5.2.
//
//   frontier = a priority queue that holds the start; reached = {start}
//   while the frontier is not empty:
//     node = the node of the lowest f, taken from the frontier
//     if node is a goal: return it
//     for each child of node:
//       if the child's state is not in reached, or this path to it is cheaper:
//         put it in reached, and add it to the frontier with f = g + w * h
//   return failure
#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace {

// Whether the first solution is a cheapest one, given that the heuristic is admissible.
FirstSolution FirstSolutionOfAStar(const Search& search) {
  const Options& options = search.options;
  const bool uninformed = !search.heuristic || options.weight == 0;
  const bool keeps_cheaper_paths = options.reopen || options.duplicates == Duplicates::kTree ||
                                   options.duplicates == Duplicates::kPath;
  // Under a consistent heuristic, no cheaper path to an expanded state is ever found.
  const bool optimal =
      uninformed ||
      (options.weight <= 1 && (keeps_cheaper_paths || search.heuristic->properties().consistent));
  return optimal ? CheapestIfTestedOnExpansion(search) : FirstSolution::kAny;
}

}  // namespace

Outcome AStar(Search& search) {
  const double w = search.options.weight;
  const bool reopen = search.options.reopen;
  GraphSearch graph(search, {.priority = {.g = 1, .h = w},
                             .cheaper_paths = CheaperPathsOf(search.options),
                             .first_solution = FirstSolutionOfAStar(search)});
  PriorityQueue frontier(search, graph.tree());
  frontier.Push(graph.AddStart());

  while (!frontier.empty() && !graph.done()) {
    const FrontierNode node = frontier.Pop();
    if (!graph.Take(node)) continue;  // A cheaper path to its state has been found since.
    if (graph.IsGoal(node)) {
      graph.ReportSolution(node);
      continue;
    }
    for (Candidate& child : graph.Expand(node, frontier)) {
      const Earlier reached = graph.FindReached(child);
      if (!reached || (Cheaper(child.g, reached.g) && (reopen || !reached.expanded))) {
        const double f = child.g + w * graph.h(child);
        frontier.Push(graph.Add(child, f));
      } else {
        graph.DropDuplicate(child, reached);
      }
    }
  }
  return graph.Finish();
}

std::string_view UnmetForAStar(Search& search) {
  return UnmetForGraphSearch(search, FirstSolutionOfAStar(search));
}

}  // namespace puzzled::search
