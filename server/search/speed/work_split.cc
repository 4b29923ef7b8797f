#include "search/speed/work_split.h"

#include <algorithm>

#include "search/containers/state_index.h"

namespace puzzled::search {

WorkSplit::WorkSplit(Search& search, States start, double bound, size_t leaves)
    : words_(start.size()), nodes_(search.budget), states_(search.budget) {
  constexpr uint64_t kDeepestSplit = 256;
  constexpr size_t kNodesForALeaf = 8;
  // The split takes an eighth of the memory that is left, at most.
  const size_t most =
      std::min<uint64_t>(kNodesForALeaf * leaves,
                         search.budget.bytes_left() / 8 / (sizeof(Record) + start.size_bytes()));
  nodes_.push_back({0, 0});
  states_.append(start);
  try {
    while (this->leaves() > 0 && this->leaves() < leaves &&
           depth_ < std::min(kDeepestSplit, search.budget.limits().depth) &&
           AddLevel(search, bound, most)) {
      ++depth_;
    }
  } catch (const RuleError&) {
    first_leaf_ = nodes_.size();
  }
}

// False, with nothing added, if there would be more than `most` nodes.
bool WorkSplit::AddLevel(Search& search, double bound, size_t most) {
  Successors next(words_, search.budget);
  const size_t end = nodes_.size();
  for (size_t parent = first_leaf_; parent < end; ++parent) {
    ExpandAndEstimate(search.model, search.heuristic.get(), state(parent), next);
    search.budget.Tick(next.size() * (1 + depth_ / 16));
    for (size_t i = 0; i < next.size(); ++i) {
      const double cost = nodes_[parent].cost + next.cost(i);
      const double total = search.heuristic == nullptr ? cost : cost + next.estimate(i);
      if (next.status(i) != Status::kOpen || Cheaper(bound, total) ||
          IsOnPath(next.state(i), parent)) {
        continue;
      }
      if (nodes_.size() >= most) {
        nodes_.resize(end);
        return false;
      }
      nodes_.push_back({cost, parent});
      states_.append(next.state(i));
    }
  }
  first_leaf_ = end;
  return true;
}

bool WorkSplit::IsOnPath(States sought, size_t end) const {
  for (; !SameState(sought, state(end)); end = nodes_[end].parent) {
    if (end == 0) return false;
  }
  return true;
}

void WorkSplit::WritePath(size_t leaf, Word* states, size_t stride) const {
  size_t node = first_leaf_ + leaf;
  for (size_t depth = depth_ + 1; depth-- > 0; node = nodes_[node].parent) {
    CopyState(state(node), states + depth * stride);
  }
}

}  // namespace puzzled::search
