#include "search/containers/key_set.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>
#include <vector>

#include "search/containers/state_index.h"

namespace puzzled::search {
namespace {

constexpr size_t kKeysAhead = 48;
constexpr size_t kFewestSlots = 64;
constexpr size_t kKeysInAPiece = 1024;

// Probing begins at the first of a few slots in one line of the cache, which nearly always hold the
// key if any slot does. They can be compared all at once, with no branch to mispredict.
constexpr size_t kSlotsAtHome = 4;

// What the last word of a slot of two says: that it holds a key, or that a thread is writing one.
constexpr Word kFull = Word{1} << 63;
constexpr Word kBeingWritten = 1;

Word Load(Word& word) { return std::atomic_ref(word).load(std::memory_order_acquire); }
void Store(Word& word, Word value) {
  std::atomic_ref(word).store(value, std::memory_order_release);
}

template <size_t kWords>
bool Holds(std::array<Word, kWords>& slot, const std::array<Word, kWords>& key) {
  Word differs = Load(slot.back()) ^ key.back();
  if constexpr (kWords == 2) differs |= Load(slot[0]) ^ key[0];
  return differs == 0;
}

}  // namespace

template <size_t kWords>
inline auto KeySet<kWords>::KeyOf(const Word* state) -> Key {
  if constexpr (kWords == 1) {
    return {state[0]};
  } else {
    assert((state[1] & kFull) == 0);
    return {state[0], state[1] | kFull};
  }
}

template <size_t kWords>
inline size_t KeySet<kWords>::Home(const Key& key) const {
  return static_cast<size_t>(__uint128_t{HashState(key)} * slots_.size() >> 64) &
         ~(kSlotsAtHome - 1);
}

// The table doubles at five eighths full. Where that would leave the search little memory, it fills
// to four fifths instead, and grows by an eighth.
template <size_t kWords>
size_t KeySet<kWords>::SlotsWith(size_t more) const {
  const size_t keys = size_ + more;
  const size_t roomy = std::max({std::bit_ceil(keys * 8 / 5 + 1), slots_.size(), kFewestSlots});
  if (roomy * sizeof(Key) <= bytes() + budget_.bytes_left() / 2) return roomy;
  const size_t fewest = keys * 5 / 4 + 1;
  if (fewest <= slots_.size()) return slots_.size();
  return (std::max(fewest, slots_.size() * 9 / 8) / kFewestSlots + 1) * kFewestSlots;
}

template <size_t kWords>
void KeySet<kWords>::Reserve(size_t more) {
  if (const size_t slots = SlotsWith(more); slots > slots_.size()) Rehash(slots);
}

// Rehashes in place, since fresh memory costs more than the moving does. Slots are in the order of
// their hashes and a key's new home is higher, so this takes a piece at a time from the top down.
template <size_t kWords>
void KeySet<kWords>::Rehash(size_t slots) {
  size_t unmoved = slots_.size();
  slots_.resize(slots);
  std::array<Key, kKeysInAPiece> keys{};
  std::vector<Key> strays;  // The few keys whose places are among the slots that have yet to move.
  while (unmoved > 0) {
    const size_t end = std::exchange(unmoved, unmoved - std::min(unmoved, keys.size()));
    size_t count = 0;
    for (size_t i = unmoved; i < end; ++i) {
      keys[count] = std::exchange(slots_[i], {});
      count += keys[count].back() != 0 ? 1 : 0;
    }
    for (const Key& key : std::span(keys).first(count)) {
      size_t i = Home(key);
      while (i >= unmoved && i < slots && slots_[i].back() != 0) ++i;
      if (i >= unmoved && i < slots) {
        slots_[i] = key;
      } else {
        strays.push_back(key);
      }
    }
    budget_.Tick(count);
  }
  for (const Key& key : strays) InsertOne<false>(key);
}

template <size_t kWords>
template <bool kShared>
[[gnu::always_inline]] inline bool KeySet<kWords>::InsertOne(const Key& key) {
  if (kWords == 1 && key[0] == 0) [[unlikely]]
    return !has_zero_.exchange(true);
  Key* const slots = slots_.data();
  const size_t home = Home(key);
  size_t equal = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < kSlotsAtHome; ++i) equal += Holds(slots[home + i], key) ? 1 : 0;
  if (equal > 0) return false;
  for (size_t i = home;;) {
    Key& slot = slots[i];
    Word last = Load(slot.back());
    if (last == 0) {
      if (kShared && !std::atomic_ref(slot.back())
                          .compare_exchange_weak(last, kWords == 1 ? key[0] : kBeingWritten)) {
        continue;
      }
      for (size_t word = 0; word < kWords; ++word) Store(slot[word], key[word]);
      return true;
    }
    if (kShared && kWords == 2 && last == kBeingWritten) continue;
    if (Holds(slot, key)) return false;
    if (++i == slots_.size()) i = 0;
  }
}

template <size_t kWords>
template <bool kShared>
size_t KeySet<kWords>::InsertAll(States states, uint32_t* fresh) {
  const size_t size = states.size() / kWords;
  size_t count = 0;
  for (size_t ahead = 0; ahead < size + kKeysAhead; ++ahead) {
    if (ahead < size) Fetch(&slots_[Home(KeyOf(&states[ahead * kWords]))]);
    if (ahead < kKeysAhead) continue;
    const size_t i = ahead - kKeysAhead;
    if (InsertOne<kShared>(KeyOf(&states[i * kWords]))) fresh[count++] = static_cast<uint32_t>(i);
  }
  return count;
}

template <size_t kWords>
size_t KeySet<kWords>::Insert(States states, uint32_t* fresh, bool shared) {
  const size_t count = shared ? InsertAll<true>(states, fresh) : InsertAll<false>(states, fresh);
  size_ += count;
  assert(size_ == 0 || size_ < slots_.size());  // The caller has reserved room.
  return count;
}

template <size_t kWords>
void KeySet<kWords>::Drain(const std::function<void(States)>& take)
  requires(kWords == 1)
{
  const Array<Key> keys = std::exchange(slots_, Array<Key>(budget_));
  size_ = 0;
  std::vector<Word> piece(has_zero_.exchange(false) ? 1 : 0);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i][0] != 0) piece.push_back(keys[i][0]);
    if (piece.size() < kKeysInAPiece && i + 1 < keys.size()) continue;
    take(piece);
    budget_.Tick(piece.size());
    piece.clear();
  }
}

template class KeySet<1>;
template class KeySet<2>;

}  // namespace puzzled::search
