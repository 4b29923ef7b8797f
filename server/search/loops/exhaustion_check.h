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
  explicit ExhaustionCheck(Search& search);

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
  void Note(States state, bool visited);

  size_t most_states_;
  std::optional<StateTable> table_;
  Array<bool> visited_;
  size_t visited_count_ = 0;
};

}  // namespace puzzled::search
