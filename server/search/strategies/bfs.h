// Breadth-first and depth-first search: one loop, in which only the end of the deque differs.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

Outcome BreadthFirst(Search& search);
Outcome DepthFirst(Search& search);

std::string_view BreadthFirstLacks(Search& search);
std::string_view DepthFirstLacks(Search& search);

}  // namespace puzzled::search
