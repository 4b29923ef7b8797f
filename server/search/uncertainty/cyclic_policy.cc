#include "search/uncertainty/cyclic_policy.h"

#include <algorithm>
#include <array>

#include "search/uncertainty/offers.h"

namespace puzzled::search {
namespace {

// Works back from the wins through the actions not yet found risky, then finds risky those that may
// lead to a node that it did not reach. Returns whether there were any.
bool NarrowToSafeActions(AndOrGraph& graph, const AndOrUses& uses, Array<bool>& risky) {
  Offers offers(graph.budget());
  for (StateId id = 0; id < graph.size(); ++id) {
    graph[id].value = kNeverWins;
    if (graph[id].won) offers.Push({0, Offer::kNoAction, id});
  }
  Array<uint32_t> arcs_seen(graph.budget(), graph.actions().size());
  while (!offers.empty()) {
    const Offer offer = offers.Pop();
    AndOrGraph::Vertex& vertex = graph[offer.id];
    if (vertex.value != kNeverWins) continue;
    vertex.value = offer.value;
    if (!vertex.won) vertex.best = static_cast<uint32_t>(offer.action - vertex.first_action);
    for (const size_t index : uses[offer.id]) {
      if (risky[index]) continue;
      ++arcs_seen[index];
      const AndOrGraph::Action& action = graph.actions()[index];
      if (graph[action.from].value != kNeverWins) continue;
      graph.budget().Tick(1 + action.arcs / 8);
      for (const AndOrGraph::Arc& arc : graph.ArcsOf(action)) {
        if (arc.to == offer.id) offers.Push({offer.value + arc.cost, index, action.from});
      }
    }
  }
  bool narrowed = false;
  for (size_t index = 0; index < risky.size(); ++index) {
    if (risky[index] || arcs_seen[index] == graph.actions()[index].arcs) continue;
    risky[index] = narrowed = true;
  }
  return narrowed;
}

// A blind solver may loop on a branch that would end for some possible state but never does for the
// true one. So the win must stay within reach of each pair of a node and a state.
bool EveryMemberCanWin(AndOrGraph& graph, std::span<const StateId> roots) {
  Budget& budget = graph.budget();
  Beliefs& beliefs = *graph.beliefs();
  StateTable pairs(2, budget);
  Array<uint64_t> steps(budget);  // Each the pair that it leads to, then the pair that it leaves.
  Array<StateId> winners(budget);
  for (const StateId root : roots) {
    for (const Word member : beliefs.MemberIds(graph.state(root))) {
      pairs.Insert(std::array<Word, 2>{root, member});
    }
  }
  for (StateId pair = 0; pair < pairs.size(); ++pair) {
    const auto id = static_cast<StateId>(pairs[pair][0]);
    if (graph[id].won) {
      winners.push_back(pair);
      continue;
    }
    const AndOrGraph::Action& action = graph.ActionsOf(id)[graph[id].best];
    for (const auto& [member, observation, rings] : beliefs.Outcomes(pairs[pair][1], action.move)) {
      budget.Tick();
      if (rings) {
        winners.push_back(pair);
        continue;
      }
      const auto arc =
          std::ranges::find(graph.ArcsOf(action), observation, &AndOrGraph::Arc::observation);
      const uint64_t next = pairs.Insert(std::array<Word, 2>{arc->to, member}).id;
      steps.push_back(next << 32 | pair);
    }
  }

  std::ranges::sort(steps);
  Array<bool> can_win(budget, pairs.size());
  while (!winners.empty()) {
    budget.Tick();
    const uint64_t pair = winners.back();
    winners.pop_back();
    if (std::exchange(can_win[pair], true)) continue;
    for (const uint64_t* step = std::ranges::lower_bound(steps, pair << 32);
         step != steps.end() && *step >> 32 == pair; ++step) {
      winners.push_back(static_cast<StateId>(*step));
    }
  }
  return std::ranges::find(can_win, false) == can_win.end();
}

}  // namespace

bool FindCyclicPolicy(AndOrGraph& graph, std::span<const StateId> roots) {
  for (StateId id = 0; id < graph.size(); ++id) {
    if (graph[id].expandable) graph.Expand(id);
  }
  const AndOrUses uses(graph);
  Array<bool> risky(graph.budget(), graph.actions().size());
  bool narrowed = true;
  while (narrowed) {
    narrowed = NarrowToSafeActions(graph, uses, risky);
    if (std::ranges::any_of(roots, [&](StateId id) { return graph[id].value == kNeverWins; })) {
      return false;
    }
  }
  return graph.beliefs() == nullptr || EveryMemberCanWin(graph, roots);
}

}  // namespace puzzled::search
