// Tells a search that forgets its nodes when it has nonetheless been everywhere.
//
// Checking only the current path, such a search would end no sooner than its longest path without
// a repeat, which even in a small space takes an age. So the first few thousand states are noted;
// if there prove to be more, the check gives up. It never changes which nodes a pass expands.
#pragma once

#include <optional>

#include "model/memory.h"
#include "search/containers/state_table.h"
#include "search/search.h"

namespace puzzled::search {

class ExhaustionCheck {
 public:
  explicit ExhaustionCheck(Search& search) : visited_(search.budget) {
    // A tree search is meant to know nothing of repeats, and a graph search keeps every state
    // anyway.
    const Duplicates duplicates = search.options.duplicates;
    const size_t words = search.model.traits().words;
    if (duplicates != Duplicates::kTree) table_.emplace(words, search.budget);
    if (duplicates != Duplicates::kGraph) most_states_ = kMostWords / words;
  }

  bool active() const { return table_.has_value(); }

  void GiveUp() { table_.reset(); }

  // Whether every state that was seen has been visited, so that there are no others.
  bool complete() const {
    return active() && visited_count_ > 0 && visited_count_ == table_->size();
  }

  // Notes that a state which does not lose was generated.
  void See(States state) {
    if (active()) Note(state, false);
  }

  // Notes that a state was expanded, or reported as a goal.
  void Visit(States state) {
    if (active()) Note(state, true);
  }

 private:
  static constexpr size_t kMostWords = 5000;

  void Note(States state, bool visited) {
    const auto [id, is_new] = table_->Insert(state);
    if (is_new) visited_.push_back(false);
    if (visited && !std::exchange(visited_[id], true)) ++visited_count_;
    if (table_->size() > most_states_) GiveUp();
  }

  size_t most_states_ = kUnlimited;
  std::optional<StateTable> table_;
  Array<bool> visited_;
  size_t visited_count_ = 0;
};

}  // namespace puzzled::search
