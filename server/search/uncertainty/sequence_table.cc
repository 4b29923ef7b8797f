#include "search/uncertainty/sequence_table.h"

#include <algorithm>
#include <utility>

namespace puzzled::search {
namespace {

constexpr size_t kMostSequenceSlots = size_t{1} << 32;

uint32_t HashSequence(SequenceTable::Sequence sequence) {
  uint64_t hash = sequence.size();
  for (const uint32_t item : sequence) {
    hash = (hash ^ item) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29;
  }
  return static_cast<uint32_t>((hash * 0xd6e8feb86659fd93U) >> 32);
}

}  // namespace

SequenceTable::Inserted SequenceTable::Insert(Sequence sequence) {
  if (size() >= slots_.size() / 8 * 5) Grow();
  const uint32_t hash = HashSequence(sequence);
  const size_t mask = slots_.size() - 1;
  size_t i = hash & mask;
  for (; slots_[i].id_plus_one != 0; i = (i + 1) & mask) {
    const uint32_t id = slots_[i].id_plus_one - 1;
    if (slots_[i].hash == hash && std::ranges::equal(sequence, (*this)[id])) return {id, false};
  }
  ends_.reserve(size() + 1);
  items_.append(sequence);
  ends_.push_back(items_.size());
  slots_[i] = {hash, static_cast<uint32_t>(size())};
  return {static_cast<uint32_t>(size() - 1), true};
}

void SequenceTable::Clear() {
  items_.clear();
  ends_.clear();
  slots_.clear();
  slots_.resize(kFirstSlots);
}

void SequenceTable::Grow() {
  if (slots_.size() == kMostSequenceSlots) throw Stopped(StopReason::kMemoryLimit);
  Array<Slot> larger(*budget_, slots_.size() * 2);
  const size_t mask = larger.size() - 1;
  for (const Slot slot : slots_) {
    budget_->Tick();
    if (slot.id_plus_one == 0) continue;
    size_t i = slot.hash & mask;
    while (larger[i].id_plus_one != 0) i = (i + 1) & mask;
    larger[i] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace puzzled::search
