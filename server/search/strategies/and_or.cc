#include "search/strategies/and_or.h"

#include <algorithm>
#include <tuple>

#include "model/scoped_charge.h"
#include "search/catch_limit.h"
#include "search/uncertainty/and_or_solver.h"
#include "search/uncertainty/cyclic_policy.h"

namespace puzzled::search {
namespace {

// Follows each node's `best` from the roots, numbering the nodes breadth first.
void ReportPolicy(Search& search, AndOrGraph& graph, std::span<const StateId> roots, bool cyclic) {
  Array<StateId> order(search.budget);
  Array<uint32_t> numbers_plus_one(search.budget, graph.size());
  const auto number = [&](StateId id) {
    if (numbers_plus_one[id] == 0) {
      order.push_back(id);
      numbers_plus_one[id] = static_cast<uint32_t>(order.size());
    }
    return numbers_plus_one[id] - 1;
  };
  const auto outcome = [](const AndOrGraph::Arc& arc) { return std::tie(arc.observation, arc.to); };

  ScopedCharge charge(search.budget);
  Policy policy{.cyclic = cyclic};
  for (const StateId root : roots) {
    policy.roots.push_back(number(root));
    policy.cost = std::max(policy.cost, graph[root].value);
  }
  while (policy.nodes.size() < order.size()) {
    search.budget.Tick();
    const StateId id = order[policy.nodes.size()];
    const States state = graph.state(id);
    Policy::Entry entry{.state = {state.begin(), state.end()}, .cost = graph[id].value};
    if (!graph[id].won) {
      const AndOrGraph::Action& action = graph.ActionsOf(id)[graph[id].best];
      const auto arcs = graph.ArcsOf(action);
      entry.move = action.move;
      std::ranges::sort(arcs, {}, outcome);
      for (size_t i = 0; i < arcs.size(); ++i) {
        if (i > 0 && outcome(arcs[i]) == outcome(arcs[i - 1])) continue;
        entry.branches.push_back({.node = number(arcs[i].to)});
        if (search.model.traits().observes) entry.branches.back().observation = arcs[i].observation;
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

// No policy is sure to win. That is proved, and stands even if this further search meets a limit.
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
  ReportPolicy(search, graph, roots, /*cyclic=*/true);
  return Outcome::kSolved;
}

}  // namespace

Outcome AndOr(Search& search) {
  Model& model = search.model;
  AndOrGraph graph(search, search.budget.limits().depth);
  AndOrSolver solver(search, graph);
  Array<StateId> roots(search.budget);
  const States starts = model.Starts();
  for (size_t i = 0; i < starts.size(); i += model.traits().words) {
    roots.push_back(graph.AddRoot(starts.subspan(i, model.traits().words)));
  }

  for (const StateId root : roots) {
    if (solver.Solve(root) != kNeverWins) continue;
    if (graph.cut_off()) return Outcome::kDepthLimit;
    if (roots.size() > 1) {
      search.Note("No policy is sure to win from " + model.StateText(graph.state(root)) + ".");
    }
    // A policy that may go round has no greatest depth.
    if (search.budget.limits().depth != kUnlimited) {
      return search.options.cyclic ? Outcome::kDepthLimit : Outcome::kUnsolvable;
    }
    return TryUntilItWorks(search, graph, roots);
  }
  ReportPolicy(search, graph, roots, /*cyclic=*/false);
  search.result.optimal = !graph.cut_off() || model.traits().unit_costs;
  if (search.result.optimal && search.heuristic != nullptr) {
    search.result.assumes = search.heuristic->properties().name;
  }
  return Outcome::kSolved;
}

}  // namespace puzzled::search
