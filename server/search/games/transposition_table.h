// What one pass of a game-tree search has learnt of each position.
#pragma once

#include <cstdint>
#include <limits>

#include "model/memory.h"
#include "search/containers/state_table.h"
#include "search/games/score.h"

namespace puzzled::search::games {

inline constexpr uint32_t kNoMove = std::numeric_limits<uint32_t>::max();

struct Evaluation {
  Bounds value;   // The minimax value with estimates at the depth limit.
  Bounds proved;  // The true value, whatever lies past that limit.

  static Evaluation Certain(Bounds bounds) { return {bounds, bounds}; }

  Evaluation OneMoveBefore() const { return {value.OneMoveBefore(), proved.OneMoveBefore()}; }
  // Whether `player` is sure of more by this than by `other`.
  bool Beats(int player, const Evaluation& other) const {
    if (value.SureOf(player) == other.value.SureOf(player)) {
      return proved.SureOf(player) > other.proved.SureOf(player);
    }
    return value.SureOf(player) > other.value.SureOf(player);
  }
  void Narrow(const Evaluation& other) {
    value.Narrow(other.value);
    proved.Narrow(other.proved);
  }
  void Offer(int player, const Evaluation& other) {
    value.Offer(player, other.value);
    proved.Offer(player, other.proved);
  }
};

// An entry is for a position *with so many moves left to look*, and nothing in it depends on the
// way there. So the table saves work and never changes a value.
class TranspositionTable {
 public:
  struct Entry {
    Evaluation known;
    uint32_t best_move;
  };

  TranspositionTable(size_t words, Budget& budget)
      : keys_(words + 1, budget), entries_(budget), key_(budget) {}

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
    key_.clear();
    key_.append(state);
    key_.push_back(moves_left);
    return {key_.data(), key_.size()};
  }

  StateTable keys_;
  Array<Entry> entries_;
  Array<Word> key_;
};

}  // namespace puzzled::search::games
