// Counts the steps and the memory that evaluation takes, and passes them on to a budget.
//
// Operations on values take no meter as an argument: they report to the one whose `Scope` is open
// on their thread, if there is one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "model/budget.h"

namespace puzzled::language {

class Meter {
 public:
  class Scope {
   public:
    explicit Scope(Meter& meter) : outer_(std::exchange(current_, &meter)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { current_ = outer_; }

   private:
    Meter* outer_;
  };

  explicit Meter(Budget& budget) : budget_(budget) {}
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() { budget_.Refund(charged_); }

  static Meter* current() { return current_; }

  // Begins a piece of work, which `task` names in the `LimitError` thrown after `steps` more.
  void Allow(uint64_t steps, const char* task);

  void Spend(uint64_t steps) {
    steps_ += steps;
    if (steps_ > next_report_) [[unlikely]]
      Report();
  }

  // Makes sure that `bytes` more would fit.
  void Foresee(size_t bytes) {
    if (held_ + bytes > charged_) [[unlikely]]
      Charge(held_ + bytes);
  }
  void Hold(size_t bytes) {
    held_ += bytes;
    Foresee(0);
  }
  void Drop(size_t bytes) { held_ -= bytes < held_ ? bytes : held_; }

  uint64_t steps() const { return steps_; }
  size_t held() const { return held_; }

 private:
  void Report();
  void Charge(size_t total);

  static inline thread_local Meter* current_ = nullptr;

  Budget& budget_;
  uint64_t steps_ = 0;
  uint64_t reported_ = 0;
  uint64_t next_report_ = 0;
  uint64_t allowed_ = 0;
  uint64_t last_step_ = kUnlimited;
  const char* task_ = "";
  size_t held_ = 0;
  size_t charged_ = 0;
};

inline void Spend(uint64_t steps) {
  if (Meter* meter = Meter::current()) meter->Spend(steps);
}

// To be called before building a list or a text, so that one past the limits is never built.
void ExpectItems(uint64_t count);
void ExpectTextBytes(uint64_t bytes);

}  // namespace puzzled::language
