// Draws on a budget, for as long as it lives, for memory that plain containers take from the heap.
#pragma once

#include <cstddef>

#include "model/budget.h"

namespace puzzled {

class ScopedCharge {
 public:
  explicit ScopedCharge(Budget& budget) : budget_(&budget) {}
  ScopedCharge(const ScopedCharge&) = delete;
  ScopedCharge& operator=(const ScopedCharge&) = delete;
  ~ScopedCharge() { budget_->Refund(bytes_); }

  void Add(size_t bytes) {
    budget_->Charge(bytes);
    bytes_ += bytes;
  }

 private:
  Budget* budget_;
  size_t bytes_ = 0;
};

}  // namespace puzzled
