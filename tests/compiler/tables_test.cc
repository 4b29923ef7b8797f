#include <fmt/format.h>
#include <gtest/gtest.h>

#include "compiler/agreement.h"
#include "compiler/lowering/lower.h"
#include "compiler/random_program.h"

namespace puzzled::compiler {
namespace {

bool GetsTables(const Trial& trial) {
  Budget budget;
  const Form form{.best = trial.forced.best_code, .action_tables = trial.forced.action_tables};
  return Lower(RulesOf(trial)->instance(), form, budget)->has_action_tables;
}

Trial BuiltIn(std::string_view name) {
  return {ReadProjectFile(fmt::format("server/puzzles/{}.puzzle", name))};
}

TEST(ActionTables, AreChosenWhereFewOfManyActionsAreLegal) {
  for (const char* name : {"klotski", "peg-solitaire", "rush-hour"})
    EXPECT_TRUE(GetsTables(BuiltIn(name))) << name;
  for (const char* name : {"tiles", "pancakes", "missionaries"})
    EXPECT_FALSE(GetsTables(BuiltIn(name))) << name;
}

TEST(ActionTables, WaitForTheBestCodeIfTheyTakeLong) {
  Trial trial{R"(puzzle "Knight"
state cell[14][14]: bool = [[r + c == 0 for c in range(14)] for r in range(14)]
action jump(r in range(14), c in range(14), y in range(14), x in range(14)):
    require abs((r - y) * (c - x)) == 2 and cell[r][c] and not cell[y][x]
    cell[r][c], cell[y][x] = False, True
win when cell[13][13]
)"};
  EXPECT_FALSE(GetsTables(trial));
  trial.forced.best_code = true;
  EXPECT_TRUE(GetsTables(trial));
}

TEST(ActionTables, AgreeWithTheEvaluatorOnRandomBoards) {
  const auto [first, count] = Seeds(30);
  Agreement all;
  uint64_t tabulated = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Trial trial{.source = RandomBoard(seed),
                      .forced = {.descent = seed % 4 == 0, .action_tables = true},
                      .most_states = 60};
    if (!GetsTables(trial)) continue;
    ++tabulated;
    all += CompareEngines(trial);
  }
  EXPECT_GT(tabulated, count / 2);
  EXPECT_GT(all.successors, 100 * tabulated);
  EXPECT_GT(all.errors, 0);
  EXPECT_LE(all.handed_back, all.errors);
}

// Three bits can say 5, 6 and 7, which no cell holds. A table's entries for those must not matter.
TEST(ActionTables, HandOverOnlyTheStatesOnWhichTheRulesFail) {
  const Trial trial{.source = R"(puzzle "Sums"
state cell[24]: 0..4 = [i % 4 for i in range(24)]
action pour(i in range(23)):
    require cell[i] > 0
    cell[i + 1] += [1, 1, 2, 1][cell[i + 1]]
    cell[i] -= 1
win when False
)",
                    .forced = {.action_tables = true},
                    .most_states = 300};
  ASSERT_TRUE(GetsTables(trial));
  const Agreement agreement = CompareEngines(trial);
  EXPECT_GT(agreement.errors, 0);
  EXPECT_GT(agreement.successors, 0);
  EXPECT_EQ(agreement.handed_back, agreement.errors);
}

}  // namespace
}  // namespace puzzled::compiler
