// A set of states that can only say which of them are new, in as little time and room as may be.
//
// States of one word go in a `KeySet`, until a bitmap of all possible states would be little larger
// than that: by their bits, or else by their `StateRanking`. Those of two go in a `KeySet` if they
// have a bit to spare, and all others in a `StateTable`.
#pragma once

#include <cstddef>
#include <optional>

#include "model/memory.h"
#include "model/model.h"
#include "search/containers/key_set.h"
#include "search/containers/ranking.h"
#include "search/containers/state_table.h"

namespace puzzled::search {

class StateSet {
 public:
  // The traits must outlive it.
  StateSet(const Traits& traits, Budget& budget);

  // Adds `states`, and writes the places of those that were new to `fresh`, which has room for all.
  // Returns how many there are.
  size_t Insert(States states, uint32_t* fresh);

  // Like `Insert`, for several threads at once, which together add no more than was reserved.
  size_t InsertShared(States states, uint32_t* fresh);
  void Reserve(size_t more);

 private:
  void ConsiderBitmap(size_t table_bytes);

  template <bool kShared>
  size_t InsertShort(States states, uint32_t* fresh);
  template <bool kShared>
  size_t InsertRanked(States states, uint32_t* fresh);
  template <bool kShared>
  size_t InsertLong(States states, uint32_t* fresh);

  Budget& budget_;
  const Traits& traits_;
  size_t words_;
  Array<Word> bitmap_;  // Empty until it is worth having.
  std::optional<StateRanking> ranking_;
  KeySet<1> singles_;  // The states that have no bit.
  std::optional<KeySet<2>> pairs_;
  std::optional<StateTable> table_;
};

}  // namespace puzzled::search
