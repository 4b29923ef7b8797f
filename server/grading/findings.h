// What `Verify`, `Audit` and `ListMoves` share: answers that may be unknown, and paths that show
// why.
//
// They trust no heuristic and no `reversible`. Once they have a partial result, a node, time or
// memory limit does not make them throw: what was not proved is `kUnknown`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/state.h"
#include "search/graph/reachable_graph.h"
#include "search/search.h"

namespace puzzled::grading {

using search::AnswerKind, search::EdgeId, search::Outcome, search::ReachableGraph, search::StateId;

enum class Answer : uint8_t { kUnknown, kYes, kNo, kNotApplicable };

struct TrailStep {
  std::string action;
  std::string picks;  // What the world chose, if anything.
  State state;        // After the action.
  double cost = 0;    // Of this step alone.
};

// One run from a start.
struct Trail {
  State start;
  std::vector<TrailStep> steps;
  uint64_t omitted = 0;  // Steps between `start` and `steps` that a long trail leaves out.
};

}  // namespace puzzled::grading
