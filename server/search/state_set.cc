#include "search/state_set.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

namespace puzzled::search {
namespace {

constexpr size_t kFetchAhead = 48;
constexpr size_t kFewestSlots = 64;
// A bitmap is so much quicker that it is worth this many times the room.
constexpr size_t kBitmapAllowance = 8;
// Numbering a state takes about as long as finding it in a table that fits in the cache.
constexpr size_t kSlotsWorthNumbering = 1 << 17;
constexpr double kGainWorthNumbering = 16;

constexpr size_t kPiece = 1024;  // Of states that are worked on at a time.

// Probing begins at the first of a few slots in one line of the cache, which nearly always hold the
// key if any slot does. They can be compared all at once, with no branch to mispredict.
constexpr size_t kSlotsAtHome = 4;

size_t Home(Word key, int shift) { return HashState({&key, 1}) >> shift & ~(kSlotsAtHome - 1); }

// Whether a state is new cannot be predicted, so nothing here branches on it.
size_t SetBits(Word* bits, States states, uint32_t* fresh) {
  size_t count = 0;
  for (size_t i = 0; i < states.size(); ++i) {
    if (i + kFetchAhead < states.size()) Fetch(&bits[states[i + kFetchAhead] / 64]);
    const Word state = states[i];
    const Word old = bits[state / 64];
    bits[state / 64] = old | Word{1} << state % 64;
    fresh[count] = static_cast<uint32_t>(i);
    count += ~old >> state % 64 & 1;
  }
  return count;
}

// Most states are old, so the dear atomic operation is kept for those that a plain look finds new.
size_t SetBitsShared(Word* bits, States states, uint32_t* fresh) {
  size_t candidates = 0;
  for (size_t i = 0; i < states.size(); ++i) {
    if (i + kFetchAhead < states.size()) Fetch(&bits[states[i + kFetchAhead] / 64]);
    const Word state = states[i];
    fresh[candidates] = static_cast<uint32_t>(i);
    candidates +=
        ~std::atomic_ref(bits[state / 64]).load(std::memory_order_relaxed) >> state % 64 & 1;
  }
  size_t count = 0;
  for (size_t i = 0; i < candidates; ++i) {
    const Word state = states[fresh[i]];
    const Word bit = Word{1} << state % 64;
    fresh[count] = fresh[i];
    count += (std::atomic_ref(bits[state / 64]).fetch_or(bit, std::memory_order_relaxed) & bit) == 0
                 ? 1
                 : 0;
  }
  return count;
}

}  // namespace

StateSet::StateSet(const Traits& traits, Budget& budget)
    : budget_(budget), traits_(traits), words_(traits.words), bitmap_(budget), slots_(budget) {
  if (words_ > 1) table_.emplace(words_, budget);
}

size_t StateSet::Insert(States states, uint32_t* fresh) {
  if (table_) return InsertLong<false>(states, fresh);
  Reserve(states.size());
  return InsertShort<false>(states, fresh);
}

size_t StateSet::InsertShared(States states, uint32_t* fresh) {
  return table_ ? InsertLong<true>(states, fresh) : InsertShort<true>(states, fresh);
}

void StateSet::Reserve(size_t more) {
  if (table_) return table_->Reserve(more);
  if ((!bitmap_.empty() && !numbering_) || (size_ + more) * 8 < slots_.size() * 5) return;
  const size_t slots = std::bit_ceil(std::max((size_ + more) * 8 / 5 + 1, kFewestSlots));
  if (bitmap_.empty()) {
    const double by_bits = std::ldexp(1, traits_.bits);
    if (IsBitmapWorthIt(by_bits, slots)) return BecomeBitmap(static_cast<size_t>(by_bits));
    const double numbered = Numbering::Count(traits_.fields);
    if (!traits_.fields.empty() && slots >= kSlotsWorthNumbering &&
        numbered * kGainWorthNumbering <= by_bits &&
        IsBitmapWorthIt(numbered + Numbering::kMostBytes * 8, slots)) {
      numbering_.emplace(traits_.fields, budget_);
      BecomeBitmap(static_cast<size_t>(numbered));
      return Reserve(more);
    }
  }
  Rehash(slots);
}

bool StateSet::IsBitmapWorthIt(double states, size_t slots) const {
  const double bytes = states / 8;
  const bool affordable = bytes <= static_cast<double>(budget_.bytes_left()) / 2;
  return bytes <= static_cast<double>(slots * sizeof(Word) * (affordable ? kBitmapAllowance : 1));
}

void StateSet::BecomeBitmap(size_t states) {
  bitmap_.resize((states + (numbering_ ? 64 : 0) + 63) / 64);
  // The last bit stands for all the states without a number, so that those are never new here.
  if (numbering_) bitmap_.back() = Word{1} << 63;
  Array<Word> keys = std::exchange(slots_, Array<Word>(budget_));
  keys.resize(std::remove(keys.begin(), keys.end(), 0) - keys.begin());
  if (has_zero_.exchange(false)) keys.push_back(0);
  size_ = 0;
  std::array<uint32_t, kPiece> unused{};
  for (size_t first = 0; first < keys.size(); first += kPiece) {
    Insert({&keys[first], std::min(kPiece, keys.size() - first)}, unused.data());
    budget_.Tick(kPiece);
  }
}

// In place, since fresh memory costs more than the moving does. Slots are in the order of their
// hashes and a key's new home is higher, so this takes a piece at a time from the top down.
void StateSet::Rehash(size_t slots) {
  size_t unmoved = slots_.size();
  slots_.resize(slots);
  shift_ = 64 - std::countr_zero(slots);
  std::array<Word, kPiece> keys{};
  std::vector<Word> strays;  // Those few whose places are among the slots that have yet to move.
  while (unmoved > 0) {
    const size_t end = std::exchange(unmoved, unmoved - std::min(unmoved, kPiece));
    size_t count = 0;
    for (size_t i = unmoved; i < end; ++i) {
      keys[count] = std::exchange(slots_[i], 0);
      count += keys[count] != 0 ? 1 : 0;
    }
    for (const Word key : std::span(keys).first(count)) {
      size_t i = Home(key, shift_);
      while (i >= unmoved && i < slots && slots_[i] != 0) ++i;
      if (i >= unmoved && i < slots) {
        slots_[i] = key;
      } else {
        strays.push_back(key);
      }
    }
    budget_.Tick(count);
  }
  std::vector<uint32_t> unused(strays.size());
  InsertKeys<false>(strays, unused.data());
}

template <bool kShared>
size_t StateSet::InsertShort(States states, uint32_t* fresh) {
  if (numbering_) return InsertNumbered<kShared>(states, fresh);
  if (!bitmap_.empty()) return (kShared ? SetBitsShared : SetBits)(bitmap_.data(), states, fresh);
  const size_t count = InsertKeys<kShared>(states, fresh);
  size_ += count;
  return count;
}

template <bool kShared>
size_t StateSet::InsertNumbered(States states, uint32_t* fresh) {
  std::array<Word, kPiece> numbers{};
  std::vector<Word> others;
  std::vector<uint32_t> places;
  size_t count = 0;
  for (size_t first = 0; first < states.size(); first += kPiece) {
    const States piece = states.subspan(first, std::min(kPiece, states.size() - first));
    numbering_->Number(piece, numbers.data());
    for (size_t i = 0; i < piece.size(); ++i) {
      if (numbers[i] < Numbering::kNoNumber) [[likely]]
        continue;
      numbers[i] = bitmap_.size() * 64 - 1;
      others.push_back(piece[i]);
      places.push_back(first + i);
    }
    const size_t more = (kShared ? SetBitsShared : SetBits)(
        bitmap_.data(), {numbers.data(), piece.size()}, fresh + count);
    for (const size_t end = count + more; count < end; ++count) fresh[count] += first;
  }
  if (others.empty()) return count;
  const size_t more = InsertKeys<kShared>(others, fresh + count);
  size_ += more;
  for (size_t i = count; i < count + more; ++i) fresh[i] = places[fresh[i]];
  std::inplace_merge(fresh, fresh + count, fresh + count + more);
  return count + more;
}

template <bool kShared>
size_t StateSet::InsertKeys(States states, uint32_t* fresh) {
  Word* const slots = slots_.data();
  const size_t mask = slots_.size() - 1;
  const int shift = shift_;
  const auto insert = [&](Word key) {
    if (key == 0) [[unlikely]]
      return !has_zero_.exchange(true);
    const size_t home = Home(key, shift);
    size_t equal = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < kSlotsAtHome; ++i) {
      const Word held = std::atomic_ref(slots[home + i]).load(std::memory_order_relaxed);
      equal += held == key ? 1 : 0;
    }
    if (equal > 0) return false;
    for (size_t i = home;; i = (i + 1) & mask) {
      const std::atomic_ref slot(slots[i]);
      Word held = slot.load(std::memory_order_relaxed);
      if (held == 0) {
        if constexpr (!kShared) slot.store(key, std::memory_order_relaxed);
        if (!kShared || slot.compare_exchange_strong(held, key, std::memory_order_relaxed))
          return true;
      }
      if (held == key) return false;
    }
  };
  size_t count = 0;
  for (size_t ahead = 0; ahead < states.size() + kFetchAhead; ++ahead) {
    if (ahead < states.size()) Fetch(&slots[Home(states[ahead], shift)]);
    if (ahead < kFetchAhead) continue;
    if (insert(states[ahead - kFetchAhead]))
      fresh[count++] = static_cast<uint32_t>(ahead - kFetchAhead);
  }
  return count;
}

template <bool kShared>
size_t StateSet::InsertLong(States states, uint32_t* fresh) {
  constexpr size_t kStage = 16;
  std::array<uint64_t, 4 * kStage> hashes{};
  const size_t size = states.size() / words_;
  size_t count = 0;
  const auto insert_all = [&](auto words) {
    // Each state passes three stages. A place that would be below zero is far past the size.
    for (size_t ahead = 0; ahead < size + 2 * kStage; ++ahead) {
      if (ahead < size) {
        hashes[ahead % hashes.size()] = HashState({&states[ahead * words], words});
        table_->Prefetch(hashes[ahead % hashes.size()]);
      }
      if (const size_t i = ahead - kStage; i < size)
        table_->PrefetchRepeated(hashes[i % hashes.size()]);
      const size_t i = ahead - 2 * kStage;
      if (i >= size) continue;
      const States state(&states[i * words], words);
      const uint64_t hash = hashes[i % hashes.size()];
      if ((kShared ? table_->InsertShared(state, hash) : table_->Insert(state, hash)).is_new)
        fresh[count++] = static_cast<uint32_t>(i);
    }
  };
  WithWords<2>(words_, insert_all);
  return count;
}

}  // namespace puzzled::search
