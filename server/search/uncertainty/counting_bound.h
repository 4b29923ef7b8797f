// A lower bound on the cost of winning blind, from how many states are still possible.
//
// An action with three observations leaves at least a third of the states in its worst branch, so
// 24 states that must be told apart need three such actions. The bound allows for actions that
// merge states or ring their bells, and for sets of several states that win together.
#pragma once

#include <cstddef>

#include "search/uncertainty/transitions.h"

namespace puzzled::search {

class CountingBound {
 public:
  // The bound is 0 unless every part of a winning set wins too, and the states that can arise are
  // few enough to expand them all.
  CountingBound(Transitions& transitions, Budget& budget);

  // No plan wins from a set of `count` states for less.
  double Cost(size_t count) const;

 private:
  void MeasureMove(Transitions& transitions, uint32_t move, Budget& budget);

  // A set that one more step wins from has at most `rings_ + shrinkage_ * n` states, where n is
  // the most without that step; at first n is `largest_win_`.
  double largest_win_ = 0;
  double rings_ = 0;
  double shrinkage_ = 0;
  double step_cost_ = 0;
};

}  // namespace puzzled::search
