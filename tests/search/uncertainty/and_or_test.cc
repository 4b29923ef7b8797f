#include "search/strategies/strategies.h"

#include <gtest/gtest.h>

#include <bit>
#include <numeric>

#include "search/uncertainty/and_or_solver.h"
#include "search/uncertainty/belief_model.h"
#include "search/uncertainty/solved.h"
#include "search/uncertainty/table_world.h"
#include "support/forwarding_model.h"

namespace puzzled::search {
namespace {

Word SetOf(BeliefModel& beliefs, States belief) {
  Word set = 0;
  for (const State& member : beliefs.Members(belief)) set |= Word{1} << member[0];
  return set;
}

// Each node must do as the table says, and cost the least that the table allows.
void ExpectCheapestPolicy(const Policy& policy, const TableWorld& table, BeliefModel* beliefs) {
  const std::vector<double> values = WorstCasesWithin(table, SIZE_MAX);
  const auto state_of = [&](uint32_t node) {
    const State& state = policy.nodes[node].state;
    return beliefs != nullptr ? SetOf(*beliefs, state) : state[0];
  };
  // The table with no actions but the policy's has the same values only if the policy has no cycle.
  TableWorld followed = table;
  for (TableRow& row : followed.rows) row.actions.clear();
  for (uint32_t node = 0; node < policy.nodes.size(); ++node) {
    const Policy::Entry& entry = policy.nodes[node];
    const TableRow& row = table.rows[state_of(node)];
    EXPECT_NEAR(entry.cost, values[state_of(node)], 1e-9);
    ASSERT_EQ(entry.move.has_value(), row.status == Status::kOpen);
    if (!entry.move) continue;
    std::set<std::pair<Word, uint32_t>> expected;
    std::set<std::pair<Word, uint32_t>> given;
    for (const TablePick& pick : row.actions[*entry.move]) {
      expected.emplace(pick.to, pick.observation);
    }
    for (const Policy::Branch& branch : entry.branches) {
      given.emplace(state_of(branch.node), branch.observation.value_or(0));
    }
    EXPECT_EQ(given, expected);
    EXPECT_EQ(given.size(), entry.branches.size());
    followed.rows[state_of(node)].actions = {row.actions[*entry.move]};
  }
  EXPECT_NEAR(WorstStart(followed), policy.cost, 1e-9);
}

// Returns whether it is solvable.
bool ExpectAgreement(Model& model, const TableWorld& table, Budget& budget,
                     BeliefModel* beliefs = nullptr) {
  const double expected = WorstStart(table);
  const Solved solved = SolveAndOr(model, budget);
  EXPECT_EQ(solved.result.outcome, expected == kNoWin ? Outcome::kUnsolvable : Outcome::kSolved);
  if (expected == kNoWin || !solved.policy) return false;
  EXPECT_TRUE(solved.result.optimal);
  EXPECT_NEAR(*solved.result.cost, expected, 1e-9);
  ExpectCheapestPolicy(*solved.policy, table, beliefs);
  return true;
}

TEST(AndOr, AgreesWithBruteForceOnPolicies) {
  int solvable = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    TableWorld world = RandomWorld(seed, Kind::kPuzzle, false);
    if (seed % 4 == 0) {
      // Admissible, and seldom consistent.
      const std::vector<double> values = WorstCasesWithin(world, SIZE_MAX);
      for (size_t i = 0; i < values.size(); ++i) {
        world.rows[i].estimate = i % 2 == 0 ? 0 : std::min(values[i], 50.0);
      }
      world.shape.heuristics = {"guess"};
    }
    Budget budget;
    solvable += ExpectAgreement(world, world, budget);
  }
  EXPECT_GT(solvable, 400);
  EXPECT_LT(solvable, 1200);
}

TEST(AndOr, AgreesWithBruteForceOnBlindWorlds) {
  int solvable = 0;
  for (unsigned seed = 0; seed < 1200; ++seed) {
    SCOPED_TRACE(seed);
    TableWorld world = RandomWorld(seed, Kind::kBlind, seed % 5 != 0);
    Budget budget;
    BeliefModel beliefs(world, budget);
    solvable += ExpectAgreement(beliefs, AllSubsets(world), budget, &beliefs);
  }
  EXPECT_GT(solvable, 300);
  EXPECT_LT(solvable, 1000);
}

TEST(AndOr, SearchesAWrappedBeliefModelAsItDoesTheModelItself) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const auto figures = [seed](bool wrapped) {
      TableWorld world = RandomWorld(seed, Kind::kBlind, seed % 5 != 0);
      Budget budget;
      std::unique_ptr<Model> model = std::make_unique<BeliefModel>(world, budget);
      if (wrapped) model = std::make_unique<test::ForwardingModel>(std::move(model));
      const Solved solved =
          SolveAndOr(*model, budget, {.cyclic = true, .trace = TraceLevel::kFull});
      return std::tuple(solved.result.outcome, solved.result.cost, budget.expanded(),
                        solved.nodes.size());
    };
    EXPECT_EQ(figures(true), figures(false)) << seed;
  }
}

// Knows each state's true worst case, which is infinite at a dead end.
class PerfectEstimate final : public Heuristic {
 public:
  explicit PerfectEstimate(const TableWorld& world, bool proved = true)
      : Heuristic({.name = "perfect", .admissible = proved}),
        values_(WorstCasesWithin(world, SIZE_MAX)) {}

  void Estimate(Model& /*model*/, States states, double* out) const override {
    for (const Word state : states) *out++ = values_[state];
  }

 private:
  std::vector<double> values_;
};

TEST(AndOr, UsesAHeuristicObjectAndNeverExpandsADeadEnd) {
  uint64_t guided = 0;
  uint64_t unguided = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    TableWorld world = RandomWorld(seed, Kind::kPuzzle, false);
    Budget budget;
    Solved solved;
    Search search{world,
                  {.trace = TraceLevel::kFull},
                  budget,
                  solved,
                  std::make_shared<PerfectEstimate>(world)};
    const Outcome outcome = AndOr(search);
    EXPECT_PRED2(SameCost, search.result.cost.value_or(kNoWin), WorstStart(world));
    EXPECT_EQ(search.result.assumes, "");
    for (const Node& node : solved.nodes) {
      EXPECT_TRUE(node.event != NodeEvent::kExpanded || node.estimate.has_value());
    }
    if (outcome != Outcome::kSolved) continue;
    ExpectCheapestPolicy(*solved.policy, world, nullptr);
    Budget plain;
    SolveAndOr(world, plain);
    guided += budget.expanded();
    unguided += plain.expanded();
  }
  EXPECT_LT(guided, unguided);
}

TEST(AndOr, AnUnprovedHeuristicsDeadEndProvesNothing) {
  TableWorld world;
  world.rows = {{{{{0}}}}};
  for (const bool proved : {true, false}) {
    Budget budget;
    Observer nobody;
    Search search{world, {}, budget, nobody, std::make_shared<PerfectEstimate>(world, proved)};
    EXPECT_EQ(AndOr(search), proved ? Outcome::kUnsolvable : Outcome::kGaveUp);
  }
}

TEST(AndOr, RatesEveryState) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    TableWorld world = RandomWorld(seed, Kind::kPuzzle, false);
    const std::vector<double> expected = WorstCasesWithin(world, SIZE_MAX);
    Budget budget;
    WorstCaseCosts costs(world, budget);
    for (Word state = 0; state < expected.size(); ++state) {
      EXPECT_PRED2(SameCost, costs.From({&state, 1}).value_or(kNoWin), expected[state]) << seed;
    }
  }
}

TEST(AndOr, KeepsWithinADepthLimit) {
  for (unsigned seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    TableWorld world = RandomWorld(seed, Kind::kPuzzle, false);
    const uint64_t depth = seed % 4;
    Budget budget({.depth = depth});
    const Result result = SolveAndOr(world, budget).result;
    const double within = WorstStart(world, depth);
    if (within != kNoWin) {
      EXPECT_NEAR(result.cost.value_or(-1), within, 1e-9);
      EXPECT_TRUE(!result.optimal || SameCost(within, WorstStart(world)));
    } else if (result.outcome != Outcome::kDepthLimit) {
      EXPECT_EQ(result.outcome, Outcome::kUnsolvable);
      EXPECT_EQ(WorstStart(world), kNoWin);
    }
  }
}

// Whether, with these actions alone, a win stays within reach of every state that can arise.
bool WinStaysInReach(const TableWorld& world, const std::vector<size_t>& moves) {
  const auto reach = [&](const std::vector<Word>& from) {
    std::set<Word> reached(from.begin(), from.end());
    for (size_t round = 0; round < moves.size(); ++round) {
      for (const Word state : reached) {
        if (world.rows[state].status != Status::kOpen) continue;
        for (const TablePick& pick : world.rows[state].actions[moves[state]]) {
          reached.insert(pick.to);
        }
      }
    }
    return reached;
  };
  return std::ranges::all_of(reach(world.starts), [&](Word state) {
    return std::ranges::any_of(reach({state}),
                               [&](Word end) { return world.rows[end].status == Status::kWin; });
  });
}

TEST(AndOr, FindsACyclicPolicyWheneverOneOfAllPoliciesIsOne) {
  int cyclic = 0;
  for (unsigned seed = 0; seed < 6000; ++seed) {
    TableWorld world = RandomWorld(seed, Kind::kPuzzle, false);
    if (world.rows.size() > 5 || WorstStart(world) != kNoWin) continue;
    SCOPED_TRACE(seed);
    bool exists = false;
    std::vector<size_t> moves(world.rows.size());
    for (size_t carry = 0; carry < moves.size() && !exists;) {
      exists = WinStaysInReach(world, moves);
      for (carry = 0; carry < moves.size(); moves[carry++] = 0) {
        if (++moves[carry] < world.rows[0].actions.size()) break;
      }
    }
    Budget budget;
    EXPECT_EQ(SolveAndOr(world, budget).result.cyclic_policy_exists, exists);
    const Solved solved = SolveAndOr(world, budget, {.cyclic = true});
    ASSERT_EQ(solved.result.outcome, exists ? Outcome::kSolved : Outcome::kUnsolvable);
    if (!exists) continue;
    ++cyclic;
    EXPECT_TRUE(solved.policy->cyclic);
    EXPECT_FALSE(solved.result.optimal);
    for (const Policy::Entry& entry : solved.policy->nodes) {
      moves[entry.state[0]] = entry.move.value_or(0);
    }
    EXPECT_TRUE(WinStaysInReach(world, moves));
  }
  EXPECT_GT(cyclic, 20);
}

TEST(AndOr, ABlindLoopMustEndWhicheverStateIsTrue) {
  TableWorld world;
  world.shape = {.kind = Kind::kBlind, .chooses = true, .any_start = true, .observes = true};
  world.starts = {0, 1};
  world.rows = {{{{{0, 1, 0}, {2, 1, 1}}}}, {{{{1, 1, 0}}}}, {.actions = {{}}, .goal = true}};
  for (const bool both_can_leave : {false, true}) {
    if (both_can_leave) world.rows[1].actions[0].push_back({2, 1, 1});
    Budget budget;
    BeliefModel beliefs(world, budget);
    EXPECT_EQ(SolveAndOr(beliefs, budget).result.cyclic_policy_exists, both_can_leave);
  }
}

TableWorld Corridor(Word length) {
  TableWorld world;
  world.shape.chooses = true;
  for (Word state = 0; state < length; ++state) {
    world.rows.push_back({{{{state / 2}}, {{state + 1}, {std::min(state + 2, length)}}}});
  }
  world.rows.push_back({.status = Status::kWin});
  return world;
}

TEST(AndOr, WalksALongCorridorWithoutRecursion) {
  TableWorld world = Corridor(10'000);
  Budget budget;
  EXPECT_EQ(SolveAndOr(world, budget).result.cost, 10'000);
  EXPECT_EQ(budget.expanded(), 10'000);
}

TEST(AndOr, StopsCleanlyAtEveryLimit) {
  TableWorld world = Corridor(40);
  for (const bool by_nodes : {true, false}) {
    for (uint64_t limit = 0;; ++limit) {
      Budget budget(by_nodes ? Limits{.nodes = limit} : Limits{.bytes = limit * 64});
      try {
        EXPECT_EQ(SolveAndOr(world, budget).result.cost, 40);
        EXPECT_GT(limit, 0);
        break;
      } catch (const Stopped&) {
        ASSERT_EQ(budget.bytes(), 0);
      }
    }
  }
}

TEST(AndOr, TracesTheSameSearchWithParentsFirst) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    TableWorld world = RandomWorld(seed, Kind::kPuzzle, false);
    Budget quiet;
    Budget traced;
    SolveAndOr(world, quiet);
    std::set<uint64_t> expanded = {0};
    for (const Node& node : SolveAndOr(world, traced, {.trace = TraceLevel::kFull}).nodes) {
      EXPECT_TRUE(expanded.contains(node.parent));
      if (node.event == NodeEvent::kExpanded) expanded.insert(node.id);
    }
    EXPECT_EQ(expanded.size() - 1, quiet.expanded());
  }
}

TEST(BeliefModel, AgreesWithTheDefinitionOnEverySet) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    TableWorld world = RandomWorld(seed, Kind::kBlind, seed % 2 == 0);
    for (size_t i = 0; i < world.rows.size(); ++i) world.rows[i].estimate = static_cast<double>(i);
    const TableWorld sets = AllSubsets(world);
    Budget budget;
    BeliefModel beliefs(world, budget);
    Successors out(1, budget);
    std::map<Word, Word> ids = {{sets.starts[0], beliefs.Starts()[0]}};
    for (State queue = {beliefs.Starts()[0]}; !queue.empty();) {
      const State belief = {queue.back()};
      queue.pop_back();
      const Word set = SetOf(beliefs, belief);
      ASSERT_EQ(ids.at(set), belief[0]);
      ASSERT_EQ(beliefs.TestOne(belief), sets.rows[set].status);
      EXPECT_EQ(beliefs.EstimateOne(0, belief), std::bit_width(set | 1) - 1);
      std::set<std::tuple<uint32_t, Word, double, uint32_t>> expected;
      std::set<std::tuple<uint32_t, Word, double, uint32_t>> given;
      const std::vector<MoveReport> reports = beliefs.Explain(belief);
      for (uint32_t move = 0; move < sets.rows[set].actions.size(); ++move) {
        const TableAction& action = sets.rows[set].actions[move];
        for (const auto& pick : action)
          expected.emplace(move, pick.to, pick.cost, pick.observation);
        EXPECT_EQ(reports[move].illegal.has_value(), action.empty());
        EXPECT_EQ(reports[move].outcomes.size(), action.size());
      }
      beliefs.Expand(belief, {}, out);
      for (size_t i = 0; i < out.size(); ++i) {
        const Word next = SetOf(beliefs, out.state(i));
        given.emplace(out.move(i), next, out.cost(i), out.observation(i));
        if (ids.emplace(next, out.state(i)[0]).second) queue.push_back(out.state(i)[0]);
        EXPECT_EQ(ids[next], out.state(i)[0]);
      }
      ASSERT_EQ(given, expected);
    }
  }
}

TEST(BeliefModel, KeepsLargeAndSparseSetsAndDropsOnlyMovesThatAreAlike) {
  constexpr Word kStates = 300;
  TableWorld world;
  world.shape = {.kind = Kind::kBlind, .any_start = true};
  world.starts.clear();
  for (Word state = 0; state < kStates; ++state) {
    world.starts.push_back(state);
    TableRow& row = world.rows.emplace_back();
    for (Word move = 0; move < 100; ++move) row.actions.push_back({{state * move % kStates}});
  }
  Budget budget;
  BeliefModel beliefs(world, budget);
  Successors all(1, budget);
  Successors distinct(1, budget);
  beliefs.Expand(beliefs.Starts(), {}, all);
  for (Word move = 0; move < 100; ++move) {
    const Word step = std::gcd(move, kStates);
    std::vector<State> multiples;
    for (Word state = 0; state < kStates; state += step) multiples.push_back({state});
    EXPECT_EQ(beliefs.Members(all.state(move)), multiples);
    beliefs.Expand(all.state(move), {.distinct = true}, distinct);
    EXPECT_EQ(distinct.size(), std::min<Word>(100, kStates / step));
  }
}

TEST(BeliefModel, ARuleFailsOnlyInAStateThatIsReached) {
  TableWorld world;
  world.shape = {.kind = Kind::kBlind, .any_start = true};
  world.starts = {0, 1};
  // State 2 would fail, but the only move there is illegal in state 1 until that is left behind.
  world.rows = {{{{{2}}, {{0}}}}, {{{}, {{0}}}}, {.fails = true}};
  Budget budget;
  BeliefModel beliefs(world, budget);
  Successors out(1, budget);
  State path = {beliefs.Starts()[0]};
  for (int step = 0; step < 2; ++step) {
    beliefs.Expand({&path.back(), 1}, {}, out);
    path.push_back(out.state(0)[0]);
  }
  EXPECT_EQ(beliefs.Expand(path, {}, out), 2);
  EXPECT_THROW(beliefs.Expand({&path.back(), 1}, {}, out), RuleError);
}

}  // namespace
}  // namespace puzzled::search
