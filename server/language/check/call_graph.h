// What the calls between helpers imply.
#pragma once

#include <vector>

#include "language/program.h"

namespace puzzled::language {

// Adds to each declaration's effects those of the helpers that it reaches, and marks the helpers
// that are `recursive`. Returns all the helpers, each that is not recursive after those it calls.
std::vector<int> FollowCalls(Program& program);

}  // namespace puzzled::language
