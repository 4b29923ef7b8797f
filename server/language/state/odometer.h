// Walks the states that agree with a pattern.
#pragma once

#include <cstdint>
#include <vector>

#include "language/problem.h"

namespace puzzled::language {

// Makes `pattern` demand the value at `place` of the domain in one cell.
inline void Pin(GoalPattern& pattern, const Variable& variable, size_t cell, uint64_t place) {
  variable.Write(pattern.mask.data(), cell, variable.mask());
  variable.Write(pattern.bits.data(), cell, place);
}

class Odometer {
 public:
  Odometer(const Instance& instance, const GoalPattern& pattern);

  uint64_t count() const { return count_; }  // `kUnlimited` where it would overflow, or has no end.
  const State& state() const { return state_; }
  bool Next();  // The last free cell changes fastest. False after the last state.

 private:
  struct Wheel {
    const Variable* variable;
    size_t cell;
  };

  std::vector<Wheel> wheels_;
  State state_;
  uint64_t count_ = 1;
};

}  // namespace puzzled::language
