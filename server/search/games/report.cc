#include "search/games/report.h"

#include <cassert>

namespace puzzled::search::games {

void BeginGame(Search& search) {
  search.result.game = GameResult{.player = search.model.Turn(search.model.Starts())};
}

Outcome Proved(Search& search) {
  search.result.optimal = true;
  search.result.solution_count = "1";
  return Outcome::kSolved;
}

double TracedValue(Score score, bool among_estimates) {
  if (!IsWin(score)) return ToEstimate(score);
  return (score > 0 ? 1 : -1) * (among_estimates ? 1e6 : 1);
}

void Line::Play(uint32_t move) {
  search_.budget.Tick();
  search_.model.Expand(position(), {}, next_);
  size_t i = 0;
  while (i < next_.size() && next_.move(i) != move) ++i;
  assert(i < next_.size());
  states_.append(next_.state(i));
  moves_.push_back(move);
}

void Line::Report() const {
  search_.observer.BeginPath(StateAt(0), static_cast<double>(size()));
  for (size_t i = 0; i < size(); ++i) {
    search_.observer.OnStep(
        {.from = StateAt(i), .move = moves_[i], .to = StateAt(i + 1), .cost = 1});
  }
  search_.observer.EndPath();
}

}  // namespace puzzled::search::games
