// Turns a branch on which a plan fails into one real run: a start, and the world's picks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "grading/findings.h"
#include "search/uncertainty/belief_model.h"

namespace puzzled::grading {

// From `states[i]`, `moves[i]` may lead to `states[i + 1]`.
struct FailedBranch {
  States states;
  std::span<const uint32_t> moves;
  std::span<const uint32_t> observations;  // One for each move, in a blind puzzle.
  std::optional<uint32_t> illegal_move;    // Set if the fault is an illegal last move.
};

// The trail's states are the world's. It ends in a state that shows the fault, where one does.
Trail TraceDefeat(Model& world, const FailedBranch& branch);
Trail TraceBlindDefeat(search::BeliefModel& beliefs, const FailedBranch& branch, Budget& budget);

}  // namespace puzzled::grading
