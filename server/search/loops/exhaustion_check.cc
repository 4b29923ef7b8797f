#include "search/loops/exhaustion_check.h"

namespace puzzled::search {
namespace {

constexpr size_t kMostWordsNoted = 5000;

}  // namespace

ExhaustionCheck::ExhaustionCheck(Search& search)
    : most_states_(kMostWordsNoted / search.model.traits().words), visited_(search.budget) {
  // A tree search is meant to know nothing of repeats, and a graph search keeps every state anyway.
  if (search.options.duplicates == Duplicates::kTree) return;
  if (search.options.duplicates == Duplicates::kGraph) most_states_ = kUnlimited;
  table_.emplace(search.model.traits().words, search.budget);
}

void ExhaustionCheck::Note(States state, bool visited) {
  const auto [id, is_new] = table_->Insert(state);
  if (is_new) visited_.push_back(false);
  if (visited && !std::exchange(visited_[id], true)) ++visited_count_;
  if (table_->size() > most_states_) GiveUp();
}

}  // namespace puzzled::search
