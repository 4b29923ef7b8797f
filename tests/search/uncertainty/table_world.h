// A small world given by a table, random ones, and the plainest solvers for them.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "model/model.h"
#include "search/graph/backward_dijkstra.h"

namespace puzzled::search {

struct TablePick {
  Word to = 0;
  double cost = 1;
  uint32_t observation = 0;
};
using TableAction = std::vector<TablePick>;  // Empty where it is illegal.

struct TableRow {
  std::vector<TableAction> actions;
  Status status = Status::kOpen;
  bool goal = false;  // A blind puzzle is won when every possible state is a goal,
  int colour = 0;     // and all have one colour; or, with `mixed_wins`, when they do not.
  double estimate = 0;
  bool fails = false;  // Expanding it is a rule error.
};

class TableWorld : public Model {
 public:
  Traits shape;
  std::vector<TableRow> rows;
  std::vector<Word> starts = {0};
  bool mixed_wins = false;

  const Traits& traits() const override { return shape; }
  std::unique_ptr<Model> Clone(Budget&) const override {
    return std::make_unique<TableWorld>(*this);
  }
  States Starts() override { return starts; }
  size_t Expand(States parents, Extras extras, Successors& out) override {
    const TableRow& row = rows[parents[0]];
    if (row.fails) throw RuleError("it fails in " + StateText(parents), {});
    out.Start(1);
    for (uint32_t move = 0; move < row.actions.size(); ++move) {
      for (const TablePick& pick : row.actions[move]) {
        out.Add({&pick.to, 1}, move, pick.cost, pick.observation);
        if (!extras.status) continue;
        out.columns().statuses[out.size() - 1] = rows[pick.to].status;
        out.columns().estimates[out.size() - 1] = rows[pick.to].estimate;
      }
    }
    out.EndParent(0);
    return 1;
  }
  void Test(States states, Status* out) override {
    for (const Word state : states) *out++ = rows[state].status;
  }
  void Estimate(int, States states, double* out) override {
    for (const Word state : states) *out++ = rows[state].estimate;
  }
  bool WinsTogether(States states) override {
    std::set<int> colours;
    for (const Word state : states) {
      if (!rows[state].goal) return false;
      colours.insert(rows[state].colour);
    }
    return (colours.size() > 1) == mixed_wins;
  }
  std::string Label(States, uint32_t move) override { return "go(" + std::to_string(move) + ")"; }
  std::vector<MoveReport> Explain(States state) override {
    std::vector<MoveReport> reports;
    for (const TableAction& action : rows[state[0]].actions) {
      MoveReport report{.name = "go", .label = Label(state, reports.size())};
      if (action.empty()) report.illegal = Reason{7, "not here"};
      for (const TablePick& pick : action) {
        report.outcomes.push_back(
            {std::to_string(report.outcomes.size()), {pick.to}, pick.cost, pick.observation});
      }
      reports.push_back(report);
    }
    return reports;
  }
  Reason WhyStatus(States) override { return {9, "the table says so"}; }
  std::string StateText(States state) override { return "at=" + std::to_string(state[0]); }
  std::string ObservationText(uint32_t observation) override { return std::to_string(observation); }
  std::vector<std::string> ActionNames() const override { return {"go"}; }
};

// With cycles, dead ends, losing states, and costs that are all 1, or whole, or decimal.
inline TableWorld RandomWorld(unsigned seed, Kind kind, bool observes) {
  std::mt19937 random(seed);
  const auto below = [&random](size_t bound) { return static_cast<uint32_t>(random() % bound); };
  const bool blind = kind == Kind::kBlind;
  const std::vector<std::vector<double>> price_lists = {{1}, {0, 0, 1, 2, 7}, {0, 0.1, 0.2, 0.3}};
  const std::vector<double>& prices = price_lists[seed % 3];

  TableWorld world;
  world.mixed_wins = blind && below(6) == 0;
  world.shape = {.kind = kind,
                 .chooses = true,
                 .observes = observes,
                 .unit_costs = seed % 3 == 0,
                 .integer_costs = seed % 3 != 2,
                 .can_lose = true};
  world.shape.parts_win = !world.mixed_wins;
  world.rows.resize(2 + below(blind ? 7 : 30));
  std::vector<double> costs(1 + below(4));
  for (double& cost : costs) cost = prices[below(prices.size())];
  const bool senses_only = observes && below(4) == 0;
  // With a stride, the first half of the states lead to the second half, and those nowhere.
  const Word stride = senses_only && below(2) == 0 ? (world.rows.size() + 1) / 2 : 0;
  const uint32_t most_picks = 1 + below(blind ? 2 : 3);
  for (Word state = 0; state < world.rows.size(); ++state) {
    TableRow& row = world.rows[state];
    const uint32_t fate = below(senses_only ? 60 : 20);
    row.status = fate < 3 ? Status::kWin : fate == 3 ? Status::kLose : Status::kOpen;
    row.goal = senses_only || below(2) == 0;
    row.colour = static_cast<int>(below(senses_only ? 8 : 2));
    for (const double cost : costs) {
      const bool legal = below(16) != 0 && state + stride < world.rows.size();
      TableAction& action = row.actions.emplace_back(legal ? 1 + below(most_picks) : 0);
      for (TablePick& pick : action) {
        pick = {senses_only ? state + stride : below(world.rows.size()),
                blind ? cost : prices[below(prices.size())], observes ? 10 * below(3) : 0};
      }
    }
  }
  for (Word state = 1; state < (stride > 0 ? stride : world.rows.size()); ++state) {
    if (below(blind ? 4 : 30) < (blind ? 3 : 1)) world.starts.push_back(state);
  }
  world.shape.any_start = world.starts.size() > 1;
  return world;
}

// A blind world's sets of states as a world of their own, straight from the definition. State `s`
// of the result is the set with the bits of `s`.
inline TableWorld AllSubsets(TableWorld& world) {
  TableWorld sets;
  const auto without_bells = [&world](Word state) {
    return world.rows[state].status == Status::kWin ? 0 : Word{1} << state;
  };
  sets.starts = {0};
  for (const Word start : world.starts) sets.starts[0] |= without_bells(start);
  for (Word set = 0; set < Word{1} << world.rows.size(); ++set) {
    TableRow& row = sets.rows.emplace_back();
    State members;
    for (Word state = 0; state < world.rows.size(); ++state) {
      if ((set >> state & 1) == 0) continue;
      members.push_back(state);
      if (world.rows[state].status == Status::kLose) row.status = Status::kLose;
    }
    if (row.status == Status::kOpen && (set == 0 || world.WinsTogether(members))) {
      row.status = Status::kWin;
    }
    for (size_t move = 0; set != 0 && move < world.rows[0].actions.size(); ++move) {
      std::map<uint32_t, TablePick> seen;
      bool legal = true;
      for (const Word state : members) {
        legal = legal && !world.rows[state].actions[move].empty();
        for (const TablePick& pick : world.rows[state].actions[move]) {
          seen[pick.observation] = {seen[pick.observation].to | without_bells(pick.to), pick.cost,
                                    pick.observation};
        }
      }
      TableAction& action = row.actions.emplace_back();
      for (const auto& [observation, pick] : seen) {
        if (legal) action.push_back(pick);
      }
    }
  }
  return sets;
}

// The least worst case of each state, among policies that always win within `steps`.
inline std::vector<double> WorstCasesWithin(const TableWorld& world, size_t steps) {
  std::vector<double> values;
  values.reserve(world.rows.size());
  for (const TableRow& row : world.rows) values.push_back(row.status == Status::kWin ? 0 : kNoWin);
  for (std::vector<double> before; steps-- > 0 && values != before;) {
    before = values;
    for (size_t state = 0; state < values.size(); ++state) {
      for (const TableAction& action : world.rows[state].actions) {
        if (action.empty() || world.rows[state].status != Status::kOpen) continue;
        double worst = 0;
        for (const TablePick& pick : action) worst = std::max(worst, pick.cost + before[pick.to]);
        values[state] = std::min(values[state], worst);
      }
    }
  }
  return values;
}

inline double WorstStart(const TableWorld& world, size_t steps = SIZE_MAX) {
  const std::vector<double> values = WorstCasesWithin(world, steps);
  double worst = 0;
  for (const Word start : world.starts) worst = std::max(worst, values[start]);
  return worst;
}

}  // namespace puzzled::search
