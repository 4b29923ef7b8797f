// Tests a puzzle's claims against a graph of its states.
//
// The graph must keep its parents. Where it is not complete, a "no" is still proved and all else is
// unknown. States are numbered breadth first, so the first counterexample is nearest the start.
#pragma once

#include "grading/audit.h"
#include "model/memory.h"

namespace puzzled::grading {

// `remaining` is what a win costs from each state, by the edges in the graph.
HeuristicAudit CheckHeuristic(const ReachableGraph& graph, int heuristic,
                              const Array<double>& remaining);

Finding CheckReversible(const ReachableGraph& graph, const search::IncomingEdges& incoming);

}  // namespace puzzled::grading
