#include "model/successors.h"

#include <algorithm>

namespace puzzled {

void Successors::Add(States state, uint32_t move, double cost, uint32_t observation) {
  if (size_ == columns_.capacity) Reserve(size_ + size_ / 2 + 8);
  std::ranges::copy(state, columns_.states + size_ * words_);
  columns_.moves[size_] = move;
  columns_.costs[size_] = cost;
  columns_.observations[size_] = observation;
  ++size_;
}

void Successors::Reserve(size_t capacity) {
  if (capacity <= columns_.capacity) return;
  const auto grow = [](auto& array, size_t size) {
    array.resize(size);
    return array.data();
  };
  columns_.states = grow(states_, capacity * words_);
  columns_.moves = grow(moves_, capacity);
  columns_.costs = grow(costs_, capacity);
  columns_.observations = grow(observations_, capacity);
  columns_.statuses = grow(statuses_, capacity);
  columns_.estimates = grow(estimates_, capacity);
  columns_.capacity = capacity;
}

}  // namespace puzzled
