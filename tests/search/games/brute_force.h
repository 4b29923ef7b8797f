// Random games, and their values by the plainest means.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "search/random.h"
#include "support/graph_model.h"

namespace puzzled::test {

// A win for player 0 in n moves is worth `kWon - n`, and one for player 1 `n - kWon`.
inline constexpr double kWon = 1000;

// Turns are dealt at random, so a player often moves again. Some positions have no move.
inline Graph RandomGame(uint64_t seed, bool cycles) {
  search::Random random(seed);
  Graph game{.kind = Kind::kGame, .words = 1 + seed % 2};
  const size_t size = 2 + random.Below(13);
  for (size_t i = 0; i < size; ++i) {
    Graph::Vertex& vertex = game["v" + std::to_string(i)];
    vertex.turn = static_cast<int>(random.Below(2));
    vertex.estimate = static_cast<double>(random.Below(7)) / 2 - 1.5;
    if (random.Below(2 * size) < i + seed % 2) {
      const Status endings[] = {Status::kPlayer0Wins, Status::kPlayer1Wins, Status::kDraw};
      vertex.status = endings[random.Below(3)];
    }
  }
  for (size_t i = 0; i + 1 < size; ++i) {
    for (size_t edges = random.Below(12) == 0 ? 0 : 1 + random.Below(4); edges > 0; --edges) {
      const size_t ahead = i + 1 + random.Below(std::min<size_t>(size - i - 1, 5));
      game.AddEdge(i, cycles && random.Below(3) == 0 ? random.Below(size) : ahead);
    }
  }
  return game;
}

inline double OneMoveEarlier(double value) {
  return value > kWon / 2 ? value - 1 : value < -kWon / 2 ? value + 1 : value;
}

// Each position's minimax value, looking `depth` moves ahead.
inline std::vector<double> ValuesAtDepth(const Graph& game, size_t depth, bool estimates) {
  std::vector<double> values;
  for (size_t round = 0; round <= depth; ++round) {
    std::vector<double> next;
    for (const Graph::Vertex& vertex : game.vertices) {
      const double sign = vertex.turn == 0 ? 1 : -1;
      double value = -sign * kWon;
      if (vertex.status != Status::kOpen) {
        value = vertex.status == Status::kDraw          ? 0
                : vertex.status == Status::kPlayer0Wins ? kWon
                                                        : -kWon;
      } else if (round == 0 && !vertex.edges.empty()) {
        value = estimates ? vertex.estimate : 0;
      } else {
        for (const Graph::Edge& edge : vertex.edges) {
          value = sign * std::max(sign * value, sign * OneMoveEarlier(values[edge.to]));
        }
      }
      next.push_back(value);
    }
    values = next;
  }
  return values;
}

// No forced win is longer than the number of positions.
inline std::vector<double> TrueValues(const Graph& game) {
  return ValuesAtDepth(game, game.vertices.size() + 1, false);
}

// The moves from `vertex` that are worth `value`, given what its successors are worth.
inline std::vector<uint32_t> MovesWorth(const Graph::Vertex& vertex, double value,
                                        const std::vector<double>& values) {
  std::vector<uint32_t> moves;
  for (const Graph::Edge& edge : vertex.edges) {
    if (vertex.status == Status::kOpen && OneMoveEarlier(values[edge.to]) == value) {
      moves.push_back(edge.move);
    }
  }
  return moves;
}

}  // namespace puzzled::test
