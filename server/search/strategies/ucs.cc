// Uniform-cost search, which is Dijkstra's algorithm: best-first search with f = g. After Russell
// and Norvig, 4th edition, figures 3.7 and 3.9.
//
//   frontier = a priority queue that holds the start; reached = {start}
//   while the frontier is not empty:
//     node = the node of the lowest g, taken from the frontier
//     if node is a goal: return it
//     for each child of node:
//       if the child's state is not in reached, or this path to it is cheaper:
//         put it in reached, and add it to the frontier with f = g
//   return failure
#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {

Outcome UniformCost(Search& search) {
  GraphSearch graph(search, {.priority = {.g = 1},
                             .cheaper_paths = CheaperPathsOf(search.options),
                             .first_solution = CheapestIfTestedOnExpansion(search)});
  PriorityQueue frontier(search, graph.tree());
  frontier.Push(graph.AddStart());

  while (!frontier.empty() && !graph.done()) {
    const FrontierNode node = frontier.Pop();
    if (!graph.Take(node)) continue;
    if (graph.IsGoal(node)) {
      graph.ReportSolution(node);
      continue;
    }
    for (const Candidate& child : graph.Expand(node, frontier)) {
      // No path to an expanded state can be cheaper, so nothing is ever reopened.
      const Earlier reached = graph.FindReached(child);
      if (!reached || (Cheaper(child.g, reached.g) && !reached.expanded)) {
        frontier.Push(graph.Add(child, child.g));
      } else {
        graph.DropDuplicate(child, reached);
      }
    }
  }
  return graph.Finish();
}

std::string_view UnmetForUniformCost(Search& search) {
  return UnmetForGraphSearch(search, FirstSolution::kCheapest);
}

}  // namespace puzzled::search
