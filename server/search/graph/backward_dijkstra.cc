#include "search/graph/backward_dijkstra.h"

#include <algorithm>

namespace puzzled::search {
namespace {

double RemainingFrom(const Array<double>& remaining, StateId id) {
  return id == kNoState ? kNoWin : remaining[id];
}

}  // namespace

Array<double> CostsToWin(const StateGraph& graph, const IncomingEdges& incoming,
                         double frontier_cost) {
  Array<double> remaining(graph.budget(), graph.size());
  CostHeap heap(graph.budget());
  const auto improve = [&](StateId id, double cost) {
    if (cost >= remaining[id]) return;
    remaining[id] = cost;
    heap.Push({cost, id});
  };
  for (StateId id = 0; id < graph.size(); ++id) {
    graph.budget().Tick();
    remaining[id] = kNoWin;
    if (graph.status(id) == Status::kWin) improve(id, 0);
    if (id >= graph.frontier_begin()) improve(id, frontier_cost);
  }
  const auto settle = [&](TentativeCost next) { return next.cost == remaining[next.id]; };
  const auto relax = [&](TentativeCost /*settled*/, size_t i) {
    const StateId id = incoming.source(i);
    const EdgeId action = incoming.action(i);
    improve(id, WorstOutcome(graph, remaining, action, graph.EndOfAction(id, action)));
  };
  BackwardDijkstra(graph, incoming, RelaxAfter::kLastOutcome, heap, settle, relax);
  return remaining;
}

double WorstOutcome(const StateGraph& graph, const Array<double>& remaining, EdgeId begin,
                    EdgeId end, StepCost step_cost) {
  double worst = 0;
  for (EdgeId edge = begin; edge < end; ++edge) {
    const double step = step_cost == StepCost::kCounted ? graph.cost(edge) : 0;
    worst = std::max(worst, step + RemainingFrom(remaining, graph.target(edge)));
  }
  return worst;
}

double WorstRoot(const ReachableGraph& graph, const Array<double>& remaining) {
  double worst = 0;
  for (const StateId root : graph.roots()) worst = std::max(worst, RemainingFrom(remaining, root));
  return worst;
}

}  // namespace puzzled::search
