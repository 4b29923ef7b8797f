// The least cost of winning from every state of a graph at once.
#pragma once

#include <limits>

#include "model/memory.h"
#include "search/graph/reachable_graph.h"

namespace puzzled::search {

inline constexpr double kNoWin = std::numeric_limits<double>::infinity();

// Where an action has several outcomes, the dearest counts. With the rim at `kNoWin` the results
// are upper bounds on the true costs, and with the rim at 0 lower bounds.
Array<double> CostsToWin(const ReachableGraph& graph, const IncomingEdges& incoming, double rim);

enum class StepCost : uint8_t { kCounted, kLeftOut };

// What the action with these edges costs at worst, given what remains from each state.
double WorstOutcome(const ReachableGraph& graph, const Array<double>& remaining, EdgeId begin,
                    EdgeId end, StepCost step_cost = StepCost::kCounted);

// The dearest of the roots.
double WorstRoot(const ReachableGraph& graph, const Array<double>& remaining);

}  // namespace puzzled::search
