// A set of states of one or two words, which lie in the slots of an open-addressing table, so that
// a look-up waits for memory once. The top bit of a second word must be clear.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "model/memory.h"
#include "model/state.h"

namespace puzzled::search {

template <size_t kWords>
class KeySet {
 public:
  explicit KeySet(Budget& budget) : budget_(budget), slots_(budget) {}

  size_t bytes() const { return slots_.size() * sizeof(Key); }
  size_t BytesWith(size_t more) const { return SlotsWith(more) * sizeof(Key); }
  void Reserve(size_t more);

  // As `StateSet::Insert` and `InsertShared`, but both add no more than was reserved.
  size_t Insert(States states, uint32_t* fresh, bool shared);

  // Empties the set, and hands over the states that it held, some at a time. `take` may add to it.
  void Drain(const std::function<void(States)>& take)
    requires(kWords == 1);

 private:
  // The last word is 0 in an empty slot.
  using Key = std::array<Word, kWords>;

  static Key KeyOf(const Word* state);
  size_t Home(const Key& key) const;
  size_t SlotsWith(size_t more) const;
  void Rehash(size_t slots);

  template <bool kShared>
  bool InsertOne(const Key& key);
  template <bool kShared>
  size_t InsertAll(States states, uint32_t* fresh);

  Budget& budget_;
  Array<Key> slots_;
  std::atomic<bool> has_zero_ = false;  // The state of one word that looks like an empty slot.
  std::atomic<size_t> size_ = 0;
};

}  // namespace puzzled::search
