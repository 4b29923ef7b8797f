#include "search/games/report.h"

#include <cassert>

namespace puzzled::search::games {

GameValue ValueFor(int player, Score score) {
  if (score == kDrawn) return GameValue::kDraw;
  return For(player, score) > 0 ? GameValue::kWin : GameValue::kLoss;
}

GameResult ProvedResult(int player, Score score) {
  GameResult result{.player = player, .value = ValueFor(player, score), .proved = true};
  if (IsWin(score)) result.moves = MovesToWin(score);
  return result;
}

std::optional<GameResult> ProvedResult(int player, std::span<const RatedMove> moves) {
  Bounds position = Evaluation::Lost(player).value;
  for (const RatedMove& move : moves) {
    position = player == kMax ? Max(position, move.bounds) : Min(position, move.bounds);
  }
  if (!position.exact()) return std::nullopt;

  GameResult result = ProvedResult(player, position.low);
  for (const RatedMove& move : moves) {
    if (move.bounds.HopeOf(player) < position.SureOf(player)) continue;
    if (!move.bounds.exact()) return std::nullopt;
    result.best.push_back(move.move);
  }
  return result;
}

std::string DescribeScore(Score score) {
  if (!IsWin(score)) return "a draw";
  const std::string player = score > 0 ? "player 0" : "player 1";
  if (MovesToWin(score) == 0) return player + " has won";
  return player + " wins in " + std::to_string(MovesToWin(score));
}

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
