#include "search/containers/ranking.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "search/random.h"

namespace puzzled::search {
namespace {

Word RankOf(const StateRanking& ranking, Word state) {
  Word number = 0;
  ranking.Rank({&state, 1}, &number);
  return number;
}

Word Packed(const Field& field, const std::vector<Word>& cells) {
  Word bits = 0;
  for (size_t i = 0; i < cells.size(); ++i) bits |= cells[i] << (field.shift + i * field.width);
  return bits;
}

TEST(StateRanking, GivesEveryStateANumberOfItsOwnAndLeavesNoGap) {
  Budget budget;
  for (const size_t length : {4, 8}) {
    const Field order{0, static_cast<int>(std::bit_width(length - 1)), length, length, true};
    const Field dials{30, 2, length == 4 ? size_t{8} : 1, 3};
    const std::vector fields{order, dials};
    const StateRanking ranking(fields, budget);
    std::vector<int> uses(static_cast<size_t>(StateRanking::Count(fields)));
    std::vector<Word> cells(length);
    std::iota(cells.begin(), cells.end(), 0);
    do {
      for (Word bits = 0; bits < Word{1} << 2 * dials.cells; ++bits) {
        const bool holds_a_three = (bits & bits >> 1 & 0x5555) != 0;
        if (!holds_a_three) ++uses.at(RankOf(ranking, Packed(order, cells) | bits << 30));
      }
    } while (std::ranges::next_permutation(cells).found);
    EXPECT_EQ(std::ranges::count(uses, 1), std::ssize(uses));
  }
}

TEST(StateRanking, TellsPermutationsOfEveryLengthFromWhatIsNearlyOne) {
  Budget budget;
  Random random(1);
  for (size_t length = 2; length <= 15; ++length) {
    const Field field{3, static_cast<int>(std::bit_width(length - 1)), length, length, true};
    const StateRanking ranking({&field, 1}, budget);
    std::vector<Word> cells(length);
    std::iota(cells.begin(), cells.end(), 0);
    std::map<Word, Word> states;
    for (int trial = 0; trial < 2000; ++trial) {
      std::swap(cells[random.Below(length)], cells[random.Below(length)]);
      const Word state = Packed(field, cells);
      const Word number = RankOf(ranking, state);
      ASSERT_LT(static_cast<double>(number), StateRanking::Count({&field, 1}));
      ASSERT_EQ(states.emplace(number, state).first->second, state);

      std::vector<Word> changed = cells;
      for (int i = trial % 3; i >= 0; --i) changed[random.Below(length)] = random.Below(length);
      ASSERT_EQ(RankOf(ranking, Packed(field, changed)) < StateRanking::kNoRank,
                std::ranges::is_permutation(changed, cells));
    }
  }
}

}  // namespace
}  // namespace puzzled::search
