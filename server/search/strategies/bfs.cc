#include "search/strategies/bfs.h"

#include <algorithm>
#include <deque>

#include "search/loops/graph_search.h"
#include "search/strategies/deepening.h"

namespace puzzled::search {
namespace {

enum class DequeEnd : uint8_t { kFront, kBack };

Outcome SearchWithDeque(Search& search, DequeEnd take_from) {
  const bool is_queue = take_from == DequeEnd::kFront;
  const Ranking ranking{.depth = is_queue ? 1.0 : -1.0};
  GraphSearch graph(search, ranking, CheaperPaths::kIgnored,
                    is_queue && search.model.traits().unit_costs);
  std::pmr::deque<NodeId> frontier(&search.budget);
  if (const Ranked start = graph.Admit(kNoNode, graph.Start())) frontier.push_back(start.node);

  while (!frontier.empty() && !graph.done()) {
    const NodeId node = is_queue ? frontier.front() : frontier.back();
    is_queue ? frontier.pop_front() : frontier.pop_back();
    if (!graph.Take({node, ranking.depth * graph.tree()[node].depth})) continue;
    if (graph.Wins(node)) {
      graph.Accept(node);
      continue;
    }
    if (is_queue) {
      graph.LookAhead(node, [&](std::span<NodeId> next) {
        const size_t count = std::min(next.size(), frontier.size());
        std::copy_n(frontier.begin(), count, next.begin());
        return count;
      });
    }
    ptrdiff_t added = 0;
    graph.Expand(node, [&](const Ranked& child) {
      frontier.push_back(child.node);
      ++added;
    });
    // A stack, too, is to try the first action first.
    if (!is_queue) std::reverse(frontier.end() - added, frontier.end());
  }
  return graph.Finish();
}

}  // namespace

Outcome BreadthFirst(Search& search) { return SearchWithDeque(search, DequeEnd::kFront); }

Outcome DepthFirst(Search& search) {
  // Without a seen set, nothing but the current path need be kept.
  const Duplicates duplicates = search.options.duplicates;
  if (duplicates == Duplicates::kTree || duplicates == Duplicates::kPath)
    return DepthLimited(search);
  return SearchWithDeque(search, DequeEnd::kBack);
}

std::string_view BreadthFirstLacks(Search& search) {
  return GraphSearchLacks(search, search.model.traits().unit_costs);
}

std::string_view DepthFirstLacks(Search& search) { return GraphSearchLacks(search, false); }

}  // namespace puzzled::search
