// Each state stored once, in one flat array, and known by its number in order of arrival.
#pragma once

#include <array>
#include <atomic>
#include <cassert>
#include <cstdint>

#include "model/budget.h"
#include "model/memory.h"
#include "model/state.h"
#include "search/containers/state_index.h"

namespace puzzled::search {

// A view that `operator[]` gives is good until the next `Insert`, and must not be passed to it.
// After `Insert` has thrown `Stopped`, states can still be read but no longer looked up.
class StateTable {
 public:
  struct Inserted {
    StateId id;
    bool is_new;
  };

  StateTable(size_t words, Budget& budget) : words_(words), states_(budget), index_(budget) {}

  size_t size() const { return size_; }
  States operator[](StateId id) const {
    assert(id < size_);
    return Range(id, 1);
  }
  States Range(StateId first, size_t count) const {
    return {rows() + first * words_, count * words_};
  }

  Inserted Insert(States state) { return Insert(state, HashState(state)); }
  Inserted Insert(States state, uint64_t hash) {
    assert(state.size() == words_ && hash == HashState(state));
    if (size_ == index_.capacity()) [[unlikely]]
      Grow();
    const StateIndex::Place place = index_.Locate(state, hash, rows());
    if (place.id != kNoState) return {place.id, false};
    const size_t bytes = (size_ + 1) * state.size_bytes();
    if (bytes > states_.size()) states_.Grow(bytes);
    return {Fill(place, state, size_++), true};
  }

  // For several threads at once, which together add no more than was reserved.
  void Reserve(size_t more) {
    while (size_ + more > index_.capacity()) Grow();
    states_.Grow((size_ + more) * words_ * sizeof(Word));
  }
  Inserted InsertShared(States state, uint64_t hash) {
    while (true) {
      const StateIndex::Place place = index_.Locate(state, hash, rows());
      if (place.id != kNoState) return {place.id, false};
      if (index_.Claim(place)) return {Fill(place, state, std::atomic_ref(size_)++), true};
    }
  }

  // The state's id, or `kNoState`.
  StateId Find(States state) const { return index_.Locate(state, rows()).id; }

  // These start to fetch the memory that looking up a state will need: first its part of the index,
  // and once that has had time to come, the state that it will be compared with.
  void Prefetch(uint64_t hash) const { index_.Prefetch(hash); }
  void PrefetchRepeated(uint64_t hash) const {
    const StateId id = index_.Guess(hash);
    Fetch(rows() + (id == kNoState ? 0 : id) * words_);
  }

 private:
  Word* rows() const { return static_cast<Word*>(states_.data()); }
  StateId Fill(const StateIndex::Place& place, States state, size_t id) {
    CopyState(state, rows() + id * state.size());
    index_.Store(place, static_cast<StateId>(id));
    return static_cast<StateId>(id);
  }
  [[gnu::noinline]] void Grow() {
    index_.Grow(Range(0, size_), words_, [](StateId) { return true; });
  }

  size_t words_;
  Block states_;
  StateIndex index_;
  // Threads write the size and only read the rest, so the size has a cache line of its own.
  [[maybe_unused]] std::array<char, 64> padding_{};
  size_t size_ = 0;
};

}  // namespace puzzled::search
