// The graph that retrograde analysis, AND-OR search and the graders all work on.
//
// A node's edges lie side by side. Those of one action, one for each of its outcomes, are adjacent,
// and the action is known by the first of them. An unneeded column takes no memory.
#pragma once

#include <cassert>
#include <cstdint>
#include <limits>
#include <ranges>
#include <span>

#include "model/memory.h"
#include "search/containers/state_table.h"

namespace puzzled::search {

using EdgeId = uint32_t;
inline constexpr EdgeId kNoEdge = std::numeric_limits<EdgeId>::max();

class StateGraph {
 public:
  struct Layout {
    bool unit_costs = true;
    bool branching = false;  // An action may have several edges, so moves are kept.
    bool observations = false;
    bool in_order = true;  // Nodes get their edges in the order of their ids.
  };
  struct Edge {
    StateId target;  // `kNoState` for a losing state that the graph leaves out.
    double cost = 1;
    uint32_t move = 0;
    uint32_t observation = 0;
  };

  StateGraph(Layout layout, Budget& budget) : layout_(layout), budget_(budget) {}

  Budget& budget() const { return budget_; }
  bool branching() const { return layout_.branching; }
  size_t size() const { return statuses_.size(); }
  Status status(StateId id) const { return statuses_[id]; }
  // In order, the nodes from here on still wait for their edges. Out of order, this is `size()`.
  size_t frontier_begin() const { return ends_.size(); }

  size_t edges() const { return edges_; }
  EdgeId begin(StateId id) const {
    return !layout_.in_order ? begins_[id] : id == 0 ? 0 : ends_[id - 1];
  }
  EdgeId end(StateId id) const { return ends_[id]; }
  StateId target(EdgeId edge) const { return targets_[edge]; }
  double cost(EdgeId edge) const { return layout_.unit_costs ? 1 : costs_[edge]; }
  uint32_t move(EdgeId edge) const { return moves_[edge]; }  // Only if `branching()`.
  uint32_t observation(EdgeId edge) const { return layout_.observations ? observations_[edge] : 0; }

  EdgeId EndOfAction(StateId id, EdgeId action) const {
    assert(begin(id) <= action && action < end(id));
    EdgeId next = action + 1;
    while (branching() && next < end(id) && moves_[next] == moves_[action]) ++next;
    return next;
  }
  auto Outcomes(StateId id, EdgeId action) const {
    return std::views::iota(action, EndOfAction(id, action));
  }

  void AddNode(Status status);
  // The edges that have been added belong to no node until `AssignEdges` gives them to one.
  void AddEdge(const Edge& edge) {
    if (targets_.size() == kNoEdge) throw Stopped(StopReason::kMemoryLimit);
    targets_.push_back(edge.target);
    if (!layout_.unit_costs) costs_.push_back(edge.cost);
    if (layout_.branching) moves_.push_back(edge.move);
    if (layout_.observations) observations_.push_back(edge.observation);
  }
  void AssignEdges(StateId id);
  void RemoveEdges(StateId id);                  // Only of the node that was given edges last.
  void SetOutcome(EdgeId id, const Edge& edge);  // The move stays as it is.

 private:
  Layout layout_;
  Budget& budget_;
  EdgeId edges_ = 0;
  Array<Status> statuses_{budget_};
  Array<EdgeId> begins_{budget_};
  Array<EdgeId> ends_{budget_};
  Array<StateId> targets_{budget_};
  Array<double> costs_{budget_};
  Array<uint32_t> moves_{budget_};
  Array<uint32_t> observations_{budget_};
};

// A graph's edges reversed: those that lead to a node are numbered from `begin` up to `end`.
class IncomingEdges {
 public:
  enum class Keep : uint8_t { kEdges, kSourcesOnly };

  explicit IncomingEdges(const StateGraph& graph, Keep keep = Keep::kEdges);

  size_t begin(StateId id) const { return starts_[id]; }
  size_t end(StateId id) const { return starts_[id + 1]; }
  StateId source(size_t i) const { return sources_[i]; }
  std::span<const StateId> sources(StateId id) const {  // In descending order.
    return {sources_.data() + begin(id), sources_.data() + end(id)};
  }
  EdgeId edge(size_t i) const { return edges_[i]; }
  EdgeId action(size_t i) const { return actions_.empty() ? edges_[i] : actions_[i]; }

 private:
  Array<uint32_t> starts_;
  Array<StateId> sources_;
  Array<EdgeId> edges_;
  Array<EdgeId> actions_;
};

}  // namespace puzzled::search
