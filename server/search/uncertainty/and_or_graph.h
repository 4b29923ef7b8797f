// The part of an AND-OR graph that has been generated. At a node the solver picks one action (OR);
// it must then cope with all of that action's arcs (AND). Equal states share one node.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "model/memory.h"
#include "search/containers/state_table.h"
#include "search/search.h"

namespace puzzled::search {

inline constexpr double kNeverWins = std::numeric_limits<double>::infinity();

class AndOrGraph {
 public:
  struct Arc {
    double cost;
    StateId to;
    uint32_t observation;
  };
  struct Action {
    size_t first_arc;
    uint32_t arcs;
    uint32_t move;
    StateId from;
    uint32_t largest;  // Of the sets that it leads to.
  };
  struct Vertex {
    double value;  // The worst that is still to pay: exact once `solved`, else a lower bound.
    size_t first_action;
    uint32_t actions;
    uint32_t best;  // Which of its actions to take, where it is solved and not won.
    uint32_t uses;  // How many arcs have led here.
    uint32_t blocked_in_pass;
    bool won;
    bool solved;
    bool expandable;
  };

  // Under a depth limit, a state has a node for each number of steps that reaches it.
  AndOrGraph(Search& search, uint64_t depth_limit);

  Budget& budget() const { return search_->budget; }
  Beliefs* beliefs() const { return beliefs_; }  // Null unless the puzzle is blind.
  bool cut_off() const { return cut_off_; }      // By the depth limit.

  // References and views are good until the next `AddRoot` or `Expand`.
  size_t size() const { return vertices_.size(); }
  size_t bulk() const { return vertices_.size() + arcs_.size(); }
  Vertex& operator[](StateId id) { return vertices_[id]; }
  States state(StateId id) const { return states_[id].first(words_); }
  std::span<const Action> actions() const { return actions_; }
  std::span<const Action> ActionsOf(StateId id) const {
    return actions().subspan(vertices_[id].first_action, vertices_[id].actions);
  }
  std::span<Arc> ArcsOf(const Action& action) {
    return {arcs_.data() + action.first_arc, action.arcs};
  }
  size_t SetSize(StateId id) const { return beliefs_ ? beliefs_->MemberCount(state(id)) : 1; }

  // The action's worst case, by the values that its nodes have now.
  double Value(const Action& action);

  StateId AddRoot(States state);

  // Generates a node's actions, less those that may lose, with the most even splits first.
  void Expand(StateId id);

  // Forgets the actions of the node that was expanded last. It keeps its value.
  void Retract(StateId id);

  void TraceValue(StateId id);

 private:
  // How a node was first reached.
  struct Origin {
    uint64_t trace_id;
    uint64_t depth;
    double cost;
    StateId parent;
    uint32_t move;
    uint32_t observation;
  };

  void AddAction(StateId from, size_t begin, size_t end);
  StateId Reach(States state, Status status, double estimate, const Origin& origin);
  Origin Follow(StateId from, uint32_t move, double cost, uint32_t observation);
  Node Describe(NodeEvent event, const Origin& origin, States state) const;
  void TraceRejected(NodeEvent event, const Origin& origin, States state, std::string_view why);

  Search* search_;
  Beliefs* beliefs_;
  size_t words_;
  uint64_t depth_limit_;
  bool cut_off_ = false;
  bool counting_ = false;
  StateTable states_;
  Array<Vertex> vertices_;
  Array<Origin> origins_;
  Array<Action> actions_;
  Array<Arc> arcs_;
  Successors successors_;
  State key_;
};

// For each node, the actions that have an arc to it, once for each such arc.
class AndOrUses {
 public:
  explicit AndOrUses(AndOrGraph& graph);

  std::span<const size_t> operator[](StateId id) const {
    return {actions_.data() + starts_[id], actions_.data() + starts_[id + 1]};
  }

 private:
  Array<size_t> starts_;
  Array<size_t> actions_;
};

}  // namespace puzzled::search
