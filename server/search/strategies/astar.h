// Best-first search: always expand the node of the lowest f. The strategies differ only in f.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

Outcome UniformCost(Search& search);  // f = g
Outcome Greedy(Search& search);       // f = h
Outcome AStar(Search& search);        // f = g + weight * h

std::string_view UniformCostLacks(Search& search);
std::string_view GreedyLacks(Search& search);
std::string_view AStarLacks(Search& search);

}  // namespace puzzled::search
