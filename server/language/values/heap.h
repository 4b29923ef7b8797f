// The workings of collections that the other files of this folder, and the interpreter, build on.
#pragma once

#include <cstdint>
#include <new>
#include <vector>

#include "language/values/value.h"

namespace puzzled::language {

// While one is open on a thread, it notes each collection that may have come to hold itself, which
// counting references would never free. It empties them as it closes, so a value that outlives it
// must be frozen or a `Snapshot`.
class CycleBreaker {
 public:
  // A change to a value with `Guard::kState` sets its variable's place in `changed`.
  explicit CycleBreaker(uint8_t* changed) : changed_(changed), outer_(std::exchange(open_, this)) {}
  CycleBreaker(const CycleBreaker&) = delete;
  CycleBreaker& operator=(const CycleBreaker&) = delete;
  ~CycleBreaker();

  static void Watch(Collection& data);
  static void Forget(Collection& data);
  static void NoteChange(const Collection& data) { open_->changed_[data.owner] = 1; }

 private:
  static inline thread_local CycleBreaker* open_ = nullptr;

  uint8_t* changed_;
  CycleBreaker* outer_;
  std::vector<Collection*> watched_;
};

// Adds to a new list or set that has room, or to a new dict, with no search for the key.
[[gnu::always_inline]] inline void PushUnchecked(const Value& collection, Value item) {
  Collection& data = collection.collection();
  new (data.items + data.size++) Value(std::move(item));
}
inline void PushUnchecked(const Value& dict, Value key, Value item) {
  Collection& data = dict.collection();
  new (data.items + data.capacity + data.size) Value(std::move(item));
  PushUnchecked(dict, std::move(key));
}

// Ends the filling of a new collection, by noting whether it is immutable.
Value Sealed(Value collection);

// Puts the keys of a set or dict that is not frozen in `TotalOrder`.
void SortKeys(const Value& collection);

void Reserve(Collection& data, size_t capacity, size_t front = 0);
void DropIndex(Collection& data);
size_t IndexWords(size_t items);
void FillIndex(uint32_t* index, std::span<const Value> items);  // It must hold zeros.

// An interned set or dict up to this size is searched without an index, which would double it.
inline constexpr size_t kLongestUnindexed = 32;

}  // namespace puzzled::language
