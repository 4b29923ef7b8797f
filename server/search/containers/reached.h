// The table of reached states: for a new node, is there already one that is as good?
#pragma once

#include <cassert>
#include <cstdint>

#include "model/memory.h"
#include "search/containers/search_tree.h"
#include "search/containers/state_index.h"
#include "search/search.h"

namespace puzzled::search {

// When a cheaper path to a state that was reached before is taken up.
enum class CheaperPaths : uint8_t { kIgnored, kUntilExpanded, kAlways };

inline CheaperPaths CheaperPathsOf(const Options& options) {
  return options.reopen ? CheaperPaths::kAlways : CheaperPaths::kUntilExpanded;
}

// Under a depth limit a shallower path is always taken up, since it may reach further. A dearer
// but shallower node then stands beside the cheaper one, and replaces nothing.
class Reached {
 public:
  struct Verdict {
    NodeId repeats = kNoNode;   // A node that makes the new one needless,
    NodeId replaces = kNoNode;  // or else one that the new one makes needless.
  };

  Reached(Search& search, SearchTree& tree, CheaperPaths cheaper_paths)
      : search_(search), tree_(tree), cheaper_paths_(cheaper_paths) {}

  size_t states() const { return states_; }
  void Prefetch(uint64_t hash) const { index_.Prefetch(hash); }
  // The node that a state of this hash probably repeats, or `kNoNode`. Best after `Prefetch`.
  NodeId Guess(uint64_t hash) const { return index_.Guess(hash); }

  // The latest node of this state to be entered, or `kNoNode`.
  NodeId Find(States state) const { return index_.Locate(state, tree_.states(0, 0).data()).id; }

  // As `Find`, and remembers the state's place in the table for `EnterNew` or `Enter`.
  [[gnu::always_inline]] NodeId Locate(States state) {
    while (tree_.size() >= index_.capacity()) [[unlikely]]
      Grow();
    const Word* const rows = tree_.states(0, 0).data();
    // States of one word get a copy of the look-up that has no loops over words.
    place_ = state.size() == 1 ? index_.Locate(state.first(1), rows) : index_.Locate(state, rows);
    return place_.id;
  }
  bool located_new() const { return place_.id == kNoNode; }

  // Locates a state, and compares a node that would have it with the earlier ones.
  Verdict Judge(States state, SearchTree::Record record) {
    if (duplicates_ == Duplicates::kTree || Locate(state) == kNoNode) return {};
    return Compare(state, record);
  }

  // The fast path of `Enter`, for a new state whose node has `indexed` set.
  void EnterNew(NodeId node) {
    assert(located_new() && tree_[node].indexed && !keeps_all_);
    index_.Store(place_, node);
    ++states_;
  }

  // Enters a node of the state that was located last.
  void Enter(NodeId node) {
    if (duplicates_ == Duplicates::kTree) return;
    const NodeId earlier = place_.id;
    if (earlier == kNoNode) {
      ++states_;
    } else {
      tree_[earlier].indexed = false;
    }
    tree_[node].indexed = true;
    index_.Store(place_, node);
    if (keeps_all_) [[unlikely]]
      Link(node, earlier);
  }

 private:
  struct Links {
    NodeId earlier;  // The node of the same state that was entered before.
    NodeId jump;     // An ancestor, so placed that any other is a logarithmic number of hops away.
  };

  void Grow();
  void Link(NodeId node, NodeId earlier);
  Verdict Compare(States state, SearchTree::Record record) const;
  bool IsAsGood(const SearchTree::Record& a, const SearchTree::Record& b) const;
  NodeId FindOnPath(States state, NodeId latest, NodeId end) const;
  NodeId AncestorAt(NodeId node, uint32_t depth) const;

  Search& search_;
  Budget& budget_ = search_.budget;
  SearchTree& tree_;
  Duplicates duplicates_ = search_.options.duplicates;
  CheaperPaths cheaper_paths_;
  bool depth_matters_ = budget_.limits().depth != kUnlimited;
  // Under these conventions, a state's latest node need not be its best.
  bool keeps_all_ = depth_matters_ || duplicates_ == Duplicates::kPath;
  StateIndex index_{budget_};
  StateIndex::Place place_;  // Of the state that was located last.
  Array<Links> links_{budget_};
  size_t states_ = 0;
};

}  // namespace puzzled::search
