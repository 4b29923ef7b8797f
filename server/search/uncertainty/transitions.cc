#include "search/uncertainty/transitions.h"

#include <algorithm>

namespace puzzled::search {

StateId Transitions::Intern(States state) {
  budget_->Tick();
  const StateId id = states_.Insert(state).id;
  if (id >= rows_.size()) {
    tests_.resize(id / 64 + 1);
    rows_.resize(size_t{id} + 1);
  }
  return id;
}

void Transitions::RunTests(uint32_t word, uint64_t mask) {
  Tests& tests = tests_[word];
  ForEachStateIn(word, mask & ~tests.done, [&](StateId id) {
    const Status status = world_->TestOne(states_[id]);
    const uint64_t bit = uint64_t{1} << (id % 64);
    tests.done |= bit;
    if (status == Status::kWin) tests.rings |= bit;
    if (status == Status::kLose) tests.loses |= bit;
  });
}

void Transitions::RunActions(StateId id) {
  world_->Expand(states_[id], {}, successors_);
  const size_t count = successors_.size();
  Row row{.first_choice = choices_.size(),
          .first_effect = effects_.size(),
          .moves = count == 0 ? 0 : successors_.move(count - 1) + 1,
          .learnt = true};
  choices_.resize(row.first_choice + row.moves);
  row_effects_.Clear();
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && successors_.move(end) == successors_.move(begin)) ++end;
    choices_[row.first_choice + successors_.move(begin)] = AddEffect(begin, end);
  }
  row.effects = static_cast<uint32_t>(row_effects_.size());
  rows_[id] = row;
}

// Returns the choice that stands for these picks of one action.
uint32_t Transitions::AddEffect(size_t begin, size_t end) {
  double cost = 0;
  outcomes_.clear();
  for (size_t i = begin; i < end; ++i) {
    const Word seen = world_->traits().observes ? successors_.observation(i) : 0;
    const uint64_t observation = observations_.Insert({&seen, 1}).id;
    outcomes_.push_back(observation << 32 | Intern(successors_.state(i)));
    cost = std::max(cost, successors_.cost(i));
  }
  std::ranges::sort(outcomes_);
  outcomes_.resize(std::unique(outcomes_.begin(), outcomes_.end()) - outcomes_.begin());

  key_.clear();
  const auto add_to_key = [this](uint64_t value) {
    key_.push_back(static_cast<uint32_t>(value));
    key_.push_back(static_cast<uint32_t>(value >> 32));
  };
  add_to_key(std::bit_cast<uint64_t>(cost));
  for (const uint64_t outcome : outcomes_) add_to_key(outcome);
  const auto [number, is_new] = row_effects_.Insert(key_);
  if (!is_new) return number + 1;

  const size_t first = edges_.size();
  for (const uint64_t outcome : outcomes_) {
    const auto observation = static_cast<uint32_t>(outcome >> 32);
    const auto word = static_cast<uint32_t>(outcome) / 64;
    if (edges_.size() == first || edges_.back().observation != observation ||
        edges_.back().word != word) {
      edges_.push_back({observation, word, 0});
    }
    edges_.back().mask |= uint64_t{1} << (outcome % 64);
  }
  effects_.push_back({cost, first, edges_.size() - first});
  return number + 1;
}

double Transitions::Estimate(int heuristic, StateId id) {
  if (id >= estimates_.size()) estimates_.resize(size());
  CachedEstimate& cached = estimates_[id];
  if (cached.heuristic_plus_one != heuristic + 1) {
    cached = {world_->EstimateOne(heuristic, states_[id]), heuristic + 1};
  }
  return cached.value;
}

}  // namespace puzzled::search
