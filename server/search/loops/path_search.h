// The bookkeeping of the searches that keep only the current path and the nodes that wait beside
// it: the depth-first ones, rbfs and local search. It counts and traces nodes, and applies the
// conventions that the request asks for.
#pragma once

#include <optional>
#include <string_view>

#include "search/containers/current_path.h"
#include "search/loops/answers.h"
#include "search/loops/exhaustion_check.h"
#include "search/loops/expander.h"
#include "search/search.h"

namespace puzzled::search {

// For `Strategy::unmet_requirement`.
std::string_view UnmetForPathSearch(const Search& search, FirstSolution first);

struct PathSearch {
  PathSearch(Search& search, FirstSolution first) : search(search), answers(search, first) {}

  // Whether the request has all the solutions that it asked for.
  bool done() const { return answers.enough(); }

  // Empties the path, and gives the start; nothing if that loses.
  std::optional<Child> Start();

  // Moves the path to a waiting node, which keeps its place among the others.
  void Take(size_t waiting_index);

  // These five are about the node at the end of the path. `Expand` leaves out children that lose.
  void ReportSolution();
  bool AtDepthLimit() const { return path.last().depth >= search.budget.limits().depth; }
  void CutOffAtDepthLimit();
  Children<PathSearch, Child> Expand();
  void Trace(NodeEvent event, const Remarks& remarks = {});

  // The rest are about a child of that node. `IsCycle` is true if the child's state is on the path,
  // and then traces it as a duplicate. A tree search sees no cycles.
  bool IsCycle(const Child& child) {
    if (search.options.duplicates == Duplicates::kTree) return false;
    const uint32_t depth = path.Find(child.state);
    if (depth == CurrentPath::kAbsent) return false;
    expander.Dropped(NodeEvent::kDuplicate, child, {.other = path[depth].id});
    return true;
  }
  double g(const Child& child) const { return path.Next(child).cost; }
  double h(Child& child) {  // A dear heuristic works out its estimate only now.
    if (expander.Estimate(child) == kInfinity) exhaustion.Visit(child.state);
    return child.estimate;
  }

  // Whether the child is a goal, and the request has the goal test on generation.
  bool WinsAtOnce(const Child& child) const {
    return child.wins() && search.options.goal_test == GoalTest::kOnGeneration;
  }

  // Puts the child among the waiting nodes, unless it is a dead end or wins at once.
  void AddWaiting(const Child& child, const Remarks& place);

  bool NextChild(size_t& position, Child& child);  // For `Children`.

  Search& search;
  Expander expander{search, DearEstimates::kOnDemand};
  Answers answers;
  ExhaustionCheck exhaustion{search};
  CurrentPath path{search.model.traits().words, search.budget};
  WaitingNodes waiting{search.model.traits().words, search.budget};
  double priority = 0;  // Of the node at the end of the path.
};

inline bool PathSearch::NextChild(size_t& position, Child& child) {
  while (position < expander.size() && !done()) {
    child = expander[position++];
    if (!child.loses()) {
      exhaustion.See(child.state);
      return true;
    }
    expander.Dropped(NodeEvent::kLosing, child);
  }
  return false;
}

}  // namespace puzzled::search
