// What one pass of a game-tree search has learnt of each position.
#pragma once

#include <cstdint>
#include <limits>

#include "search/containers/state_table.h"
#include "search/games/score.h"

namespace puzzled::search::games {

inline constexpr uint32_t kNoMove = std::numeric_limits<uint32_t>::max();

// The key is a position and the depth that is left, and nothing in an entry depends on the path to
// it. So the table saves work and never changes a value.
class TranspositionTable {
 public:
  struct Entry {
    Evaluation known;
    uint32_t best_move;
  };

  TranspositionTable(size_t words, Budget& budget) : keys_(words + 1, budget), entries_(budget) {}

  size_t size() const { return entries_.size(); }
  Entry& operator[](StateId id) { return entries_[id]; }

  StateId FindOrAdd(States state, uint64_t moves_left, int player) {
    const auto [id, is_new] = keys_.Insert(Key(state, moves_left));
    if (is_new) entries_.push_back({Evaluation::Certain(Bounds::Open(player)), kNoMove});
    return id;
  }
  uint32_t BestMove(States state, uint64_t moves_left) {
    const StateId id = keys_.Find(Key(state, moves_left));
    return id == kNoState ? kNoMove : entries_[id].best_move;
  }

 private:
  States Key(States state, uint64_t moves_left) {
    key_.assign(state.begin(), state.end());
    key_.push_back(moves_left);
    return key_;
  }

  StateTable keys_;
  Array<Entry> entries_;
  State key_;
};

}  // namespace puzzled::search::games
