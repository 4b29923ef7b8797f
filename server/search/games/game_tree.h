// A depth-first walk of a game's tree, with the recursion kept on a stack of its own.
//
// A strategy steers it: `Descend` into the next move, `CutOff` the moves that are left, `BackUp` a
// finished position's value. The tree does the rest: it scores leaves, orders moves, keeps the
// transposition table and the principal line, and writes the trace.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "model/memory.h"
#include "search/containers/current_path.h"
#include "search/games/report.h"
#include "search/games/score.h"
#include "search/games/transposition_table.h"
#include "search/loops/expander.h"
#include "search/search.h"

namespace puzzled::search::games {

// Only scores strictly between these can change what is played above.
struct Window {
  Score alpha = -kBeyondScores;
  Score beta = kBeyondScores;
};

class GameTree {
 public:
  struct Position {
    int player;         // To move. Not always the other one: `again` lets a player go on.
    Evaluation so_far;  // The best of the moves tried.
    Window window;
  };
  struct RootMove {
    uint32_t move;
    Evaluation evaluation;
  };

  explicit GameTree(Search& search);

  // Begins a pass that looks `depth` moves ahead, or to the end of the game with `kUnlimited`.
  void BeginPass(uint64_t depth);
  // After a pass, begins to find out which root moves that were cut short are worth `score` too.
  // False if there are none.
  bool BeginTieCheck(Score score);

  bool done() const { return path_.empty(); }
  Position& position() { return path_.back().position; }
  bool HasUntriedMove() const { return path_.back().next < path_.back().end; }
  void Descend(Window window = {});
  void CutOff();
  void BackUp();

  // Whether a line came back to a position on it. That ends a pass with no depth limit, unfinished.
  bool repeated() const { return repeated_; }
  // The rest is for a finished pass.
  const Evaluation& root() const { return root_; }
  std::span<const RootMove> root_moves() const { return {root_moves_.data(), root_moves_.size()}; }
  void FollowBestMoves(Line& line);

 private:
  struct Waiting {
    uint64_t id;
    size_t slot;  // Of its state.
    double estimate;
    uint32_t move;
    Status status;
  };
  struct Frame {
    Position position;
    Window entered;
    size_t child;  // Which it is itself.
    size_t first;  // Its own children, and the next to try.
    size_t next;
    size_t end;
    StateId entry;
    uint32_t best_move;
    uint32_t line;  // Its best line, as a link. Kept only without a table.
  };
  struct LineLink {
    uint32_t move;
    uint32_t next;  // Link 0 ends a line.
  };

  States StateOf(size_t child) const {
    return {states_.data() + children_[child].slot * words_, words_};
  }
  uint64_t MovesLeft(uint64_t depth) const {
    return limit_ == kUnlimited ? limit_ : limit_ - depth;
  }

  RootMove& AtRoot(uint32_t move);
  void EnterRoot(Window window);
  void Enter(size_t child, Window window);
  void EnterAtLimit(size_t child, int player);
  void Expand(size_t child, int player, Window window, StateId entry);
  void OrderChildren(const Frame& frame);
  void Return(size_t child, const Evaluation& evaluation, uint32_t line = 0);
  void ReturnLeaf(size_t child, Score score);

  uint32_t Prepend(uint32_t move, uint32_t line);
  void Free(uint32_t line);

  // `child` is one of the top frame's children, or the root.
  Node Describe(size_t child, Window window = {}) const;
  void Trace(NodeEvent event, size_t child, Window window = {}, std::optional<Score> score = {},
             std::string_view why = {});
  void TraceValue(size_t child, Bounds value, Window window);
  double Shown(Score score) const;
  void TraceIteration(std::string_view why);

  Search& search_;
  Model& model_;
  size_t words_;
  bool ordering_;
  uint64_t limit_ = 0;
  uint64_t previous_limit_ = 0;
  std::unique_ptr<TranspositionTable> table_;
  std::unique_ptr<TranspositionTable> previous_table_;

  Array<Frame> path_;
  Array<Waiting> children_;
  Array<Word> states_;
  Expander expander_;
  Successors scratch_;
  CurrentPath on_path_;
  Array<LineLink> links_;
  uint32_t free_links_ = 0;

  bool repeated_ = false;
  std::optional<Score> tie_;  // During a tie check.
  Evaluation root_;
  uint32_t root_move_ = kNoMove;
  uint32_t root_line_ = 0;
  Array<RootMove> root_moves_;  // In action order.
};

}  // namespace puzzled::search::games
