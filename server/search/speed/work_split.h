// Splits one pass of IDA* into subtrees, by listing the nodes that the plain loop would expand in
// the first few levels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/memory.h"
#include "search/search.h"

namespace puzzled::search {

class WorkSplit {
 public:
  // Goes down a level at a time until the last has about `leaves` nodes. If it meets a rule error
  // it has no leaves, since the plain loop will soon meet that too, or a goal.
  WorkSplit(Search& search, States start, double bound, size_t leaves);

  uint32_t depth() const { return depth_; }

  // The nodes of that depth, in the order in which the plain loop comes to them.
  size_t leaves() const { return nodes_.size() - first_leaf_; }
  double cost(size_t leaf) const { return nodes_[first_leaf_ + leaf].cost; }

  // Writes the `depth() + 1` states from the start to a leaf, one every `stride` words.
  void WritePath(size_t leaf, Word* states, size_t stride) const;

 private:
  struct Record {
    double cost;
    size_t parent;  // The start's is itself.
  };

  States state(size_t node) const { return {states_.data() + node * words_, words_}; }
  bool IsOnPath(States sought, size_t end) const;
  bool AddLevel(Search& search, double bound, size_t most);

  size_t words_;
  uint32_t depth_ = 0;
  size_t first_leaf_ = 0;
  Array<Record> nodes_;
  Array<Word> states_;
};

}  // namespace puzzled::search
