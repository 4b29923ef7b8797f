// Uniform-cost search from the start and from the goal, until no cheaper meeting is possible.
//
// A state's successors stand in for its predecessors, as `reversible` promises they may. Every step
// of a solution is checked forwards, and "no solution" is proved forwards alone, so a false promise
// can cost only optimality. Once the promise is seen to be false, the search starts again as ucs.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

Outcome Bidirectional(Search& search);

std::string_view BidirectionalLacks(Search& search);

}  // namespace puzzled::search
