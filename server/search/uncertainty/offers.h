// The queue of the passes that work back from the wins, cheapest first, as Dijkstra's does.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <functional>

#include "model/memory.h"
#include "search/containers/state_table.h"

namespace puzzled::search {

// A value that a node could have by taking one action of the graph.
struct Offer {
  static constexpr size_t kNoAction = SIZE_MAX;

  double value;
  size_t action;
  StateId id;

  auto operator<=>(const Offer&) const = default;
};

class Offers {
 public:
  explicit Offers(Budget& budget) : budget_(&budget), heap_(budget) {}

  bool empty() const { return heap_.empty(); }
  void Push(Offer offer) {
    budget_->Tick();
    heap_.push_back(offer);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
  }
  Offer Pop() {
    budget_->Tick(4);
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const Offer least = heap_.back();
    heap_.pop_back();
    return least;
  }

 private:
  Budget* budget_;
  Array<Offer> heap_;
};

}  // namespace puzzled::search
