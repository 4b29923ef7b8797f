// All that dls, ids, idastar and rbfs have in common: the current path, the nodes that wait beside
// it, and the request's conventions.
#pragma once

#include <optional>
#include <string_view>

#include "search/containers/current_path.h"
#include "search/loops/answers.h"
#include "search/loops/exhaustion_check.h"
#include "search/loops/expander.h"
#include "search/search.h"

namespace puzzled::search {

// For `Strategy::lacks`, as `LacksForSeveral`.
std::string_view PathSearchLacks(const Search& search, bool cheapest_first);

struct PathSearch {
  PathSearch(Search& search, bool cheapest_first);

  // `child` as the path's next node; nothing if it loses, or repeats a state on the path.
  std::optional<Link> Screen(const Child& child) {
    if (child.loses()) {
      expander.Dropped(NodeEvent::kLosing, child);
      return std::nullopt;
    }
    if (search.options.duplicates != Duplicates::kTree) {
      if (const uint32_t depth = path.Find(child.state); depth != CurrentPath::kAbsent) {
        expander.Dropped(NodeEvent::kDuplicate, child, {.other = path[depth].id});
        return std::nullopt;
      }
    }
    census.See(child.state);
    return path.Next(child);
  }

  // Whether this node is to be accepted as soon as it is generated.
  bool WinsEarly(const Link& link) const {
    return link.wins && search.options.goal_test == GoalTest::kOnGeneration;
  }

  // Puts a child among the waiting nodes, or accepts it if it wins early.
  void Admit(Link link, const Child& child, double child_priority);

  // Moves the path to a waiting node, which keeps its place among them.
  void Take(size_t waiting_index);

  // These are about the path's last node. `StopsHere` accepts it if it wins, and cuts it off if it
  // lies at the request's depth limit.
  bool StopsHere();
  const Expander& Expand();
  void Trace(NodeEvent event, const Remarks& remarks = {});

  Search& search;
  Expander expander;
  Answers answers;
  Census census;
  CurrentPath path;
  WaitingNodes waiting;
  double priority = 0;  // Of the path's last node.
};

}  // namespace puzzled::search
