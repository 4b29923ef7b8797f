#include "grading/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "grading/wording.h"
#include "search/graph/costs_to_win.h"

namespace puzzled::grading {
namespace {

constexpr size_t kLongestTrail = 200;
constexpr size_t kEstimateBatch = 256;

State CopyOf(States state) { return {state.begin(), state.end()}; }

TrailStep StepAlong(const ReachableGraph& graph, StateId from, EdgeId edge) {
  Successors successors(graph.model().traits().words, graph.budget());
  graph.model().Expand(graph.state(from), {}, successors);
  const size_t i = edge - graph.begin(from);
  const MoveReport action = graph.model().Explain(graph.state(from))[successors.move(i)];
  TrailStep step{action.label, {}, CopyOf(successors.state(i)), successors.cost(i)};
  const auto pick = std::ranges::find(action.outcomes, step.state, &PickReport::state);
  if (pick != action.outcomes.end()) step.picks = pick->picks;
  return step;
}

Counterexample CounterexampleAt(const ReachableGraph& graph, StateId id) {
  Counterexample example{.state = CopyOf(graph.state(id))};
  Trail& trail = example.trail;
  for (; graph.parent(id) != search::kNoState; id = graph.parent(id)) {
    if (trail.steps.size() == kLongestTrail) {
      ++trail.omitted;
      continue;
    }
    EdgeId edge = graph.begin(graph.parent(id));
    while (graph.target(edge) != id) ++edge;
    trail.steps.push_back(StepAlong(graph, graph.parent(id), edge));
  }
  trail.start = CopyOf(graph.state(id));
  std::ranges::reverse(trail.steps);
  return example;
}

// Counts a violation, and returns its counterexample to fill in if it is the first.
Counterexample* Violation(Finding& finding, const ReachableGraph& graph, StateId id) {
  finding.answer = Answer::kNo;
  if (finding.violations++ > 0) return nullptr;
  return &finding.counterexample.emplace(CounterexampleAt(graph, id));
}

Finding NoViolationYet(const ReachableGraph& graph) {
  return {.answer = graph.complete() ? Answer::kYes : Answer::kUnknown};
}

double EstimateOfWin(Model& model, int heuristic, States state) {
  try {
    return model.EstimateOne(heuristic, state);
  } catch (const RuleError&) {
    return 0;  // No search estimates a winning state, so a heuristic may fail there.
  }
}

Array<double> EstimateAll(const ReachableGraph& graph, int heuristic) {
  Array<double> estimates(graph.budget(), graph.size());
  for (StateId id = 0; id < graph.size();) {
    size_t open = 0;
    while (open < kEstimateBatch && id + open < graph.size() &&
           graph.status(id + open) == Status::kOpen) {
      ++open;
    }
    if (open == 0) {
      estimates[id] = EstimateOfWin(graph.model(), heuristic, graph.state(id));
    } else {
      graph.model().Estimate(heuristic, graph.states(id, open), &estimates[id]);
    }
    id += std::max<size_t>(open, 1);
    graph.budget().Tick(open + 1);
  }
  return estimates;
}

void CheckAdmissibleAt(const ReachableGraph& graph, StateId id, double estimate, double remaining,
                       const std::string& name, Finding& finding) {
  if (!Cheaper(remaining, estimate)) return;
  Counterexample* example = Violation(finding, graph, id);
  if (example == nullptr) return;
  example->estimate = estimate;
  example->remaining_cost = remaining;
  example->message =
      fmt::format("At {}, {} is {}, but {}.", graph.model().StateText(graph.state(id)), name,
                  NumberText(estimate),
                  graph.status(id) == Status::kWin
                      ? "that state wins, so it must be 0"
                      : fmt::format("a win from there costs only {}", NumberText(remaining)));
}

// Where the world picks, it is enough that the estimate is borne out by the worst outcome.
void CheckConsistentAt(const ReachableGraph& graph, StateId id, const Array<double>& estimates,
                       const std::string& name, Finding& finding) {
  for (EdgeId begin = graph.begin(id), end = 0; begin < graph.end(id); begin = end) {
    end = graph.EndOfAction(id, begin);
    const double worst = WorstOutcome(graph, estimates, begin, end);
    if (!Cheaper(worst, estimates[id])) continue;
    Counterexample* example = Violation(finding, graph, id);
    if (example == nullptr) continue;
    EdgeId edge = begin;
    while (WorstOutcome(graph, estimates, edge, edge + 1) < worst) ++edge;
    const TrailStep& step = example->step.emplace(StepAlong(graph, id, edge));
    example->estimate = estimates[id];
    example->next_estimate = estimates[graph.target(edge)];
    example->message =
        fmt::format("At {}, {} is {}, but {} costs only {} and leads to {}, where it is {}.",
                    graph.model().StateText(graph.state(id)), name, NumberText(estimates[id]),
                    step.action, NumberText(step.cost), graph.model().StateText(step.state),
                    NumberText(*example->next_estimate));
  }
}

bool HasWayBack(const ReachableGraph& graph, const search::IncomingEdges& incoming, StateId from,
                EdgeId edge) {
  const std::span<const StateId> sources = incoming.sources(from);
  const auto back = std::ranges::equal_range(sources, graph.target(edge), std::greater());
  return std::ranges::any_of(back, [&](const StateId& source) {
    const EdgeId undo = incoming.edge(incoming.begin(from) + (&source - sources.data()));
    return SameCost(graph.cost(undo), graph.cost(edge));
  });
}

}  // namespace

HeuristicAudit CheckHeuristic(const ReachableGraph& graph, int heuristic,
                              const Array<double>& remaining) {
  const Array<double> estimates = EstimateAll(graph, heuristic);
  HeuristicAudit audit{graph.model().traits().heuristics[heuristic], NoViolationYet(graph),
                       NoViolationYet(graph)};
  for (StateId id = 0; id < graph.size(); ++id) {
    CheckAdmissibleAt(graph, id, estimates[id], remaining[id], audit.name, audit.admissible);
    if (graph.status(id) == Status::kWin) {
      CheckAdmissibleAt(graph, id, estimates[id], 0, audit.name, audit.consistent);
    } else if (id < graph.frontier_begin()) {
      CheckConsistentAt(graph, id, estimates, audit.name, audit.consistent);
    }
    graph.budget().Tick(4);
  }
  return audit;
}

Finding CheckReversible(const ReachableGraph& graph, const search::IncomingEdges& incoming) {
  Finding finding = NoViolationYet(graph);
  for (StateId id = 0; id < graph.frontier_begin(); ++id) {
    for (EdgeId edge = graph.begin(id); edge < graph.end(id); ++edge) {
      graph.budget().Tick();
      // Nothing is known of the way back from the frontier, and none is needed from a losing state.
      if (graph.target(edge) >= graph.frontier_begin() || HasWayBack(graph, incoming, id, edge))
        continue;
      Counterexample* example = Violation(finding, graph, id);
      if (example == nullptr) continue;
      const TrailStep& step = example->step.emplace(StepAlong(graph, id, edge));
      example->message =
          fmt::format("From {}, {} leads to {}, and no action that costs {} leads back.",
                      graph.model().StateText(graph.state(id)), step.action,
                      graph.model().StateText(step.state), NumberText(step.cost));
    }
  }
  return finding;
}

}  // namespace puzzled::grading
