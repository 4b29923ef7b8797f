// AND-OR search, after AND-OR-SEARCH in Russell and Norvig, 4th edition, figure 4.11. The book's
// takes any plan. To find the cheapest, ours keeps a lower bound on each state's worst-case cost,
// as in Bonet and Geffner's learning depth-first search.
//
//   until the start is solved, or its bound is infinite: OR-SEARCH(start)
//
//   OR-SEARCH(state):
//     for each action whose worst case, by the bounds, is within the state's bound:
//       if AND-SEARCH(its outcomes): the state is solved, by that action
//     raise the state's bound to the least worst case of its actions, and fail
//
//   AND-SEARCH(outcomes):
//     for each outcome, until it is a goal or solved:
//       if it is over the bound, or is on the path (a cycle): fail
//       OR-SEARCH(outcome)
//
// A state is solved only after those below it, so a solution has no cycle.
#include "search/strategies/strategies.h"

#include <algorithm>
#include <set>

#include "model/budget.h"
#include "search/search.h"
#include "search/uncertainty/and_or_solver.h"

namespace puzzled::search {

Recursive<bool> AndOrSolver::OrSearch(StateId id) {
  if (!Enter(id)) co_return false;
  for (EdgeId action = graph_.begin(id); action < graph_.end(id);
       action = graph_.EndOfAction(id, action)) {
    if (!IsWithinBound(id, action)) continue;
    const bool all_solved = co_await AndSearch(id, action);
    if (all_solved) {
      MarkSolved(id, action);
      co_return true;
    }
  }
  RaiseBound(id);
  co_return false;
}

Recursive<bool> AndOrSolver::AndSearch(StateId id, EdgeId action) {
  OrderOutcomes(id, action);
  for (const EdgeId edge : graph_.Outcomes(id, action)) {
    const StateId outcome = graph_.target(edge);
    while (true) {
      if (Cheaper(graph_.value(id), graph_.cost(edge) + graph_.value(outcome))) co_return false;
      if (graph_[outcome].solved) break;        // The goal test: a goal is solved from the first.
      if (IsBlocked(outcome)) co_return false;  // The cycle test.
      co_await OrSearch(outcome);
      if (IsWasteful()) throw PassAbandoned();
    }
  }
  co_return true;
}

namespace {

// Follows each node's `best` from the roots, numbering the nodes breadth first.
void ReportPolicy(Search& search, AndOrGraph& graph, std::span<const StateId> roots,
                  Policy policy) {
  Array<StateId> order(search.budget);
  Array<uint32_t> numbers_plus_one(search.budget, graph.size());
  const auto number = [&](StateId id) {
    if (numbers_plus_one[id] == 0) {
      order.push_back(id);
      numbers_plus_one[id] = static_cast<uint32_t>(order.size());
    }
    return numbers_plus_one[id] - 1;
  };
  ScopedCharge charge(search.budget);
  for (const StateId root : roots) {
    policy.roots.push_back(number(root));
    policy.cost = std::max(policy.cost, graph.value(root));
  }
  while (policy.nodes.size() < order.size()) {
    search.budget.Tick();
    const StateId id = order[policy.nodes.size()];
    const States state = graph.state(id);
    Policy::Entry entry{.state = {state.begin(), state.end()}, .cost = graph.value(id)};
    if (graph.status(id) != Status::kWin) {
      entry.move = graph.move(graph[id].best);
      std::pmr::set<std::pair<uint32_t, StateId>> outcomes(&search.budget);
      for (const EdgeId edge : graph.Outcomes(id, graph[id].best)) {
        outcomes.emplace(graph.observation(edge), graph.target(edge));
      }
      for (const auto& [observation, target] : outcomes) {
        entry.branches.push_back({.node = number(target)});
        if (search.model.traits().observes) entry.branches.back().observation = observation;
      }
    }
    charge.Add(2 * sizeof(entry) + entry.state.size() * sizeof(Word) +
               entry.branches.size() * sizeof(Policy::Branch));
    policy.nodes.push_back(std::move(entry));
  }
  search.observer.OnPolicy(policy);
  search.result.cost = policy.cost;
  search.result.solution_count = "1";
}

// Called once it is proved that no policy is sure to win, which stands even if this meets a limit.
Outcome TryUntilItWorks(Search& search, AndOrGraph& graph, std::span<const StateId> roots) {
  const Model& world = graph.beliefs() != nullptr ? graph.beliefs()->world() : search.model;
  if (!world.traits().chooses) return Outcome::kUnsolvable;
  Result& result = search.result;
  const auto limit =
      CatchLimit([&] { result.cyclic_policy_exists = FindCyclicPolicy(graph, roots); });
  if (limit) {
    search.Note("No policy is sure to win. A limit stopped the search for one that keeps trying.");
    return search.options.cyclic ? *limit : Outcome::kUnsolvable;
  }
  if (!result.cyclic_policy_exists) {
    // A blind solver might still succeed by remembering more than the states that are possible.
    if (!search.options.cyclic || graph.beliefs() == nullptr) return Outcome::kUnsolvable;
    result.message = "No plan is sure to win, and none was found that tries until it works.";
    return Outcome::kGaveUp;
  }
  if (!search.options.cyclic) {
    result.message =
        "No policy is sure to win, since the world may thwart it for ever, but \"try until it "
        "works\" succeeds. Ask for a cyclic policy to see it.";
    return Outcome::kUnsolvable;
  }
  result.message = "This policy tries until it works: no bound holds, and its cost is with luck.";
  ReportPolicy(search, graph, roots, {.cyclic = true});
  return Outcome::kSolved;
}

}  // namespace

Outcome AndOr(Search& search) {
  Model& model = search.model;
  const bool unproved = search.heuristic && !search.heuristic->properties().admissible;
  AndOrGraph graph(search, search.budget.limits().depth);
  AndOrSolver solver(search, graph);
  Array<StateId> roots(search.budget);
  const States starts = model.Starts();
  for (size_t i = 0; i < starts.size(); i += model.traits().words) {
    roots.push_back(graph.AddRoot(starts.subspan(i, model.traits().words)));
  }

  for (const StateId root : roots) {
    if (solver.Solve(root) != kNoWin) continue;
    if (graph.cut_off()) return Outcome::kDepthLimit;
    if (search.met_dead_end && unproved) {
      search.Note("The heuristic ruled states out as dead ends, and is not proved admissible.");
      return Outcome::kGaveUp;
    }
    if (roots.size() > 1) {
      search.Note("No policy is sure to win from " + model.StateText(graph.state(root)) + ".");
    }
    // A policy that may go round has no greatest depth.
    if (search.budget.limits().depth != kUnlimited) {
      return search.options.cyclic ? Outcome::kDepthLimit : Outcome::kUnsolvable;
    }
    return TryUntilItWorks(search, graph, roots);
  }
  ReportPolicy(search, graph, roots, {.cyclic = false});
  search.result.optimal = !graph.cut_off() || model.traits().unit_costs;
  if (search.result.optimal && unproved)
    search.result.assumes = search.heuristic->properties().name;
  return Outcome::kSolved;
}

}  // namespace puzzled::search
