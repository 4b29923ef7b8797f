// Searches that keep one path and no frontier. They prove nothing when they fail.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

// Steps to the successor of the lowest estimate while that is an improvement. A solution must begin
// at the start, so a restart is a random walk from there, longer each time.
Outcome HillClimbing(Search& search);

// Tries a random successor, and accepts a rise d in the estimate with the probability exp(-d / T).
Outcome Annealing(Search& search);

std::string_view LocalSearchLacks(Search& search);

}  // namespace puzzled::search
