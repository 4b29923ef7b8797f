#include "compiler/puzzle_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "language/diagnostics/diagnostic.h"

namespace puzzled::compiler {
namespace {

constexpr std::string_view kLamps = R"(puzzle "Lamps"
param count = 2
state lit[count]: bool = False
state side: ["near", "far"] = "near"
require side == "near"
action cross:
    side = "far"
win when side == "far"
)";

std::shared_ptr<const Puzzle> Lamps(Datum count, Budget& budget) {
  return LoadPuzzleFile(kLamps, "lamps", std::vector<Puzzle::Argument>{{"count", std::move(count)}},
                        budget);
}

TEST(PuzzleFile, APosedPuzzleUnpacksStatesAfterTheCacheHasDroppedItsRules) {
  Budget budget;
  const auto posed = Lamps({int64_t{3}}, budget)->Pose({"lit=[0, 1, 0]"}, "", budget);
  const States start = posed->MakeModel(EngineChoice::kEvaluator, budget).Starts();
  const Datum::Object values = posed->Unpack(start, 5).value();  // A list, its 3 items and a text.
  ASSERT_EQ(values.size(), 2U);
  EXPECT_TRUE(std::get<bool>(std::get<Datum::List>(values[0].datum.value).at(1).value));
  EXPECT_EQ(std::get<std::string>(values[1].datum.value), "near");
  EXPECT_FALSE(posed->Unpack(start, 4));
}

TEST(PuzzleFile, AStateFromPlayNeedNotBeALegalStart) {
  Budget budget;
  const auto puzzle = Lamps({int64_t{1}}, budget);
  Puzzle::StateInput far{.values = {{"side", {std::string("far")}}}};
  EXPECT_THROW(puzzle->Pose(far, "", budget), language::DiagnosticError);
  far.from_play = true;
  const auto posed = puzzle->Pose(far, "", budget);
  Model& model = posed->MakeModel(EngineChoice::kEvaluator, budget);
  EXPECT_EQ(model.TestOne(model.Starts()), Status::kWin);
}

TEST(PuzzleFile, ABadValueIsRefusedByItsName) {
  Budget budget;
  EXPECT_THAT([&] { Lamps({std::numeric_limits<double>::infinity()}, budget); },
              testing::ThrowsMessage<language::InputError>(testing::StartsWith("params.count: ")));
}

}  // namespace
}  // namespace puzzled::compiler
