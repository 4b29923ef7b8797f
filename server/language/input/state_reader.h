// Reads some or all of a state, as people type it.
#pragma once

#include <string_view>

#include "language/problem.h"

namespace puzzled::language {

// The cells that `input` gives. `what` is its name in messages. Throws `InputError`.
GoalPattern ReadState(const Instance& instance, const StateInput& input, ValueTable& table,
                      std::string_view what);

}  // namespace puzzled::language
