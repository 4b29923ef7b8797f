#include "language/state/odometer.h"

namespace puzzled::language {

Odometer::Odometer(const Instance& instance, const GoalPattern& pattern) : state_(pattern.bits) {
  for (const Variable& variable : instance.variables()) {
    for (size_t cell = 0; cell < variable.cells && variable.width > 0; ++cell) {
      if (variable.Read(pattern.mask.data(), cell) != 0) continue;
      wheels_.push_back({&variable, cell});
      if (variable.interned() || __builtin_mul_overflow(count_, variable.domain.size, &count_))
        count_ = kUnlimited;
    }
  }
}

bool Odometer::Next() {
  for (auto wheel = wheels_.rbegin(); wheel != wheels_.rend(); ++wheel) {
    const Variable& variable = *wheel->variable;
    const uint64_t place = (variable.Read(state_.data(), wheel->cell) + 1) % variable.domain.size;
    variable.Write(state_.data(), wheel->cell, place);
    if (place != 0) return true;
  }
  return false;
}

}  // namespace puzzled::language
