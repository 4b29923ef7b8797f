// Marks a blind plan, a policy or a branching plan.
#pragma once

#include <string_view>

#include "grading/verify.h"

namespace puzzled::grading {

// The replay for `Verify`, where the puzzle is blind or has `choose` or `any`. It leaves the
// message, and whether the plan is a cheapest one, to its caller.
Verdict VerifyUncertain(Model& world, std::string_view plan, Budget& budget);

}  // namespace puzzled::grading
