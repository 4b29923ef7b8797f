// Dijkstra's algorithm, run backwards from the wins. As Knuth generalised it, an action with
// several outcomes is considered once the last of them is settled.
#include "search/graph/costs_to_win.h"

#include <algorithm>

namespace puzzled::search {
namespace {

struct QueuedCost {
  double cost;
  StateId id;
  bool operator<(const QueuedCost& other) const { return cost > other.cost; }
};

// Counts down the outcomes of each action that are still to be settled.
class OpenOutcomes {
 public:
  explicit OpenOutcomes(const ReachableGraph& graph)
      : first_(graph.budget(), graph.branching() ? graph.edges() : 0),
        left_(graph.budget(), first_.size()) {
    for (StateId id = 0; graph.branching() && id < graph.frontier_begin(); ++id) {
      for (EdgeId edge = graph.begin(id); edge < graph.end(id); edge += left_[edge]) {
        left_[edge] = graph.EndOfAction(id, edge) - edge;
        std::fill_n(&first_[edge], left_[edge], edge);
        graph.budget().Tick();
      }
    }
  }

  EdgeId FirstOfAction(EdgeId edge) const { return first_.empty() ? edge : first_[edge]; }
  bool SettleIsLast(EdgeId edge) { return first_.empty() || --left_[first_[edge]] == 0; }

 private:
  Array<EdgeId> first_;
  Array<uint32_t> left_;
};

double RemainingFrom(const Array<double>& remaining, StateId id) {
  return id == kNoState ? kNoWin : remaining[id];
}

}  // namespace

Array<double> CostsToWin(const ReachableGraph& graph, const IncomingEdges& incoming, double rim) {
  Budget& budget = graph.budget();
  Array<double> remaining(budget, graph.size());
  Array<QueuedCost> queue(budget);
  const auto improve = [&](StateId id, double cost) {
    budget.Tick();
    if (cost >= remaining[id]) return;
    remaining[id] = cost;
    queue.push_back({cost, id});
    std::push_heap(queue.begin(), queue.end());
  };
  for (StateId id = 0; id < graph.size(); ++id) {
    remaining[id] = kNoWin;
    improve(id, graph.status(id) == Status::kWin ? 0 : id >= graph.frontier_begin() ? rim : kNoWin);
  }

  OpenOutcomes open(graph);
  while (!queue.empty()) {
    std::pop_heap(queue.begin(), queue.end());
    const auto [cost, id] = queue.back();
    queue.pop_back();
    budget.Tick();
    if (cost > remaining[id]) continue;
    for (size_t i = incoming.begin(id); i < incoming.end(id); ++i) {
      if (!open.SettleIsLast(incoming.edge(i))) continue;
      const StateId source = incoming.source(i);
      const EdgeId first = open.FirstOfAction(incoming.edge(i));
      improve(source, WorstOutcome(graph, remaining, first, graph.EndOfAction(source, first)));
    }
  }
  return remaining;
}

double WorstOutcome(const ReachableGraph& graph, const Array<double>& remaining, EdgeId begin,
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
