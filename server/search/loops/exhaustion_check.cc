#include "search/loops/exhaustion_check.h"

namespace puzzled::search {
namespace {

constexpr size_t kCensusWords = 5000;

}  // namespace

Census::Census(Search& search)
    : most_states_(kCensusWords / search.model.traits().words), visited_(search.budget) {
  // A tree search is meant to know nothing of repeats, and a graph search keeps every state anyway.
  if (search.options.duplicates == Duplicates::kTree) return;
  if (search.options.duplicates == Duplicates::kGraph) most_states_ = kUnlimited;
  table_.emplace(search.model.traits().words, search.budget);
}

void Census::Note(States state, bool visited) {
  const auto [id, is_new] = table_->Insert(state);
  if (is_new) visited_.push_back(false);
  if (visited && !std::exchange(visited_[id], true)) ++visited_count_;
  if (table_->size() > most_states_) Drop();
}

}  // namespace puzzled::search
