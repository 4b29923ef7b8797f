// The states that can be reached from some roots, with the edges between them.
//
// The graph grows breadth first and can be studied at any size. The open states that are not yet
// expanded are its frontier: what holds both at best and at worst for them holds of the whole.
#pragma once

#include <cstdint>
#include <functional>

#include "search/events.h"
#include "search/graph/state_graph.h"

namespace puzzled::search {

// A state has one edge for each of its successors, in their order.
class ReachableGraph : public StateGraph {
 public:
  struct Settings {
    bool through_wins = false;  // Go on from a puzzle's winning states, as `Explore` does.
    bool keep_parents = false;
    uint64_t max_depth = kUnlimited;  // States deeper than this stay on the frontier.
    // Called once a state has its edges. They match `successors` from `first` on.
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
  bool complete() const { return frontier_begin() == size(); }
  uint64_t depth() const { return depth_; }  // Of the frontier's first state, else the last state.
  uint64_t work() const { return frontier_begin() + edges(); }

  States state(StateId id) const { return states_[id]; }
  States states(StateId first, size_t count) const { return states_.Range(first, count); }
  StateId parent(StateId id) const { return parents_[id]; }  // `kNoState` for a root.

  // A puzzle's losing states are left out: a root or a target that loses is `kNoState`.
  const Array<StateId>& roots() const { return roots_; }

 private:
  bool Expands(StateId id) const;
  bool MayGrow() const { return !complete() && depth_ <= settings_.max_depth; }
  size_t ExpandBatch(size_t most);
  void AddEdges(size_t first, size_t last);
  StateId Add(States state, Status status, StateId parent);
  void FinishState();

  Model& model_;
  Settings settings_;
  StateTable states_{model_.traits().words, budget()};
  Array<StateId> parents_{budget()};
  Array<StateId> roots_{budget()};
  uint64_t depth_ = 0;
  size_t layer_end_ = 0;
  Array<Word> batch_{budget()};
  Successors successors_{model_.traits().words, budget()};
};

}  // namespace puzzled::search
