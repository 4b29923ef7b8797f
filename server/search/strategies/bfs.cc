// Breadth-first search, after Russell and Norvig, 4th edition, figure 3.9.
//
//   frontier = a first-in, first-out queue that holds the start; reached = {start}
//   while the frontier is not empty:
//     node = the oldest node, taken from the frontier
//     if node is a goal: return it
//     for each child of node:
//       if the child's state is not in reached:
//         add it to reached and to the frontier
//   return failure
//
// The book tests each child as it is generated, which finds the same solution a layer sooner. Here
// that is an option, so that by default every strategy tests a node as it leaves the frontier.
#include "search/containers/node_deque.h"
#include "search/loops/graph_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {

Outcome BreadthFirst(Search& search) {
  const bool test_on_generation = search.options.goal_test == GoalTest::kOnGeneration;
  GraphSearch graph(search, {.priority = {.depth = 1}, .first_solution = Shallowest(search)});
  FifoQueue frontier(search.budget, graph.tree());
  frontier.Push(graph.AddStart());

  while (!frontier.empty() && !graph.done()) {
    const FrontierNode node = frontier.Pop();
    if (!graph.Take(node)) continue;
    if (graph.IsGoal(node)) {
      graph.ReportSolution(node);
      continue;
    }
    for (const Candidate& child : graph.Expand(node, frontier)) {
      if (const Earlier reached = graph.FindReached(child)) {
        graph.DropDuplicate(child, reached);
        continue;
      }
      const FrontierNode added = graph.AddUntested(child, child.depth);
      if (test_on_generation && graph.IsGoal(added)) {
        graph.ReportOnGeneration(added.id, added.priority);
      } else {
        frontier.Push(added);
      }
    }
  }
  return graph.Finish();
}

std::string_view UnmetForBreadthFirst(Search& search) {
  return UnmetForGraphSearch(search, Shallowest(search));
}

}  // namespace puzzled::search
