// The bookkeeping of hill climbing and annealing: a walk from the start, with no frontier. When the
// walk comes back to a state, the loop is cut out of its path. A walk that fails proves nothing.
#pragma once

#include <optional>
#include <string_view>

#include "search/loops/path_search.h"
#include "search/random.h"

namespace puzzled::search {

// For `Strategy::unmet_requirement`.
std::string_view UnmetForLocalSearch(Search& search);

class LocalSearch : PathSearch {
 public:
  explicit LocalSearch(Search& search);

  // Goes to the start. False if the start loses.
  bool Restart();

  // Expands the current node, and returns how many neighbours it has: children that do not lose and
  // are no dead ends. A goal is reported instead, and has none; nor has a node at the depth limit.
  size_t ExpandCurrent();

  // How much a step to this neighbour would raise the estimate. Winning is better than any fall.
  double Rise(size_t neighbour) const;

  // The neighbour of the lowest estimate, by lot among equals.
  size_t BestNeighbour(Random& random) const;

  // Steps to one neighbour and lets the others go, or lets all go and ends the walk.
  void MoveTo(std::optional<size_t> neighbour);

  bool solved() const { return done(); }
  Outcome Finish();

 private:
  void StepTo(const Child& child);

  Array<Child> neighbours_;
};

}  // namespace puzzled::search
