// What the graders' tools have in common: answers that may be unknown, and paths that show why.
//
// `Verify`, `Audit` and `ListMoves` trust no heuristic and no `reversible`. A node, time or memory
// limit never makes them throw once they have something to say: what was not proved is `kUnknown`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/state.h"

namespace puzzled::grading {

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
