// The claims are checked each time the graph has doubled, so a limit keeps the last check's
// results.
#include "grading/audit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "grading/action_tally.h"
#include "grading/claims.h"
#include "grading/wording.h"
#include "search/catch_limit.h"
#include "search/games/retrograde.h"
#include "search/graph/costs_to_win.h"
#include "search/uncertainty/and_or_solver.h"

namespace puzzled::grading {
namespace {

// Explaining actions is far slower than expanding them. So only a sample is tallied until the graph
// is complete, and then as many as take a few seconds.
constexpr uint64_t kActionsInSample = 100'000;
constexpr uint64_t kMostActionsTallied = 5'000'000;
// Past this many states and edges, the audit stops as soon as every claim is settled.
constexpr uint64_t kWorkOnceSettled = 10'000'000;

class Auditor {
 public:
  Auditor(Model& model, Budget& budget, std::string_view only_heuristic)
      : model_(model), budget_(budget), kind_(model.traits().kind), tally_(model, budget) {
    const std::vector<std::string>& names = model.traits().heuristics;
    if (!only_heuristic.empty() && std::ranges::count(names, only_heuristic) == 0) {
      throw search::BadRequest(
          fmt::format("there is no heuristic '{}'. The file has: {}", only_heuristic,
                      names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    }
    const Finding open{.answer = kind_ == Kind::kGame ? Answer::kNotApplicable : Answer::kUnknown};
    for (size_t i = 0; i < names.size(); ++i) {
      if (only_heuristic.empty() ? model.traits().goal_replaced : names[i] != only_heuristic)
        continue;
      heuristics_.push_back(static_cast<int>(i));
      report_.heuristics.push_back({names[i], open, open});
    }
    if (heuristics_.empty() && !names.empty()) {
      report_.notes.emplace_back("The goal was replaced, so no heuristic is checked unless named.");
    }
    report_.solvable = open.answer;
    report_.declares_reversible = model.traits().reversible;
    report_.reversible.answer = kind_ == Kind::kPuzzle ? Answer::kUnknown : Answer::kNotApplicable;
  }

  AuditReport Run() {
    try {
      if (const auto limit = search::CatchLimit([&] { Walk(); })) report_.outcome = *limit;
      DescribeExtent();
    } catch (const RuleError& error) {
      report_.outcome = Outcome::kRuleError;
      report_.error = error.details();
      report_.message = error.what();
    }
    if (tallied_ > 0) tally_.Report(report_);
    if (!report_.complete || tallied_ < report_.states) {
      report_.notes.push_back(
          fmt::format("What is said of actions and lines covers only the first {}.",
                      CountOf(tallied_, "state")));
    }
    report_.passed = Passed();
    return std::move(report_);
  }

 private:
  void Walk() {
    if (model_.traits().observes) {
      // AND-OR search settles solvability long before a walk through all the beliefs would.
      report_.cheapest_cost = search::WorstCaseCosts(model_, budget_).From(model_.Starts());
      report_.solvable = report_.cheapest_cost ? Answer::kYes : Answer::kNo;
    }
    ReachableGraph graph(model_, model_.Starts(), budget_,
                         {.through_wins = kind_ == Kind::kPuzzle,
                          .keep_parents = true,
                          .max_depth = budget_.limits().depth});
    report_.outcome = graph.GrowUntil([&] {
      if (kind_ == Kind::kGame) {
        report_.game = search::games::Analysis(graph).Result(0);
      } else {
        CheckClaims(graph);
      }
      report_.complete = graph.complete();
      report_.states = graph.size();
      report_.states_checked = graph.frontier_begin();
      report_.depth_checked = graph.depth();
      Tally(graph, graph.complete() ? kMostActionsTallied : kActionsInSample);
      return graph.work() > kWorkOnceSettled && IsSettled();
    });
    if (report_.complete) report_.outcome = Outcome::kSolved;
  }

  void CheckClaims(const ReachableGraph& graph) {
    const search::IncomingEdges incoming(graph);
    const Array<double> remaining = search::CostsToWin(graph, incoming, search::kNoWin);
    if (report_.solvable != Answer::kNo && !report_.cheapest_cost) {
      const double most = WorstRoot(graph, remaining);
      const double least =
          graph.complete() ? most : WorstRoot(graph, search::CostsToWin(graph, incoming, 0));
      if (least == search::kNoWin) report_.solvable = Answer::kNo;
      if (most != search::kNoWin) report_.solvable = Answer::kYes;
      if (most != search::kNoWin && SameCost(least, most)) report_.cheapest_cost = most;
    }
    for (size_t i = 0; i < heuristics_.size(); ++i) {
      report_.heuristics[i] = CheckHeuristic(graph, heuristics_[i], remaining);
    }
    if (kind_ == Kind::kPuzzle) report_.reversible = CheckReversible(graph, incoming);
  }

  void Tally(const ReachableGraph& graph, uint64_t most_actions) {
    for (; tallied_ < graph.frontier_begin() && tally_.actions_tried() < most_actions; ++tallied_) {
      if (graph.status(tallied_) == Status::kOpen) tally_.Add(graph.state(tallied_));
    }
  }

  void DescribeExtent() {
    const std::string_view noun = kind_ == Kind::kGame    ? "position"
                                  : kind_ == Kind::kBlind ? "belief"
                                                          : "state";
    if (report_.complete) {
      report_.message =
          fmt::format("Checked everything that can be reached: {}.", CountOf(report_.states, noun));
      return;
    }
    report_.message = fmt::format(
        "Stopped {}, with {} checked of the {} found; those include all within {} of the start.",
        report_.outcome == Outcome::kSolved ? "once every claim was settled"
                                            : fmt::format("by {}", LimitName(report_.outcome)),
        report_.states_checked, CountOf(report_.states, noun),
        CountOf(report_.depth_checked, "step"));
  }

  // What is known of each thing that the audit can fail on.
  std::vector<Answer> Claims() const {
    std::vector<Answer> answers = {report_.solvable};
    for (const HeuristicAudit& heuristic : report_.heuristics) {
      answers.push_back(heuristic.admissible.answer);
      answers.push_back(heuristic.consistent.answer);
    }
    if (report_.declares_reversible) answers.push_back(report_.reversible.answer);
    if (kind_ == Kind::kGame && !report_.complete) answers.push_back(Answer::kUnknown);
    return answers;
  }

  bool IsSettled() const { return std::ranges::count(Claims(), Answer::kUnknown) == 0; }

  Answer Passed() const {
    const std::vector<Answer> answers = Claims();
    if (report_.error || std::ranges::count(answers, Answer::kNo) > 0) return Answer::kNo;
    return IsSettled() ? Answer::kYes : Answer::kUnknown;
  }

  Model& model_;
  Budget& budget_;
  Kind kind_;
  std::vector<int> heuristics_;
  ActionTally tally_;
  StateId tallied_ = 0;
  AuditReport report_;
};

}  // namespace

AuditReport Audit(Model& model, Budget& budget, std::string_view only_heuristic) {
  return Auditor(model, budget, only_heuristic).Run();
}

}  // namespace puzzled::grading
