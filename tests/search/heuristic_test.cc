// Heuristics that are objects of their own, and no part of the rules.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "search/brute_force.h"

namespace puzzled::test {
namespace {

using namespace search;

// Gives each vertex's own estimate, and notes which vertices it was asked about.
class TableHeuristic final : public Heuristic {
 public:
  TableHeuristic(const Graph& graph, Properties properties)
      : Heuristic(std::move(properties)), graph_(graph) {}

  void Estimate(Model& /*model*/, States states, double* out) const override {
    for (size_t i = graph_.words - 1; i < states.size(); i += graph_.words) {
      const Graph::Vertex& vertex = graph_.vertices[states[i] / graph_.stride];
      asked += vertex.name + ' ';
      *out++ = vertex.estimate;
    }
  }

  mutable std::string asked;

 private:
  const Graph& graph_;
};

const std::vector<std::string> kInformed = {"greedy", "astar",         "idastar",  "rbfs",
                                            "beam",   "hill-climbing", "annealing"};

TEST(Heuristic, AnObjectGuidesASearchAsTheSameEstimatesInTheRulesDo) {
  for (uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    const Graph graph = RandomGraph(seed, static_cast<Costs>(seed % 4), seed % 3 == 0);
    const auto table = std::make_shared<TableHeuristic>(
        graph, Heuristic::Properties{.name = "table", .dear = seed % 2 == 0});
    for (const std::string& name : kInformed) {
      Options options{.strategy = name};
      if (name == "annealing") options.cooling = 0.8;
      EXPECT_EQ(Summary(SolveWith(graph, table, options)), Summary(Solve(graph, options)))
          << name << ", seed " << seed;
    }
  }
}

TEST(Heuristic, ADearOneIsNotAskedAboutDuplicates) {
  const Graph graph = Graph::Parse("S-A S-B A-C B-C C-G");
  const auto dear = std::make_shared<TableHeuristic>(graph, Heuristic::Properties{.dear = true});
  SolveWith(graph, dear, {.strategy = "astar"});
  EXPECT_EQ(dear->asked, "S A B C ");
}

TEST(Heuristic, OptimalityRestsOnlyOnWhatIsNotProved) {
  const Graph graph = Graph::Parse("S>A A>G");
  const auto solve = [&](const Heuristic::Properties& properties, const Options& options) {
    return SolveWith(graph, std::make_shared<TableHeuristic>(graph, properties), options).result;
  };
  EXPECT_EQ(solve({.name = "table"}, {}).assumes, "table");
  const Result proved = solve({.name = "table", .admissible = true}, {});
  EXPECT_TRUE(proved.optimal);
  EXPECT_EQ(proved.assumes, "");
  EXPECT_FALSE(solve({.admissible = true}, {.reopen = false}).optimal);
  EXPECT_TRUE(solve({.admissible = true, .consistent = true}, {.reopen = false}).optimal);
}

TEST(Heuristic, AnInfiniteEstimateIsADeadEnd) {
  Graph graph = Graph::Parse("S>Pit Pit>Deep S>A:5 A>G");
  graph["S"].estimate = 1;
  graph["Pit"].estimate = kInfinity;
  for (const std::string& name : kInformed) {
    for (const bool dear : {false, true}) {
      const auto table =
          std::make_shared<TableHeuristic>(graph, Heuristic::Properties{.dear = dear});
      const Report report = SolveWith(graph, table, {.strategy = name, .trace = TraceLevel::kFull});
      EXPECT_EQ(report.result.cost, 6) << name;
      EXPECT_THAT(Names(graph, report, NodeEvent::kExpanded), Not(testing::HasSubstr("Pit")));
      EXPECT_EQ(FaultInFullTrace(graph, report), "") << name;
    }
  }
}

TEST(Heuristic, OnlyProvedDeadEndsShowThatNoSolutionExists) {
  for (const char* dead : {"S", "A"}) {
    Graph graph = Graph::Parse("S>A A>B");
    graph[dead].estimate = kInfinity;
    for (const char* name : {"greedy", "astar", "idastar", "rbfs"}) {
      for (const bool proved : {false, true}) {
        const auto table =
            std::make_shared<TableHeuristic>(graph, Heuristic::Properties{.admissible = proved});
        EXPECT_EQ(SolveWith(graph, table, {.strategy = name}).result.outcome,
                  proved ? Outcome::kUnsolvable : Outcome::kGaveUp)
            << name << ' ' << dead;
      }
    }
  }
}

}  // namespace
}  // namespace puzzled::test
