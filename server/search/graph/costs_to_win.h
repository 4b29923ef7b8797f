// The least cost of winning from every state of a graph at once.
#pragma once

#include "model/heuristic.h"
#include "search/graph/reachable_graph.h"

namespace puzzled::search {

inline constexpr double kNoWin = kInfinity;

// Where an action has several outcomes, the dearest counts. With `frontier_cost` at `kNoWin` the
// results are upper bounds on the true costs, and with it at 0 they are lower bounds.
Array<double> CostsToWin(const StateGraph& graph, const IncomingEdges& incoming,
                         double frontier_cost);

enum class StepCost : uint8_t { kCounted, kLeftOut };

// What the action with these edges costs at worst, given what remains to pay from each state.
double WorstOutcome(const StateGraph& graph, const Array<double>& remaining, EdgeId begin,
                    EdgeId end, StepCost step_cost = StepCost::kCounted);

// What remains to pay from the dearest of the roots.
double WorstRoot(const ReachableGraph& graph, const Array<double>& remaining);

}  // namespace puzzled::search
