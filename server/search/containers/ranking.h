// Numbers the states of one word far more densely than their bits do, so that a bitmap can be a set
// of them: a cell counts only its own values, and an array that starts as a permutation its orders.
//
// Nothing proves that such an array stays a permutation. A state in which it is not has no number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/memory.h"
#include "model/model.h"

namespace puzzled::search {

class Numbering {
 public:
  static constexpr Word kNoNumber = Word{1} << 63;  // Any word from this one up.
  static constexpr double kMostBytes = 13 << 20;    // Of its tables: a word holds three large ones.

  // How many numbers there would be, which must be below `kNoNumber` to make one.
  static double Count(std::span<const Field> fields);

  Numbering(std::span<const Field> fields, Budget& budget);

  // Safe on many threads at once.
  void Number(States states, Word* numbers) const;

 private:
  // What the first or the last few cells of a long permutation come to.
  struct End {
    Word taken;
    uint32_t rank_as_head;
    uint32_t rank_as_tail;
  };

  // One digit of a number: some cells, and what the digit is multiplied by.
  struct Digit {
    Field cells;
    Word weight;
    Array<uint16_t> table;  // By the cells' bits, the digit plus one, or 0. Empty if they are many.
    Array<End> ends;        // By their bits, for a permutation that is too long for that.
  };

  void AddDigit(const Field& cells, Budget& budget);

  std::vector<Digit> digits_;
  Word count_ = 1;
};

}  // namespace puzzled::search
