// The path from the start to the node in hand, for searches that keep no other nodes.
#pragma once

#include <cstdint>
#include <limits>

#include "model/memory.h"
#include "search/child.h"
#include "search/containers/state_index.h"

namespace puzzled::search {

// A node of such a search, less its state.
struct Link {
  uint64_t id = 0;  // In the trace.
  double cost = 0;
  double step_cost = 0;
  double estimate = 0;
  uint32_t depth = 0;
  uint32_t move = 0;
  bool wins = false;
};

class CurrentPath {
 public:
  static constexpr uint32_t kAbsent = std::numeric_limits<uint32_t>::max();

  CurrentPath(size_t words, Budget& budget) : words_(words), budget_(budget) {}

  bool empty() const { return links_.empty(); }
  uint32_t size() const { return static_cast<uint32_t>(links_.size()); }
  const Link& operator[](uint32_t depth) const { return links_[depth].link; }
  const Link& last() const { return links_.back().link; }
  States state(uint32_t depth) const { return {states_.data() + depth * words_, words_}; }
  States last_state() const { return state(size() - 1); }

  // The link that `child` would have as the next node.
  Link Next(const Child& child) const {
    const double before = empty() ? 0 : last().cost;
    return {
        0,           before + child.step_cost, child.step_cost, child.estimate, size(), child.move,
        child.wins()};
  }

  // Makes this the last node, in place of any at its depth or below. `state` is no view of this
  // path.
  void MoveTo(const Link& link, States state);
  void Truncate(uint32_t size);

  // The depth at which the path has this state, or `kAbsent`. Takes constant time.
  uint32_t Find(States sought) const {
    uint32_t depth = latest_[HashState(sought) >> shift_] - 1;
    while (depth != kAbsent && !SameState(sought, state(depth))) depth = links_[depth].earlier - 1;
    return depth;
  }

  // A node whose parent is on the path, for the trace.
  Node Describe(const Link& link, States link_state) const;
  Node DescribeLast() const { return Describe(last(), last_state()); }
  PathView View() const;

 private:
  static constexpr int kFirstChainBits = 8;
  static constexpr size_t kChainsPerNode = 4;

  // States with one hash are chained, deepest first, so taking the last off undoes putting it on.
  struct Chained {
    Link link;
    uint32_t chain;
    uint32_t earlier;  // A depth plus one, as in `latest_`.
  };

  void Chain(uint32_t depth);

  size_t words_;
  Budget& budget_;
  Array<Chained> links_{budget_};
  Array<Word> states_{budget_};
  Array<uint32_t> latest_{budget_, size_t{1} << kFirstChainBits};
  int shift_ = 64 - kFirstChainBits;
};

// Nodes that wait beside the path, as a stack.
class WaitingNodes {
 public:
  WaitingNodes(size_t words, Budget& budget) : words_(words), entries_(budget), states_(budget) {}

  struct Entry {
    Link link;
    double priority;
  };

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }
  Entry& operator[](size_t i) { return entries_[i]; }
  States state(size_t i) const { return {states_.data() + i * words_, words_}; }

  void Push(const Link& link, States link_state, double priority) {
    entries_.push_back({link, priority});
    states_.append(link_state);
  }
  void Truncate(size_t size) {
    entries_.resize(size);
    states_.resize(size * words_);
  }

  // Reverses the nodes from `first` on, so that the one that was pushed first is on top.
  void Reverse(size_t first);

 private:
  size_t words_;
  Array<Entry> entries_;
  Array<Word> states_;
};

}  // namespace puzzled::search
