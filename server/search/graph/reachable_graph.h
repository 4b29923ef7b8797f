// The states that can be reached from some roots, with the edges between them.
//
// The graph grows breadth first and can be studied at any size: the states that are not yet
// expanded are its *rim*. Whatever holds both at best and at worst for the rim holds of the whole.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "model/budget.h"
#include "model/memory.h"
#include "model/model.h"
#include "search/containers/state_table.h"
#include "search/events.h"

namespace puzzled::search {

using EdgeId = uint32_t;

class ReachableGraph {
 public:
  struct Settings {
    bool through_wins = false;  // Go on from a puzzle's winning states, as `Explore` does.
    bool keep_parents = false;
    uint64_t max_depth = kUnlimited;  // States deeper than this stay on the rim.
    // Called when a state's edges are in. They match `successors` from `first` on.
    std::function<void(StateId id, const Successors& successors, size_t first)> on_expanded;
  };

  ReachableGraph(Model& model, States roots, Budget& budget, Settings settings);

  // Expands states until `work()` reaches the given figure, or none may be expanded.
  // After it has thrown, the graph can still be read but must not grow again.
  void Grow(uint64_t until_work = kUnlimited);

  // Doubles the graph and calls `study`, again and again, until that returns true or nothing more
  // may be expanded. Returns the limit that cut this short, or else `kSolved`.
  Outcome GrowUntil(const std::function<bool()>& study);

  Model& model() const { return model_; }
  Budget& budget() const { return budget_; }
  size_t size() const { return statuses_.size(); }
  size_t frontier_begin() const {
    return ends_.size();
  }  // The rim is the open states from here on.
  bool complete() const { return frontier_begin() == size(); }
  uint64_t depth() const { return depth_; }  // Of the first state on the rim, or of the last one.
  uint64_t work() const { return frontier_begin() + edges(); }

  States state(StateId id) const { return states_[id]; }
  States states(StateId first, size_t count) const { return states_.Range(first, count); }
  Status status(StateId id) const { return statuses_[id]; }
  StateId parent(StateId id) const { return parents_[id]; }  // `kNoState` for a root.

  // A puzzle's losing states are left out: a root or a target that loses is `kNoState`.
  const Array<StateId>& roots() const { return roots_; }

  // The edges of a state before the rim, one for each of its successors and in their order.
  size_t edges() const { return ends_.empty() ? 0 : ends_.back(); }
  EdgeId begin(StateId id) const { return id == 0 ? 0 : ends_[id - 1]; }
  EdgeId end(StateId id) const { return ends_[id]; }
  StateId target(EdgeId edge) const { return targets_[edge]; }
  double cost(EdgeId edge) const { return unit_costs_ ? 1 : costs_[edge]; }

  // Whether an action may have several edges, and where those of one action end.
  bool branching() const { return branching_; }
  EdgeId EndOfAction(StateId id, EdgeId edge) const;

 private:
  bool Expands(StateId id) const;
  bool MayGrow() const { return !complete() && depth_ <= settings_.max_depth; }
  size_t ExpandBatch(size_t most);
  void AddEdges(size_t first, size_t last);
  StateId Add(States state, Status status, StateId parent);
  void FinishState();

  Model& model_;
  Budget& budget_;
  Settings settings_;
  bool unit_costs_;
  bool branching_;

  StateTable states_;
  Array<Status> statuses_;
  Array<StateId> parents_;
  Array<StateId> roots_;
  Array<EdgeId> ends_;
  Array<StateId> targets_;
  Array<double> costs_;
  Array<uint32_t> moves_;
  uint64_t depth_ = 0;
  size_t layer_end_ = 0;

  Array<Word> batch_;
  Successors successors_;
};

// The edges that lead to each state, in one flat array.
class IncomingEdges {
 public:
  enum class Keep : uint8_t { kEdges, kSourcesOnly };

  explicit IncomingEdges(const ReachableGraph& graph, Keep keep = Keep::kEdges);

  size_t begin(StateId id) const { return starts_[id]; }
  size_t end(StateId id) const { return starts_[id + 1]; }
  StateId source(size_t i) const { return sources_[i]; }
  std::span<const StateId> sources(StateId id) const {  // In descending order.
    return {sources_.data() + begin(id), sources_.data() + end(id)};
  }
  EdgeId edge(size_t i) const { return edges_[i]; }

 private:
  Array<uint32_t> starts_;
  Array<StateId> sources_;
  Array<EdgeId> edges_;
};

}  // namespace puzzled::search
