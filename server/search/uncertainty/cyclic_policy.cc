// "Try until it works": policies that win unless the world makes the same bad picks for ever.
#include <algorithm>
#include <array>

#include "search/uncertainty/and_or_solver.h"

namespace puzzled::search {
namespace {

// Works back from the wins through the actions that are not risky, then marks as risky those that
// may lead to a node that it did not reach. Returns whether it marked any.
bool MarkRiskyActions(AndOrGraph& graph, const IncomingEdges& incoming, Array<bool>& risky) {
  CostHeap heap(graph.budget());
  Array<double> tentative(graph.budget(), graph.size());
  for (StateId id = 0; id < graph.size(); ++id) {
    graph.budget().Tick();
    graph.value(id) = tentative[id] = kNoWin;
    if (graph.status(id) == Status::kWin) heap.Push({0, id});
  }
  const auto settle = [&](TentativeCost next) {
    if (graph.value(next.id) != kNoWin) return false;
    graph.value(next.id) = next.cost;
    graph[next.id].best = next.action;
    return true;
  };
  const auto relax = [&](TentativeCost settled, size_t i) {
    const StateId source = incoming.source(i);
    const double cost = settled.cost + graph.cost(incoming.edge(i));
    if (cost > tentative[source] || risky[incoming.action(i)]) return;
    tentative[source] = cost;
    heap.Push({cost, source, incoming.action(i)});
  };
  BackwardDijkstra(graph, incoming, RelaxAfter::kEachOutcome, heap, settle, relax);

  bool marked = false;
  for (StateId id = 0; id < graph.size(); ++id) {
    for (size_t i = incoming.begin(id); graph.value(id) == kNoWin && i < incoming.end(id); ++i) {
      if (!risky[incoming.action(i)]) risky[incoming.action(i)] = marked = true;
    }
  }
  return marked;
}

// A blind solver may loop on a branch that would end for some possible state but never does for the
// true one. So a win must stay within reach of each pair of a node and one of its members.
bool EveryMemberCanWin(AndOrGraph& graph, std::span<const StateId> roots) {
  StateTable pairs(2, graph.budget());
  StateGraph runs({}, graph.budget());
  const auto pair_of = [&](Word id, Word member) {
    return pairs.Insert(std::array{id, member}).id;
  };
  for (const StateId root : roots) {
    for (const auto member : graph.beliefs()->MemberIds(graph.state(root))) pair_of(root, member);
  }
  for (StateId pair = 0; pair < pairs.size(); ++pair) {
    const StateId id = pairs[pair][0];
    Status status = graph.status(id);
    if (status != Status::kWin) {
      const auto edges = graph.Outcomes(id, graph[id].best);
      for (const auto& next : graph.beliefs()->Outcomes(pairs[pair][1], graph.move(edges[0]))) {
        graph.budget().Tick();
        if (next.rings) {
          status = Status::kWin;
          continue;
        }
        const auto matches = [&](EdgeId edge) {
          return graph.observation(edge) == next.observation;
        };
        runs.AddEdge({pair_of(graph.target(*std::ranges::find_if(edges, matches)), next.member)});
      }
    }
    runs.AddNode(status);
    runs.AssignEdges(pair);
  }
  return std::ranges::count(CostsToWin(runs, IncomingEdges(runs), kNoWin), kNoWin) == 0;
}

}  // namespace

bool FindCyclicPolicy(AndOrGraph& graph, std::span<const StateId> roots) {
  for (StateId id = 0; id < graph.size(); ++id) {
    if (graph[id].expandable) graph.Expand(id);
  }
  const IncomingEdges incoming(graph);
  Array<bool> risky(graph.budget(), graph.edges());
  for (bool marked = true; marked;) {
    marked = MarkRiskyActions(graph, incoming, risky);
    if (std::ranges::any_of(roots, [&](StateId id) { return graph.value(id) == kNoWin; }))
      return false;
  }
  return graph.beliefs() == nullptr || EveryMemberCanWin(graph, roots);
}

}  // namespace puzzled::search
