// Ranks the states of one word: numbers them far more densely than their bits do, so that a bitmap
// can be a set of them. A cell counts only the values that it may have, and an array that starts as
// a permutation only its orders.
//
// Nothing proves that such an array stays a permutation. A state in which it is not has no rank.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/memory.h"
#include "model/model.h"

namespace puzzled::search {

class StateRanking {
 public:
  static constexpr Word kNoRank = Word{1} << 63;  // So is any greater word.
  static constexpr double kMostBytes = 13 << 20;  // For the tables, of which three may be large.

  // How many ranks there would be, which the constructor needs to be below `kNoRank`.
  static double Count(std::span<const Field> fields);

  StateRanking(std::span<const Field> fields, Budget& budget);

  // Safe on many threads at once.
  void Rank(States states, Word* ranks) const;

 private:
  // What the first or the last few cells of a long permutation add to its rank.
  struct End {
    Word taken;
    uint32_t rank_as_head;
    uint32_t rank_as_tail;
  };

  // One digit of a rank: some cells, and what the digit is multiplied by.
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
