// Depth-first search, after Russell and Norvig, 4th edition, section 3.4.3, as a graph search.
//
//   frontier = a stack that holds the start; reached = {start}
//   while the frontier is not empty:
//     node = the newest node, taken from the frontier
//     if node is a goal: return it
//     for each child of node:
//       if the child's state is not in reached:
//         add it to reached and to the frontier
//   return failure
#include "search/containers/node_deque.h"
#include "search/loops/graph_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {

Outcome DepthFirst(Search& search) {
  // Without a table of reached states, nothing but the current path need be kept.
  const Duplicates duplicates = search.options.duplicates;
  if (duplicates == Duplicates::kTree || duplicates == Duplicates::kPath) {
    return DepthLimited(search);
  }

  GraphSearch graph(search, {.priority = {.depth = -1}});
  LifoQueue frontier(search.budget, graph.tree());
  frontier.Push(graph.AddStart());

  while (!frontier.empty() && !graph.done()) {
    const FrontierNode node = frontier.Pop();
    if (!graph.Take(node)) continue;
    if (graph.IsGoal(node)) {
      graph.ReportSolution(node);
      continue;
    }
    for (const Candidate& child : graph.Expand(node)) {
      if (const Earlier reached = graph.FindReached(child)) {
        graph.DropDuplicate(child, reached);
      } else {
        frontier.Push(graph.Add(child, 0.0 - child.depth));
      }
    }
  }
  return graph.Finish();
}

std::string_view UnmetForDepthFirst(Search& search) {
  return UnmetForGraphSearch(search, FirstSolution::kAny);
}

}  // namespace puzzled::search
