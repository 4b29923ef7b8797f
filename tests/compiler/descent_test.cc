// IDA* on the code that is made for it, against the plain loop.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "compiler/agreement.h"
#include "language/problem.h"
#include "search/search.h"

namespace puzzled::compiler {
namespace {

// While there is a trace, the plain loop does all the work.
std::string IdaStarFigures(const Rules& rules, const std::string& start, bool plain, int threads,
                           Limits limits) {
  Budget budget(limits);
  const std::unique_ptr<Engine> engine = rules.Start(
      MakeProblem(rules.instance(), {start}, {}, budget), EngineChoice::kNative, budget);
  search::Observer observer;
  search::Search search{*engine,
                        {.strategy = "idastar",
                         .threads = threads,
                         .trace = plain ? search::TraceLevel::kExpanded : search::TraceLevel::kOff,
                         .max_trace_nodes = kUnlimited},
                        budget,
                        observer};
  Run(ChooseStrategy(search), search);
  EXPECT_GT(budget.expanded(), 40'000U);  // So that some passes were long enough for a survey.
  const search::Progress& progress = search.progress;
  return fmt::format("outcome {} cost {} expanded {} generated {} peak {} depth {} bound {} {}",
                     static_cast<int>(search.result.outcome), search.result.cost.value_or(-1),
                     budget.expanded(), progress.generated, progress.peak_frontier, progress.depth,
                     *progress.bound, search.result.message);
}

void ExpectSameAsPlainLoop(Trial trial, const std::string& start = "",
                           Limits limits = {.nodes = 250'000}) {
  trial.forced.descent = true;
  const std::shared_ptr<const Rules> rules = RulesOf(trial);
  const std::string expected = IdaStarFigures(*rules, start, true, 1, limits);
  for (const int threads : {1, 2})
    EXPECT_EQ(IdaStarFigures(*rules, start, false, threads, limits), expected);
}

Trial BuiltIn(const std::string& name, const std::string& parameter, const std::string& value) {
  return {ReadProjectFile("server/puzzles/" + name + ".puzzle"),
          {{.name = parameter, .bytes = value}}};
}

TEST(Descent, ASumThatIsKeptUpToDate) {
  const Trial fifteen = BuiltIn("tiles", "size", "4");
  const std::string korf_79 = "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15";
  ExpectSameAsPlainLoop(fifteen, korf_79, {});
  ExpectSameAsPlainLoop(fifteen, korf_79, {.nodes = 250'000, .depth = 30});
  ExpectSameAsPlainLoop(BuiltIn("tiles", "size", "5"),
                        "14 5 9 2 18 8 23 19 12 17 15 0 10 20 4 6 11 21 1 7 24 3 16 22 13");
}

TEST(Descent, ShortCyclesAndNoHeuristic) {
  ExpectSameAsPlainLoop({R"(puzzle "Ring"
state lamp[14]: 0..2 = 0
action press(i in range(14), by in 0..2):
    require (i + lamp[(i + 1) % 14]) % 4 == 0
    lamp[i] = (lamp[i] + by) % 3
    lamp[(i + 5) % 14] = lamp[(i + 3) % 14] if by else 1
win when all(l == 2 for l in lamp)
)"});
}

TEST(Descent, SubtreesFarDeeperThanTheCodeMayRecurse) {
  ExpectSameAsPlainLoop({R"(puzzle "Corridor"
state at: 0..900 = 0
state tolls: 0..100000 = 0
action walk(pays in [True, False]):
    require at % 75 == 0 or not pays
    at += 1
    tolls = (tolls * 3 + pays) % 99991
    cost 1 + pays + (4 if at == 900 else 0)
win when at == 900
heuristic left = 900 - at
)"},
                        "", {});
}

constexpr const char* kField = R"(puzzle "Field"
state x: 0..999 = 0
state y: 0..999 = 0
action go((dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)]):
    x, y = x + dx, y + dy
    {}
lose when (x * 7 + y * 3) % 31 == 30
win when x == 999 and y == 999
heuristic h = {}
)";

TEST(Descent, LossesDecimalsAndErrors) {
  const auto field = [](const char* statement, const char* heuristic) {
    return Trial{fmt::format(fmt::runtime(kField), statement, heuristic)};
  };
  ExpectSameAsPlainLoop(field("cost 0.5 + (x % 3) / 4", "(1998 - x - y) / 4"));
  ExpectSameAsPlainLoop(field("cost 1 + x % 2", "0 if x > 3 else 1"));
  ExpectSameAsPlainLoop(field("require 5 // (x * 100 + y - 708) < 9", "0"), "", {});
}

}  // namespace
}  // namespace puzzled::compiler
