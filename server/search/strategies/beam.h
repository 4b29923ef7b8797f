// Beam search: breadth-first, but of each layer only the few nodes of the lowest g + h go on.
#pragma once

#include <string_view>

#include "search/search.h"

namespace puzzled::search {

Outcome Beam(Search& search);

std::string_view BeamLacks(Search& search);

}  // namespace puzzled::search
