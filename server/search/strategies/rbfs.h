// Recursive best-first search (Korf, 1993): follow the best child for as long as it beats every
// alternative above it; then forget its subtree, and remember only the best f that was in it.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

Outcome RecursiveBestFirst(Search& search);

std::string_view RecursiveBestFirstLacks(Search& search);

}  // namespace puzzled::search
