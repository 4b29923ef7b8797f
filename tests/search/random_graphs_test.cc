// Every strategy under every convention, against trying every path.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <set>

#include "search/brute_force.h"
#include "search/random.h"

namespace puzzled::test {
namespace {

using namespace search;

bool Has(const Strategy& strategy, std::string_view option) {
  return std::ranges::find(strategy.options, option) != strategy.options.end();
}

Options RandomOptions(const Strategy& strategy, Random& random) {
  Options options{.strategy = std::string(strategy.name),
                  .trace = TraceLevel::kFull,
                  .max_trace_nodes = kUnlimited};
  if (Has(strategy, "goal_test") && random.Below(4) == 0)
    options.goal_test = GoalTest::kOnGeneration;
  if (Has(strategy, "tie_break")) options.tie_break = static_cast<TieBreak>(random.Below(5));
  if (Has(strategy, "order")) options.order = static_cast<SuccessorOrder>(random.Below(4));
  if (Has(strategy, "duplicates")) options.duplicates = static_cast<Duplicates>(random.Below(5));
  if (Has(strategy, "reopen")) options.reopen = random.Below(4) != 0;
  if (Has(strategy, "weight") && random.Below(3) == 0)
    options.weight = static_cast<double>(random.Below(5)) / 2;
  if (Has(strategy, "beam_width")) options.beam_width = 1 + random.Below(3);
  if (Has(strategy, "restarts")) options.restarts = random.Below(4);
  if (Has(strategy, "cooling")) options.cooling = 0.8;
  if (Has(strategy, "seed") || options.order == SuccessorOrder::kRandom)
    options.seed = random.Next();
  options.solutions = static_cast<Solutions>(random.Below(5) % 3);
  if (options.solutions == Solutions::kGoals || random.Below(2) == 0)
    options.max_solutions = kUnlimited;
  return options;
}

// What the table of strategies promises.
bool PromisesCheapest(const Options& options, bool unit_costs) {
  const std::string& name = options.strategy;
  if (name == "bfs" || name == "ids") return unit_costs;
  if (options.goal_test == GoalTest::kOnGeneration) return false;
  if (name == "astar") return options.weight <= 1 && options.reopen;
  return name == "ucs" || name == "idastar" || name == "rbfs" || name == "bidirectional";
}

void CheckClaims(const Graph& graph, const Options& options, uint64_t depth, const Report& report) {
  const Result& result = report.result;
  const Truth whole = BruteForce(graph, 0);
  const Truth within = BruteForce(graph, 0, depth);
  const bool complete =
      std::ranges::count(std::array{"beam", "hill-climbing", "annealing"}, options.strategy) == 0;
  for (const FoundPath& path : report.paths) {
    EXPECT_EQ(FaultInPath(graph, path), "");
    EXPECT_LE(path.moves.size(), depth);
    const bool per_goal = options.solutions == Solutions::kGoals;
    if (!result.optimal) continue;
    EXPECT_NEAR(path.cost, per_goal ? whole.least_cost.at(path.vertices.back()) : whole.cost, 1e-9);
  }
  if (result.outcome == Outcome::kUnsolvable) {
    EXPECT_FALSE(whole.solvable());
  }
  if (result.outcome == Outcome::kNodeLimit) {
    EXPECT_EQ(options.duplicates, Duplicates::kTree);  // It alone may never end.
    return;
  }
  if (!complete) return;
  ASSERT_EQ(result.outcome == Outcome::kSolved, within.solvable());
  if (!within.solvable()) {
    EXPECT_TRUE(result.outcome == Outcome::kUnsolvable ||
                (result.outcome == Outcome::kDepthLimit && depth != kUnlimited));
    return;
  }

  if (PromisesCheapest(options, GraphModel(graph).traits().unit_costs)) {
    EXPECT_NEAR(*result.cost, within.cost, 1e-9);
    EXPECT_TRUE(result.optimal || depth != kUnlimited);
  }
  if (options.solutions == Solutions::kGoals) {
    EXPECT_EQ(report.paths.size(), within.least_cost.size());
  } else if (options.solutions == Solutions::kCount) {
    EXPECT_EQ(result.solution_count, std::to_string(within.cheapest.size()));
    EXPECT_TRUE(report.paths.empty());
  } else if (options.max_solutions == kUnlimited) {
    std::set<std::vector<uint32_t>> listed;
    for (const FoundPath& path : report.paths) listed.insert(path.moves);
    EXPECT_EQ(listed, within.cheapest);
    EXPECT_EQ(report.paths.size(), listed.size());
  } else if (options.strategy == "bfs" || options.strategy == "ids") {
    EXPECT_EQ(report.paths.at(0).moves.size(), within.fewest_steps);
  }
}

std::optional<Report> SolveUnlessRefused(const Graph& graph, const Options& options,
                                         Limits limits) {
  try {
    return Solve(graph, options, limits);
  } catch (const BadRequest&) {
    return std::nullopt;
  }
}

TEST(RandomGraphs, EveryClaimOfEveryStrategyIsTrue) {
  std::map<std::string_view, int> solved;
  for (uint64_t seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    const Graph graph = RandomGraph(seed, static_cast<Costs>(seed / 2 % 4), seed % 3 == 0);
    Random random(~seed);
    for (const Strategy& strategy : Strategies()) {
      if (strategy.kinds[0] != AnswerKind::kPath) continue;
      SCOPED_TRACE(fmt::format("seed {}, {}", seed, strategy.name));
      Options options = RandomOptions(strategy, random);
      Limits limits{.nodes = options.duplicates == Duplicates::kTree ? 40U : 100'000U};
      if (strategy.name == "dls" || random.Below(3) == 0) limits.depth = random.Below(6);
      const std::optional<Report> report = SolveUnlessRefused(graph, options, limits);
      if (!report) continue;
      solved[strategy.name] += report->result.outcome == Outcome::kSolved ? 1 : 0;
      CheckClaims(graph, options, limits.depth, *report);
      EXPECT_EQ(FaultInFullTrace(graph, *report), "");

      options.max_trace_nodes = random.Below(2) * random.Below(20);
      EXPECT_EQ(Summary(Solve(graph, options, limits)), Summary(*report));
    }
  }
  EXPECT_EQ(solved.size(), 13U);
  for (const auto& [name, count] : solved) EXPECT_GT(count, 50) << name;
}

TEST(RandomGraphs, AFalseReversibleGivesNoWrongAnswerInSilence) {
  int caught = 0;
  for (uint64_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    Graph graph = RandomGraph(seed, static_cast<Costs>(seed % 4), true);
    Random random(seed);
    const size_t size = graph.vertices.size();
    for (int i = 0; i < 2; ++i) graph.AddEdge(random.Below(size), random.Below(size), 1);
    const Truth truth = BruteForce(graph, 0);
    const Report report = Solve(graph, {.strategy = "bidirectional"});
    ASSERT_EQ(report.result.outcome, truth.solvable() ? Outcome::kSolved : Outcome::kUnsolvable);
    caught += report.result.message.starts_with("`reversible` is false") ? 1 : 0;
    if (!truth.solvable()) continue;
    EXPECT_EQ(FaultInPath(graph, report.paths.at(0)), "");
    EXPECT_TRUE(report.result.assumes_reversible || SameCost(*report.result.cost, truth.cost));
  }
  EXPECT_GT(caught, 20);
}

}  // namespace
}  // namespace puzzled::test
