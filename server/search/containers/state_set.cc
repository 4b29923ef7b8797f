#include "search/containers/state_set.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <vector>

namespace puzzled::search {
namespace {

constexpr size_t kFetchAhead = 48;
// A bitmap that mostly stays in the cache is so much quicker that it is worth this many times the
// room. Any larger one is not.
constexpr size_t kBitmapAllowance = 8;
constexpr size_t kLargestQuickBitmap = 32 << 20;
// Ranking a state takes about as long as finding it in a table that fits in the cache.
constexpr size_t kBytesWorthRanking = 1 << 20;
constexpr double kGainWorthRanking = 16;

constexpr size_t kPiece = 1024;  // Of states that are worked on at a time.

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
    : budget_(budget), traits_(traits), words_(traits.words), bitmap_(budget), singles_(budget) {
  if (words_ == 2 && traits.bits < 64) {
    pairs_.emplace(budget);
  } else if (words_ > 1) {
    table_.emplace(words_, budget);
  }
}

size_t StateSet::Insert(States states, uint32_t* fresh) {
  if (table_) return InsertLong<false>(states, fresh);
  Reserve(states.size() / words_);
  return InsertShort<false>(states, fresh);
}

size_t StateSet::InsertShared(States states, uint32_t* fresh) {
  return table_ ? InsertLong<true>(states, fresh) : InsertShort<true>(states, fresh);
}

void StateSet::Reserve(size_t more) {
  if (table_) return table_->Reserve(more);
  if (pairs_) return pairs_->Reserve(more);
  const size_t bytes = singles_.BytesWith(more);
  if (bitmap_.empty() && bytes > singles_.bytes()) ConsiderBitmap(bytes);
  if (bitmap_.empty() || ranking_) singles_.Reserve(more);
}

void StateSet::ConsiderBitmap(size_t table_bytes) {
  const size_t allowed = std::max<uint64_t>(
      table_bytes, std::min<uint64_t>({table_bytes * kBitmapAllowance, kLargestQuickBitmap,
                                       budget_.bytes_left() / 2}));
  const auto fits = [&](double bits) { return bits / 8 <= static_cast<double>(allowed); };
  double bits = std::ldexp(1, traits_.bits);
  if (!fits(bits)) {
    const double ranks = StateRanking::Count(traits_.fields);
    if (traits_.fields.empty() || table_bytes < kBytesWorthRanking ||
        ranks * kGainWorthRanking > bits || !fits(ranks + StateRanking::kMostBytes * 8)) {
      return;
    }
    ranking_.emplace(traits_.fields, budget_);
    bits = ranks;
  }
  bitmap_.resize((static_cast<size_t>(bits) + (ranking_ ? 64 : 0) + 63) / 64);
  // The last bit stands for all the states without a rank, so that those are never new here.
  if (ranking_) bitmap_.back() = Word{1} << 63;
  std::vector<uint32_t> unused;
  singles_.Drain([&](States states) {
    unused.resize(states.size());
    Insert(states, unused.data());
  });
}

template <bool kShared>
size_t StateSet::InsertShort(States states, uint32_t* fresh) {
  if (pairs_) return pairs_->Insert(states, fresh, kShared);
  if (ranking_) return InsertRanked<kShared>(states, fresh);
  if (bitmap_.empty()) return singles_.Insert(states, fresh, kShared);
  return (kShared ? SetBitsShared : SetBits)(bitmap_.data(), states, fresh);
}

template <bool kShared>
size_t StateSet::InsertRanked(States states, uint32_t* fresh) {
  std::array<Word, kPiece> ranks{};
  std::vector<Word> others;
  std::vector<uint32_t> places;
  size_t count = 0;
  for (size_t first = 0; first < states.size(); first += kPiece) {
    const States piece = states.subspan(first, std::min(kPiece, states.size() - first));
    ranking_->Rank(piece, ranks.data());
    for (size_t i = 0; i < piece.size(); ++i) {
      if (ranks[i] < StateRanking::kNoRank) [[likely]]
        continue;
      ranks[i] = bitmap_.size() * 64 - 1;
      others.push_back(piece[i]);
      places.push_back(first + i);
    }
    const size_t more = (kShared ? SetBitsShared : SetBits)(
        bitmap_.data(), {ranks.data(), piece.size()}, fresh + count);
    for (const size_t end = count + more; count < end; ++count) fresh[count] += first;
  }
  if (others.empty()) return count;
  const size_t more = singles_.Insert(others, fresh + count, kShared);
  for (size_t i = count; i < count + more; ++i) fresh[i] = places[fresh[i]];
  std::inplace_merge(fresh, fresh + count, fresh + count + more);
  return count + more;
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
  WithWords<3>(words_, insert_all);
  return count;
}

}  // namespace puzzled::search
