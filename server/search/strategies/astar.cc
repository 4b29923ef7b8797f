#include "search/strategies/astar.h"

#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"

namespace puzzled::search {
namespace {

Outcome BestFirst(Search& search, Ranking f, bool cheapest_first) {
  const CheaperPaths cheaper_paths =
      search.options.reopen ? CheaperPaths::kAlways : CheaperPaths::kUntilExpanded;
  GraphSearch graph(search, f, cheaper_paths, cheapest_first);
  PriorityQueue frontier(search, graph.tree());
  frontier.Push(graph.Admit(kNoNode, graph.Start()));

  while (!frontier.empty() && !graph.done()) {
    const Ranked best = frontier.Pop();  // The lowest f.
    if (!graph.Take(best)) continue;     // A cheaper path to its state has been found since.
    if (graph.Wins(best.node)) {
      graph.Accept(best.node);
      continue;
    }
    graph.LookAhead(best.node, [&](std::span<NodeId> next) { return frontier.Peek(next); });
    // A child is kept if its state is new, or this path to it is the cheapest yet.
    graph.Expand(best.node, [&](const Ranked& child) { frontier.Push(child); });
  }
  return graph.Finish();
}

// Whether an admissible heuristic is enough to make the first solution a cheapest one.
bool FindsCheapestFirst(const Search& search) {
  const Options& options = search.options;
  if (options.goal_test == GoalTest::kOnGeneration) return false;
  if (search.heuristic == nullptr || options.weight == 0) return true;
  const bool drops_no_cheaper_path = options.reopen || options.duplicates == Duplicates::kTree ||
                                     options.duplicates == Duplicates::kPath;
  return options.weight <= 1 && drops_no_cheaper_path;
}

}  // namespace

Outcome UniformCost(Search& search) {
  return BestFirst(search, {.g = 1}, FindsCheapestFirst(search));
}

Outcome Greedy(Search& search) { return BestFirst(search, {.h = 1}, false); }

Outcome AStar(Search& search) {
  return BestFirst(search, {.g = 1, .h = search.options.weight}, FindsCheapestFirst(search));
}

std::string_view UniformCostLacks(Search& search) { return GraphSearchLacks(search, true); }

std::string_view GreedyLacks(Search& search) {
  if (search.model.traits().heuristics.empty()) return kNeedsHeuristic;
  return GraphSearchLacks(search, false);
}

std::string_view AStarLacks(Search& search) {
  return GraphSearchLacks(search, FindsCheapestFirst(search));
}

}  // namespace puzzled::search
