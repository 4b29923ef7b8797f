#include "search/games/passes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "search/games/report.h"
#include "search/games/retrograde.h"

namespace puzzled::search::games {
namespace {

// Passes that no longer grow fast save nothing, and in a long game there would be very many.
class Growth {
 public:
  void NotePass(uint64_t expanded) { totals_ = {totals_[1], totals_[2], totals_[3], expanded}; }
  // Alpha-beta grows unevenly from odd depths to even ones, so this looks two passes back.
  bool Stalled() const { return 2 * (totals_[3] - totals_[2]) < 3 * (totals_[1] - totals_[0]); }

 private:
  std::array<uint64_t, 4> totals_{};
};

constexpr uint64_t kPassesAlwaysMade = 8;

// In a game that repeats, passes may keep growing though they only go round a few positions. Each
// time that their work has doubled, this spends an eighth as much on listing all the positions.
class SizeProbe {
 public:
  bool FindsTheGameSmall(Search& search) {
    const uint64_t work = search.progress.generated / 8;
    if (work < least_work_) return false;
    least_work_ = 2 * work;
    ReachableGraph graph(search.model, search.model.Starts(), search.budget, {});
    graph.Grow(work);
    return graph.complete();
  }

 private:
  uint64_t least_work_ = 512;  // A search that a person can follow is left alone.
};

// Scoring a repeated position as a draw would make a value depend on the way to it, and a table
// of such values is wrong. The graph of positions has no such trouble.
Outcome SolveRepeatingGame(Search& search) {
  search.result.message =
      "Positions repeat, so the game's tree has no end; retrograde analysis took over.";
  search.progress.bound.reset();
  PositionGraph positions(search);
  const Outcome outcome = positions.graph().GrowUntil([&] { return positions.ProveStart(); });
  return outcome == Outcome::kSolved ? Proved(search) : outcome;
}

GameResult ResultOfPass(const GameTree& tree, int player, uint64_t depth) {
  std::vector<RatedMove> proved;
  for (const auto& [move, evaluation] : tree.root_moves()) {
    proved.push_back({move, evaluation.proved});
  }
  if (proved.empty() && tree.root().proved.exact()) {
    return ProvedResult(player, tree.root().proved.low);
  }
  if (const auto result = ProvedResult(player, proved); result && !proved.empty()) return *result;

  const Score best = tree.root().value.SureOf(player);
  GameResult result{.player = player, .estimate = ToEstimate(best), .depth = depth};
  for (const auto& [move, evaluation] : tree.root_moves()) {
    if (evaluation.value.SureOf(player) == best) result.best.push_back(move);
  }
  return result;
}

}  // namespace

Outcome SolveInPasses(Search& search, GameTree::ValueFunction value) {
  BeginGame(search);
  GameResult& game = *search.result.game;
  const uint64_t limit = search.budget.limits().depth;
  if (limit == kUnlimited && !search.options.deepen && search.options.move_ordering != true) {
    search.heuristic = nullptr;  // Only a depth limit and move ordering use estimates.
  }
  GameTree tree(search);
  Growth growth;
  SizeProbe probe;
  for (uint64_t depth = search.options.deepen ? std::min<uint64_t>(1, limit) : limit;;) {
    tree.SearchPass(depth, value);
    if (depth == kUnlimited && tree.repeated()) return SolveRepeatingGame(search);

    game = ResultOfPass(tree, game.player, depth);
    if (game.proved || depth == limit) break;
    if (limit == kUnlimited && tree.repeated() && probe.FindsTheGameSmall(search))
      return SolveRepeatingGame(search);
    growth.NotePass(search.budget.expanded());
    const bool stalled = depth >= kPassesAlwaysMade && growth.Stalled();
    depth = stalled ? limit : depth + 1;
  }

  Line line(search);
  tree.FollowBestMoves(line);
  line.Report();
  if (game.proved) return Proved(search);
  search.result.message = "The value is an estimate from " + std::to_string(limit) +
                          (limit == 1 ? " move" : " moves") + " ahead, and is not proved.";
  return Outcome::kDepthLimit;
}

}  // namespace puzzled::search::games
