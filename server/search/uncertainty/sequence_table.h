// Sequences of numbers, each stored once and known by its number in order of arrival.
#pragma once

#include <cstdint>
#include <span>

#include "model/memory.h"

namespace puzzled::search {

// A view that `operator[]` gives is good until the next `Insert`, and must not be passed to it.
class SequenceTable {
 public:
  using Sequence = std::span<const uint32_t>;
  struct Inserted {
    uint32_t id;
    bool is_new;
  };

  explicit SequenceTable(Budget& budget) : budget_(&budget) {}

  size_t size() const { return ends_.size(); }
  Sequence operator[](uint32_t id) const {
    return {items_.data() + (id == 0 ? 0 : ends_[id - 1]), items_.data() + ends_[id]};
  }

  Inserted Insert(Sequence sequence);
  void Clear();

 private:
  static constexpr size_t kFirstSlots = 16;
  struct Slot {
    uint32_t hash;
    uint32_t id_plus_one;
  };

  void Grow();

  Budget* budget_;
  Array<uint32_t> items_{*budget_};
  Array<size_t> ends_{*budget_};
  Array<Slot> slots_{*budget_, kFirstSlots};
};

}  // namespace puzzled::search
