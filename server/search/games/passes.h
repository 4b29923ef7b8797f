// What minimax and alpha-beta share: how deep each pass looks, and what its end proves.
#pragma once

#include "search/games/game_tree.h"
#include "search/search.h"

namespace puzzled::search::games {

Outcome SolveInPasses(Search& search, GameTree::ValueFunction value);

}  // namespace puzzled::search::games
