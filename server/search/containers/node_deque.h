// The frontiers of breadth-first and depth-first graph search.
#pragma once

#include <algorithm>
#include <cassert>
#include <deque>
#include <span>

#include "search/containers/search_tree.h"

namespace puzzled::search {

// First in, first out. A node's priority is its depth.
class FifoQueue {
 public:
  FifoQueue(Budget& budget, const SearchTree& tree) : tree_(tree), nodes_(&budget) {}

  bool empty() const { return nodes_.empty(); }
  [[gnu::always_inline]] void Push(const FrontierNode& node) {
    if (node) nodes_.push_back(NodeId{node.id});
  }
  FrontierNode Pop() {
    assert(!empty());
    const NodeId id = nodes_.front();
    nodes_.pop_front();
    return {id, static_cast<double>(tree_[id].depth)};
  }

  // Writes the first few nodes, and returns how many.
  size_t Peek(std::span<NodeId> first) const {
    const size_t count = std::min(first.size(), nodes_.size());
    std::copy_n(nodes_.begin(), count, first.begin());
    return count;
  }

 private:
  const SearchTree& tree_;
  std::pmr::deque<NodeId> nodes_;
};

// Last in, first out, except that the nodes pushed since the last `Pop` leave in the order in which
// they came, so that the first action is tried first. A node's priority is minus its depth.
class LifoQueue {
 public:
  LifoQueue(Budget& budget, const SearchTree& tree) : tree_(tree), nodes_(&budget) {}

  bool empty() const { return nodes_.empty(); }
  void Push(const FrontierNode& node) {
    if (!node) return;
    nodes_.push_back(node.id);
    ++siblings_;
  }
  FrontierNode Pop() {
    assert(!empty());
    std::reverse(nodes_.end() - std::exchange(siblings_, 0), nodes_.end());
    const NodeId id = nodes_.back();
    nodes_.pop_back();
    return {id, -static_cast<double>(tree_[id].depth)};
  }

 private:
  const SearchTree& tree_;
  std::pmr::deque<NodeId> nodes_;
  ptrdiff_t siblings_ = 0;
};

}  // namespace puzzled::search
