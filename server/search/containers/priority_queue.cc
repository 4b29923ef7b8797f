#include "search/containers/priority_queue.h"

#include <algorithm>

namespace puzzled::search {

PriorityQueue::PriorityQueue(Search& search, const SearchTree& tree)
    : search_(search), tree_(tree) {
  buckets_.push_back({{}, kNoNode, kNoNode});  // An empty bucket, for `recent_` to begin with.
}

[[gnu::noinline]] void PriorityQueue::PushByName(Rank rank, NodeId node) {
  const std::string name = search_.model.StateText(tree_.state(node));
  search_.budget.Tick(name.size());
  while (name_ends_.size() < node) name_ends_.push_back(names_.size());
  names_.append(name);
  name_ends_.push_back(names_.size());
  NewBucket(rank, node);
}

FrontierNode PriorityQueue::Pop() {
  assert(!empty());
  const bool in_front = IsTopInFront();
  const Entry& top = in_front ? front_.back() : heap_[0];
  Bucket& bucket = buckets_[top.bucket];
  const FrontierNode best{bucket.head, top.rank.priority, top.rank.estimate};
  bucket.head = next_[best.id];
  if (bucket.head != kNoNode) {
    tree_.Prefetch(bucket.head);
    Fetch(&next_[bucket.head]);
    return best;
  }
  free_buckets_.push_back(top.bucket);
  if (in_front) {
    front_.pop_back();
  } else {
    std::ranges::pop_heap(heap_,
                          [this](const Entry& a, const Entry& b) { return GoesAfter(a, b); });
    heap_.pop_back();
  }
  return best;
}

size_t PriorityQueue::Peek(std::span<NodeId> nodes) const {
  size_t count = 0;
  for (NodeId node = empty() ? kNoNode : buckets_[Top().bucket].head;
       node != kNoNode && count < nodes.size(); node = next_[node]) {
    tree_.Prefetch(node);
    nodes[count++] = node;
  }
  return count;
}

[[gnu::noinline]] uint32_t PriorityQueue::NewBucket(Rank rank, NodeId node) {
  if (free_buckets_.empty()) {
    free_buckets_.push_back(static_cast<uint32_t>(buckets_.size()));
    buckets_.push_back({});
  }
  const uint32_t bucket = free_buckets_.back();
  free_buckets_.pop_back();
  buckets_[bucket] = {rank, node, node};
  const Entry entry{rank, node, bucket};
  if (empty() || GoesAfter(Top(), entry)) {
    front_.push_back(entry);
  } else {
    heap_.push_back(entry);
    std::ranges::push_heap(heap_,
                           [this](const Entry& a, const Entry& b) { return GoesAfter(a, b); });
  }
  return bucket;
}

bool PriorityQueue::GoesAfter(const Entry& a, const Entry& b) const {
  if (a.rank.priority != b.rank.priority) return a.rank.priority > b.rank.priority;
  if (a.rank.estimate != b.rank.estimate) return a.rank.estimate > b.rank.estimate;
  if (tie_break_ == TieBreak::kAlphabetical) {
    if (const int order = Name(a.founder).compare(Name(b.founder)); order != 0) return order > 0;
  }
  return newest_first_ ? a.founder < b.founder : a.founder > b.founder;
}

std::string_view PriorityQueue::Name(NodeId node) const {
  const size_t begin = node == 0 ? 0 : name_ends_[node - 1];
  return {names_.data() + begin, name_ends_[node] - begin};
}

}  // namespace puzzled::search
