// Results that need not be computed again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include "language/program.h"
#include "model/state.h"

namespace puzzled::language {

// Whether a result can be given out again: as it is, or as a `ShallowCopy` if it is not immutable.
// It must have been computed from nothing that can change, so that nothing else shares it.
inline bool CanBeReused(const Value& result) {
  if (!result.is_collection()) return result.type() < Value::Type::kFunction;
  return result.immutable() || (result.guard() == Guard::kOpen &&
                                std::ranges::all_of(result.items(), &Value::immutable) &&
                                std::ranges::all_of(result.values(), &Value::immutable));
}

inline Value Reused(const Value& result) { return result.stable() ? result : ShallowCopy(result); }

// The results of one helper that does not act. A key is a tuple of its arguments, followed by the
// words of the state with every bit cleared that it has never read for those arguments.
class Memo {
 public:
  struct Entry {
    Value result;
    uint64_t steps;  // Spent again on each use, so that no limit depends on what is remembered.
  };

  // It is on for a helper with `@cache`, and for any other that loops until that proves useless.
  explicit Memo(const HelperDecl& helper)
      : asked_for_(helper.cached),
        on_(!helper.nested && !helper.is_generator && !helper.effects.has_known &&
            !helper.effects.acts() &&
            (helper.cached ||
             ((helper.effects.has_loop || helper.recursive) && !helper.effects.has_print))) {}

  bool on() const { return on_; }

  // The bits of the state that calls with these arguments have read; at first, no words at all.
  State& BitsRead(const Value& arguments) { return bits_read_[arguments]; }

  const Entry* Find(const Value& key) {
    const auto found = entries_.find(key);
    if (found != entries_.end()) steps_saved_ += found->second.steps;
    ++calls_;
    if (calls_ > kTrialCalls && !asked_for_ && steps_saved_ < calls_ * kStepsToLookUp) on_ = false;
    return found == entries_.end() ? nullptr : &found->second;
  }

  void Add(Value key, Entry entry) { entries_.emplace(std::move(key), std::move(entry)); }

  // Starts afresh if it is large, or if `crowded` says that values take much memory.
  void Trim(bool crowded) {
    const size_t size = entries_.size() + bits_read_.size();
    if (size < (asked_for_ ? kMostAskedFor : crowded ? kFewEntries : kMostEntries)) return;
    entries_ = {};
    bits_read_ = {};
  }

 private:
  static constexpr uint64_t kTrialCalls = 8192;
  static constexpr uint64_t kStepsToLookUp = 30;
  static constexpr size_t kFewEntries = 4;
  static constexpr size_t kMostEntries = 1 << 15;
  static constexpr size_t kMostAskedFor = 1 << 20;

  struct Same {
    bool operator()(const Value& a, const Value& b) const { return Identical(a, b); }
  };

  bool asked_for_;
  bool on_;
  uint64_t calls_ = 0;
  uint64_t steps_saved_ = 0;
  std::unordered_map<Value, Entry, ValueHash, Same> entries_;
  std::unordered_map<Value, State, ValueHash, Same> bits_read_;
};

}  // namespace puzzled::language
