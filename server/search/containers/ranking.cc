#include "search/containers/ranking.h"

#include <algorithm>
#include <numeric>

namespace puzzled::search {
namespace {

// Few of the entries for a permutation are ever read, so its table may be the larger.
constexpr int kMostBitsOfCells = 14;
constexpr int kMostBitsOfPermutation = 21;
constexpr size_t kLongestPermutation = 15;

bool IsPermutation(const Field& field) {
  return field.starts_as_permutation && field.cells <= kLongestPermutation;
}

double CountOf(const Field& field) {
  double count = 1;
  for (size_t cell = 0; cell < field.cells; ++cell)
    count *= static_cast<double>(IsPermutation(field) ? cell + 1 : field.values);
  return count;
}

Word LowBits(size_t count) { return ~Word{0} >> (64 - count); }

// A permutation is ranked by taking its values in turn. Nibble n of `below` counts the values under
// n that are yet to come, so in the end all are 0 just if each value was taken once.
constexpr Word kAllToCome = 0xfedcba9876543210U;
constexpr size_t kCellsOfAnEnd = 4;
constexpr Word kOrdersOfAnEnd = 24;

Word Take(Word value, Word& below) {
  const Word smaller = below >> 4 * value & 15;
  below -= Word{0x1111111111111110} << 4 * value;
  return smaller;
}

template <typename End>
void TabulateEnds(const Field& field, Array<End>& ends) {
  ends.resize(size_t{1} << kCellsOfAnEnd * field.width);
  for (Word bits = 0; bits < ends.size(); ++bits) {
    const auto value = [&](size_t cell) {
      return bits >> cell * field.width & LowBits(field.width);
    };
    End& end = ends[bits];
    Word below = kAllToCome;
    for (size_t cell = 0; cell < kCellsOfAnEnd; ++cell) {
      end.rank_as_head = end.rank_as_head * (field.cells - cell) + Take(value(cell), below);
      end.rank_as_tail *= kCellsOfAnEnd - cell;
      for (size_t later = cell + 1; later < kCellsOfAnEnd; ++later)
        end.rank_as_tail += value(later) < value(cell) ? 1 : 0;
    }
    end.taken = kAllToCome - below;
  }
}

template <int kWidth, typename End>
Word RankPermutation(Word bits, size_t cells, const End* ends) {
  const End& head = ends[bits & LowBits(kCellsOfAnEnd * kWidth)];
  Word below = kAllToCome - head.taken;
  Word rank = head.rank_as_head;
  bits >>= kCellsOfAnEnd * kWidth;
  for (size_t left = cells - kCellsOfAnEnd; left > kCellsOfAnEnd; --left, bits >>= kWidth)
    rank = rank * left + Take(bits & LowBits(kWidth), below);
  const End& tail = ends[bits];
  const bool each_once = ((below - tail.taken) & LowBits(4 * (cells + 1))) == 0;
  return each_once ? rank * kOrdersOfAnEnd + tail.rank_as_tail : StateRanking::kNoRank;
}

void TabulateOrders(const Field& field, Array<uint16_t>& table) {
  std::vector<Word> order(field.cells);
  std::iota(order.begin(), order.end(), 0);
  uint16_t digit = 0;
  do {
    Word bits = 0;
    for (const Word value : order) bits = bits << field.width | value;
    table[bits] = ++digit;
  } while (std::ranges::next_permutation(order).found);
}

void TabulateValues(const Field& field, Array<uint16_t>& table) {
  uint16_t digit = 0;
  for (Word bits = 0; bits < table.size(); ++bits) {
    bool occurs = true;
    for (size_t cell = 0; cell < field.cells; ++cell)
      occurs = occurs && (bits >> cell * field.width & LowBits(field.width)) < field.values;
    if (occurs) table[bits] = ++digit;
  }
}

}  // namespace

double StateRanking::Count(std::span<const Field> fields) {
  double count = 1;
  for (const Field& field : fields) count *= CountOf(field);
  return count;
}

StateRanking::StateRanking(std::span<const Field> fields, Budget& budget) {
  for (const Field& field : fields) {
    const size_t step =
        IsPermutation(field) ? field.cells : std::max(kMostBitsOfCells / field.width, 1);
    for (size_t first = 0; first < field.cells; first += step) {
      AddDigit({field.shift + static_cast<int>(first) * field.width, field.width,
                std::min(step, field.cells - first), field.values, IsPermutation(field)},
               budget);
    }
  }
}

void StateRanking::AddDigit(const Field& cells, Budget& budget) {
  Digit& digit =
      digits_.emplace_back(Digit{cells, count_, Array<uint16_t>(budget), Array<End>(budget)});
  count_ *= static_cast<Word>(CountOf(cells));
  const int bits = static_cast<int>(cells.cells) * cells.width;
  if (IsPermutation(cells) && bits > kMostBitsOfPermutation) return TabulateEnds(cells, digit.ends);
  if (!IsPermutation(cells) && bits > kMostBitsOfCells) return;
  digit.table.resize(size_t{1} << bits);
  IsPermutation(cells) ? TabulateOrders(cells, digit.table) : TabulateValues(cells, digit.table);
}

void StateRanking::Rank(States states, Word* ranks) const {
  std::fill_n(ranks, states.size(), 0);
  for (const Digit& digit : digits_) {
    const Field cells = digit.cells;
    const Word weight = digit.weight;
    const End* const ends = digit.ends.data();
    const Word mask = LowBits(cells.cells * cells.width);
    // Cells that have no digit give a word with the top bit set, which then stays set in the rank.
    const auto add = [&](auto digit_of) {
      for (size_t i = 0; i < states.size(); ++i) {
        const Word value = digit_of(states[i] >> cells.shift & mask);
        ranks[i] = static_cast<int64_t>(value) < 0 ? kNoRank : ranks[i] + value * weight;
      }
    };
    if (const uint16_t* const table = digit.table.data()) {
      add([table](Word bits) { return Word{table[bits]} - 1; });
    } else if (IsPermutation(cells) && cells.width == 3) {
      add([&](Word bits) { return RankPermutation<3>(bits, cells.cells, ends); });
    } else if (IsPermutation(cells)) {
      add([&](Word bits) { return RankPermutation<4>(bits, cells.cells, ends); });
    } else {
      add([](Word bits) { return bits; });
    }
  }
}

}  // namespace puzzled::search
