// A depth-first walk within a bound, in which a model and a search call each other.
//
// The model offers each successor as it makes it, and the search may have that one expanded at
// once. So nothing is listed or stacked, and most successors never leave the processor's registers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "model/state.h"

namespace puzzled {

struct Descent {
  // A node of the path, followed by its state and then by a word of the model's own. Its parent is
  // the row before, and its child goes in the row after.
  struct Row {
    double cost;    // From the start.
    uint64_t hash;  // The search's own.

    Word* state() { return reinterpret_cast<Word*>(this + 1); }
    Row* Plus(ptrdiff_t rows, size_t words) {
      return reinterpret_cast<Row*>(reinterpret_cast<char*>(this) +
                                    rows * static_cast<ptrdiff_t>(Bytes(words)));
    }
    static constexpr size_t Bytes(size_t words) { return sizeof(Row) + (words + 1) * sizeof(Word); }
  };

  // What became of a node. One that was kept gives 1, plus the most nodes below it that would wait
  // at once on the stack of a plain depth-first search.
  using Height = int64_t;
  static constexpr Height kDropped = 0;
  static constexpr Height kFailed = -1;  // The walk is over.

  // A parent's height, which begins as 1, after one more child. It waited behind the earlier ones.
  static Height Above(Height parent, Height child) {
    return child == kDropped ? parent : std::max(parent + 1, child);
  }

  // The search's. It is given, in order, each successor that does not lose, is not the state of the
  // row before its parent, and whose `total` of cost and estimate is below `limit`, or was when
  // the parent's expansion began. It may call `expand`, while `fuel` lasts. It must not throw.
  Height (*visit)(Descent* descent, Row* child, double total, Status status) = nullptr;
  double limit = 0;

  // The model's. It fails if `visit` did, or if it cannot finish, as where the rules fail.
  Height (*expand)(Descent* descent, Row* parent) = nullptr;
  void* context = nullptr;
  int64_t fuel = 0;        // About how many instructions are left. Both sides take from it.
  uint64_t generated = 0;  // The model adds each legal successor, offered or not.
};

}  // namespace puzzled
