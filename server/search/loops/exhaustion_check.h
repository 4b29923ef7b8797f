// Tells a search that forgets its nodes when it has nonetheless been everywhere.
//
// Checking only the current path, such a search would end no sooner than its longest path without
// a repeat, which even in a small space takes an age. So the first few thousand states are noted;
// if there prove to be more, the census is dropped. It never changes which nodes a pass expands.
#pragma once

#include <optional>

#include "model/memory.h"
#include "search/containers/state_table.h"
#include "search/search.h"

namespace puzzled::search {

class Census {
 public:
  explicit Census(Search& search);

  bool active() const { return table_.has_value(); }

  void Drop() { table_.reset(); }

  // Whether every state that was seen has been visited, so that there are no others.
  bool complete() const { return active() && visited_count_ == table_->size(); }

  // A state that does not lose was generated.
  void See(States state) {
    if (active()) Note(state, false);
  }

  // It was expanded, or accepted as a goal.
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
