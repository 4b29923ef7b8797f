// Minimax: a position is worth the best, for the player to move, of what its moves are worth.
#include "search/games/game_tree.h"
#include "search/games/games.h"
#include "search/games/passes.h"

namespace puzzled::search {

Outcome Minimax(Search& search) {
  return games::SolveInPasses(search, [](games::GameTree& tree) {
    while (!tree.done()) {
      if (tree.HasUntriedMove()) {
        tree.Descend();
      } else {
        tree.BackUp();  // Player 0 takes the greatest value, and player 1 the least.
      }
    }
  });
}

}  // namespace puzzled::search
