// Depth-first search within a bound: once, or again and again as the bound rises.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

Outcome DepthLimited(Search& search);
Outcome IterativeDeepening(Search& search);  // Bounds the depth.
Outcome IdaStar(Search& search);             // Bounds g + h.

// One pass of IDA*, which finds every solution within the bound.
Outcome SolutionsWithin(Search& search, double bound);

std::string_view DepthLimitedLacks(Search& search);
std::string_view IterativeDeepeningLacks(Search& search);
std::string_view IdaStarLacks(Search& search);

}  // namespace puzzled::search
