// Dijkstra's algorithm, run backwards from the nodes whose values are known. In Knuth's
// generalisation to AND nodes, an action is relaxed once the last of its outcomes is settled.
#pragma once

#include <algorithm>
#include <functional>

#include "model/heuristic.h"
#include "search/graph/reachable_graph.h"

namespace puzzled::search {

// A cost that a node can have by taking `action`.
struct TentativeCost {
  double cost;
  StateId id;
  EdgeId action = kNoEdge;

  bool operator>(const TentativeCost& other) const {
    if (cost != other.cost) return cost > other.cost;
    return (uint64_t{action} << 32 | id) > (uint64_t{other.action} << 32 | other.id);
  }
};

class CostHeap {
 public:
  explicit CostHeap(Budget& budget) : heap_(budget) {}

  bool empty() const { return heap_.empty(); }
  void Push(TentativeCost entry) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  }
  TentativeCost Pop() {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const TentativeCost cheapest = heap_.back();
    heap_.pop_back();
    return cheapest;
  }

 private:
  Array<TentativeCost> heap_;
};

enum class RelaxAfter : uint8_t { kLastOutcome, kEachOutcome };

// Empties `queue`, which gives out entries with an `id`, best first. `settle(entry)` makes the
// entry's value final, or returns false if the node has one already. `relax(entry, i)` is then
// called for the incoming edges `i` that `when` selects, and may push their sources.
template <typename Queue, typename Settle, typename Relax>
void BackwardDijkstra(const StateGraph& graph, const IncomingEdges& incoming, RelaxAfter when,
                      Queue& queue, Settle settle, Relax relax) {
  const bool waits = when == RelaxAfter::kLastOutcome && graph.branching();
  Array<uint32_t> unsettled(graph.budget(), waits ? graph.edges() : 0);  // 0 until first needed.
  while (!queue.empty()) {
    graph.budget().Tick(2);
    const auto entry = queue.Pop();
    if (!settle(entry)) continue;
    const size_t end = incoming.end(entry.id);
    for (size_t i = incoming.begin(entry.id); i < end; ++i) {
      if (waits) {
        uint32_t& outcomes = unsettled[incoming.action(i)];
        if (outcomes == 0) outcomes = graph.Outcomes(incoming.source(i), incoming.action(i)).size();
        if (--outcomes > 0) continue;
      }
      relax(entry, i);
    }
    graph.budget().Tick(end - incoming.begin(entry.id));
  }
}

inline constexpr double kNoWin = kInfinity;

// The least cost of winning from every state. Where an action has several outcomes, the dearest
// counts. With `frontier_cost` at `kNoWin` the results are upper bounds on the true costs, and with
// it at 0 they are lower bounds.
Array<double> CostsToWin(const StateGraph& graph, const IncomingEdges& incoming,
                         double frontier_cost);

enum class StepCost : uint8_t { kCounted, kLeftOut };

// What the action with these edges costs at worst, given what remains to pay from each state.
double WorstOutcome(const StateGraph& graph, const Array<double>& remaining, EdgeId begin,
                    EdgeId end, StepCost step_cost = StepCost::kCounted);

// What remains to pay from the dearest of the roots.
double WorstRoot(const ReachableGraph& graph, const Array<double>& remaining);

}  // namespace puzzled::search
