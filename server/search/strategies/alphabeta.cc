// Alpha-beta: minimax that leaves a position as soon as a player has something better elsewhere.
#include <algorithm>

#include "search/games/game_tree.h"
#include "search/games/games.h"
#include "search/games/passes.h"

namespace puzzled::search {

Outcome AlphaBeta(Search& search) {
  return games::SolveInPasses(search, [](games::GameTree& tree) {
    while (!tree.done()) {
      // Along this line, player 0 is sure of alpha and player 1 of beta.
      auto& [player, so_far, window] = tree.position();
      if (player == 0) {
        window.alpha = std::max(window.alpha, so_far.value.low);
      } else {
        window.beta = std::min(window.beta, so_far.value.high);
      }

      if (!tree.HasUntriedMove()) {
        tree.BackUp();
      } else if (window.alpha >= window.beta) {
        tree.CutOff();
      } else {
        tree.Descend(window);
      }
    }
  });
}

}  // namespace puzzled::search
