#include "search/speed/batch_expansion.h"

namespace puzzled::search {
namespace {

constexpr size_t kMostWaves = 64;
constexpr size_t kMostSuccessorWords = 2048;

// A new batch waits until three quarters of the last one were used, or until so many nodes were
// expanded without it that its waste is small beside them.
constexpr int64_t kPriceOfAnEntry = 6;
constexpr int64_t kWorthOfAHit = 8;
constexpr int64_t kWorthOfAMiss = 1;

}  // namespace

BatchExpander::BatchExpander(Search& search, const SearchTree& tree, const Reached& reached,
                             PriorityWeights weights, const Heuristic* heuristic)
    : search_(search), tree_(tree), reached_(reached), weights_(weights), heuristic_(heuristic) {}

inline uint16_t& BatchExpander::SlotOf(States sought, uint64_t hash) {
  size_t i = hash >> (64 - kSlotBits);
  while (slots_[i] != 0 &&
         !SameState(sought, {&states_[(slots_[i] - 1) * sought.size()], sought.size()}))
    i = (i + 1) % slots_.size();
  return slots_[i];
}

const Expansion* BatchExpander::Find(States state) {
  const uint16_t slot = WithWords(words_, [&](auto words) {
    const States sought(state.data(), words);
    return SlotOf(sought, HashState(sought));
  });
  const bool hit = slot != 0 && entries_[slot - 1].expansion.successors != nullptr;
  credit_ += hit ? kWorthOfAHit : kWorthOfAMiss;
  return hit ? &entries_[slot - 1].expansion : nullptr;
}

inline void BatchExpander::Add(States added, const Entry& entry) {
  uint16_t& slot = SlotOf(added, entry.hash);
  if (slot != 0 || entries_.size() == kMostEntries) return;
  states_.append(added);
  entries_.push_back(entry);
  slot = static_cast<uint16_t>(entries_.size());
}

void BatchExpander::Expand(std::span<const NodeId> nodes, double priority) {
  slots_.fill(0);
  entries_.clear();
  states_.clear();
  hashes_.clear();
  for (const NodeId node : nodes) {
    if (tree_[node].parent != kNoNode) Fetch(tree_.state(tree_[node].parent).data());
  }
  for (const NodeId node : nodes) {
    const SearchTree::Record& record = tree_[node];
    if (record.wins != 0 || record.stage == Stage::kDiscarded) continue;
    const NodeId parent = record.parent != kNoNode ? record.parent : node;
    Add(tree_.state(node),
        {record.cost, record.depth, HashState(tree_.state(node)), HashState(tree_.state(parent))});
  }
  roots_ = entries_.size();

  size_t done = 0;
  for (size_t wave = 0;
       done < entries_.size() && wave < kMostWaves && hashes_.size() * words_ < kMostSuccessorWords;
       ++wave) {
    if (wave == waves_.size()) waves_.emplace_back(words_, search_.budget);
    const size_t end = done + ExpandWave(done, waves_[wave]);
    if (end == done) break;
    WithWords(words_, [&](auto words) { PrefetchChildren(done, end, priority, words); });
    done = end;
  }
  // By now the table's lines have come, and say which nodes the children will be compared with.
  const auto last = static_cast<NodeId>(tree_.size() - 1);
  for (const uint64_t hash : hashes_) tree_.Prefetch(std::min(reached_.Guess(hash), last));
  credit_ = -kPriceOfAnEntry * static_cast<int64_t>(done);
}

// Expands the first few entries from `first` on, and returns how many.
size_t BatchExpander::ExpandWave(size_t first, Successors& wave) {
  size_t count = 0;
  try {
    count = ExpandAndEstimate(search_.model, heuristic_,
                              {&states_[first * words_], states_.size() - first * words_}, wave);
  } catch (const RuleError&) {
    return 0;  // The search meets it again if it does take that node.
  }
  for (size_t i = 0; i < count; ++i) {
    Entry& entry = entries_[first + i];
    entry.expansion = {&wave, wave.begin(i), wave.end(i) - wave.begin(i)};
    entry.repeats = first + i < roots_ ? kNoNode : reached_.Guess(entry.hash);
    if (entry.repeats != kNoNode) tree_.Prefetch(entry.repeats);
  }
  return count;
}

template <typename Words>
void BatchExpander::PrefetchChildren(size_t first, size_t end, double priority, Words words) {
  const Successors::Columns next = entries_[first].expansion.successors->columns();
  const bool estimates = heuristic_ != nullptr;
  for (size_t entry = first; entry < end; ++entry) {
    const Entry parent = entries_[entry];
    if (parent.repeats != kNoNode && tree_[parent.repeats].cost <= parent.cost) continue;
    const size_t last = parent.expansion.first + parent.expansion.size;
    for (size_t i = parent.expansion.first; i < last; ++i) {
      const States child(next.states + i * words, words);
      const uint64_t hash = HashState(child);
      if (hash == parent.parent_hash) continue;
      reached_.Prefetch(hash);
      hashes_.push_back(hash);
      const double cost = parent.cost + next.costs[i];
      const double rank = weights_.Of(parent.depth + 1, cost, estimates ? next.estimates[i] : 0);
      // Without the estimates that the priority needs, no child is known to come soon.
      if (rank <= priority && (estimates || weights_.h == 0) && next.statuses[i] == Status::kOpen)
        Add(child, {cost, parent.depth + 1, hash, parent.hash});
    }
  }
}

}  // namespace puzzled::search
