#include "search/games/score.h"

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

bool CannotMove(Model& model, States state, Successors& scratch) {
  model.Expand(state, {}, scratch);
  return scratch.size() == 0;
}

std::string DescribeScore(Score score) {
  if (!IsWin(score)) return "a draw";
  const std::string player = score > 0 ? "player 0" : "player 1";
  if (MovesToWin(score) == 0) return player + " has won";
  return player + " wins in " + std::to_string(MovesToWin(score));
}

}  // namespace puzzled::search::games
