// The table of reached states: for a new node, is there already one that is as good?
#pragma once

#include <cstdint>

#include "model/memory.h"
#include "search/containers/search_tree.h"
#include "search/containers/state_index.h"
#include "search/search.h"

namespace puzzled::search {

// When a cheaper path to a state that was reached before is taken up.
enum class CheaperPaths : uint8_t { kIgnored, kUntilExpanded, kAlways };

// Under a depth limit a shallower path is always taken up, since it may reach further. A dearer
// but shallower node then stands beside the cheaper one, and replaces nothing.
class Reached {
 public:
  struct Verdict {
    NodeId repeats = kNoNode;   // A node that makes the new one needless,
    NodeId replaces = kNoNode;  // or else one that the new one makes needless.
  };

  Reached(Search& search, SearchTree& tree, CheaperPaths cheaper_paths);

  size_t states() const { return states_; }
  void Prefetch(uint64_t hash) const { index_.Prefetch(hash); }
  // For when that has had time: the node that a state of this hash probably repeats, or `kNoNode`.
  NodeId Guess(uint64_t hash) const { return index_.Guess(hash); }

  // The latest node of this state to be entered, or `kNoNode`.
  NodeId Find(States state) const { return index_.Locate(state, tree_.states(0, 0).data()).id; }

  Verdict Judge(States state, SearchTree::Record record) {
    if (duplicates_ == Duplicates::kTree) return {};
    while (tree_.size() >= index_.capacity()) Grow();
    place_ = index_.Locate(state, tree_.states(0, 0).data());
    return place_.id == kNoNode ? Verdict{} : Compare(state, record);
  }

  bool HasRoomFor(size_t nodes) const { return tree_.size() + nodes < index_.capacity(); }

  // The short way, where there is room and only a state's latest node is kept. A new state is
  // entered as the node that the tree is about to add, with `indexed` set.
  enum class Glance : uint8_t { kEntered, kRepeats, kUnsure };
  Glance EnterIfNew(States state, double cost) {
    const StateIndex::Place place = index_.Locate(state, tree_.states(0, 0).data());
    if (place.id != kNoNode) {
      if (cheaper_paths_ == CheaperPaths::kIgnored) return Glance::kRepeats;
      const SearchTree::Record& old = tree_[place.id];
      return old.stage != Stage::kDiscarded && old.cost <= cost ? Glance::kRepeats
                                                                : Glance::kUnsure;
    }
    index_.Store(place, static_cast<NodeId>(tree_.size()));
    ++states_;
    return Glance::kEntered;
  }

  // Enters the node that the last verdict was about.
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

  Budget& budget_;
  SearchTree& tree_;
  Duplicates duplicates_;
  CheaperPaths cheaper_paths_;
  bool depth_matters_;
  bool keeps_all_;  // A state's latest node need not be its best.
  StateIndex index_;
  StateIndex::Place place_;  // Of the state that was judged last.
  Array<Links> links_;
  size_t states_ = 0;
};

}  // namespace puzzled::search
