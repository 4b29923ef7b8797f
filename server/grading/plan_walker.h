// Follows a plan down every branch that the world can take. A sequence of actions is the case with
// one branch.
#pragma once

#include <cstdint>
#include <string_view>

#include "grading/verify.h"
#include "model/memory.h"

namespace puzzled::grading {

// Fills in all of the verdict but its message and whether the plan is optimal. A game's moves are
// appended to `line`. Takes and throws what `Verify` does.
Verdict WalkPlan(Model& world, std::string_view text, Budget& budget, Array<uint32_t>& line);

}  // namespace puzzled::grading
