// The bookkeeping of the depth-first searches that keep only the current path and a stack of
// waiting nodes: dls, ids and idastar. A strategy writes the loop and decides what lies beyond its
// bound.
#pragma once

#include <optional>

#include "search/containers/state_table.h"
#include "search/loops/path_search.h"

namespace puzzled::search {

// What a pass is bounded by, which decides when a second path to a state may reach further.
enum class Bounded : uint8_t { kByDepth, kByCost };

class DepthFirstSearch : public PathSearch {
 public:
  DepthFirstSearch(Search& search, Bounded bounded, FirstSolution first)
      : PathSearch(search, first), bounded_(bounded) {}

  // Begins a pass, with the start alone on the stack, unless it loses.
  void PushStart();

  // Puts a child on the stack. In a graph search it is dropped if this pass has seen its state by a
  // path that can reach as far.
  void Push(const Child& child);

  bool stack_empty() const { return waiting.empty(); }

  // Takes the top node off the stack and makes it the end of the path. Of one node's children, the
  // first is on top.
  const Link& Pop();

  // Whether no further pass is needed, whatever lies beyond the bound: the last one found the
  // solutions that were asked for, or every state has been expanded.
  bool settled() const;

 private:
  struct Visit {
    uint64_t id;  // In the trace.
    double cost;
    uint32_t depth;
  };
  struct Seen {
    StateTable states;
    Array<Visit> visits;
  };

  bool MakesNeedless(const Visit& earlier, const Link& link) const;

  Bounded bounded_;
  size_t first_sibling_ = 0;  // The place on the stack of the first node pushed since `Pop`.
  std::optional<Seen> seen_;  // In this pass of a graph search.
};

}  // namespace puzzled::search
