// The frontier of a best-first search: the lowest priority first, and ties as the request says.
//
// Nodes of equal rank share a bucket, and only buckets are kept in a heap. With whole costs there
// are few, so most pushes and pops take constant time; with decimals this is an ordinary heap.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>

#include "model/memory.h"
#include "search/containers/search_tree.h"
#include "search/search.h"

namespace puzzled::search {

// Decimal sums that differ only by rounding should tie, so the last 16 bits are rounded away. That
// leaves whole numbers as they are, and moves no other by a part in 10^11.
inline double WithoutNoise(double value) {
  if (value >= 0x1p36) return value;
  return std::bit_cast<double>((std::bit_cast<uint64_t>(value) + 0x8000) & ~uint64_t{0xffff});
}

// Whether the newest of the nodes that are otherwise equal leaves first.
inline bool NewestGoesFirst(TieBreak rule) {
  return rule == TieBreak::kNewest || rule == TieBreak::kLowestEstimate;
}

class PriorityQueue {
 public:
  PriorityQueue(Search& search, const SearchTree& tree);

  bool empty() const { return heap_.empty() && front_.empty(); }
  double lowest_priority() const { return Top().rank.priority; }

  // Nodes must come in the order of their numbers. A false one is ignored.
  [[gnu::always_inline]] void Push(const FrontierNode& pushed) {
    if (!pushed) return;
    const NodeId node = pushed.id;
    assert(node < tree_.size() && pushed.priority >= 0);
    if (node >= next_.size()) [[unlikely]]
      next_.resize(node + 1 + std::min<size_t>(node / 2, 1024));
    const Rank rank{WithoutNoise(pushed.priority),
                    tie_break_ == TieBreak::kLowestEstimate ? WithoutNoise(pushed.estimate) : 0};
    next_[node] = kNoNode;
    if (tie_break_ == TieBreak::kAlphabetical) [[unlikely]]
      return PushByName(rank, node);

    uint32_t& recent = Recent(rank);
    Bucket& bucket = buckets_[recent];
    if (bucket.head == kNoNode || bucket.rank != rank) {
      recent = NewBucket(rank, node);
    } else if (newest_first_) {
      next_[node] = std::exchange(bucket.head, node);
    } else {
      next_[std::exchange(bucket.tail, node)] = node;
    }
  }
  FrontierNode Pop();

  // Writes the first few nodes of the lowest rank, starts to fetch them, and returns how many.
  size_t Peek(std::span<NodeId> nodes) const;

 private:
  struct Rank {
    double priority;
    double estimate;  // 0 unless it breaks ties.

    bool operator==(const Rank&) const = default;
  };
  struct Bucket {
    Rank rank;
    NodeId head;  // `kNoNode` once it is empty.
    NodeId tail;
  };
  struct Entry {
    Rank rank;
    NodeId founder;  // The bucket's first node. An older bucket of a rank holds only older nodes.
    uint32_t bucket;
  };
  static constexpr int kRecentBits = 11;

  bool IsTopInFront() const {
    return !front_.empty() && (heap_.empty() || GoesAfter(heap_[0], front_.back()));
  }
  const Entry& Top() const { return IsTopInFront() ? front_.back() : heap_[0]; }

  uint32_t& Recent(const Rank& rank) {
    const Word bits =
        std::bit_cast<Word>(rank.priority) >> 16 ^ std::bit_cast<Word>(rank.estimate) >> 32;
    return recent_[bits * 0x9e3779b97f4a7c15U >> (64 - kRecentBits)];
  }
  void PushByName(Rank rank, NodeId node);
  uint32_t NewBucket(Rank rank, NodeId node);
  bool GoesAfter(const Entry& a, const Entry& b) const;
  std::string_view Name(NodeId node) const;

  Search& search_;
  const SearchTree& tree_;
  TieBreak tie_break_ = search_.options.tie_break;
  bool newest_first_ = NewestGoesFirst(tie_break_);
  Array<Entry> heap_{search_.budget};
  // A stack of buckets that were the best when made, and skip the heap.
  Array<Entry> front_{search_.budget};
  Array<Bucket> buckets_{search_.budget};
  Array<uint32_t> free_buckets_{search_.budget};
  Array<NodeId> next_{search_.budget};               // For each node, the next in its bucket.
  std::array<uint32_t, 1 << kRecentBits> recent_{};  // By the hash of a rank, its newest bucket.
  Array<char> names_{search_.budget};                // Of states, for alphabetical ties.
  Array<size_t> name_ends_{search_.budget};
};

}  // namespace puzzled::search
