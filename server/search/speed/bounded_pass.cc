#include "search/speed/bounded_pass.h"

#include <algorithm>
#include <atomic>

#include "search/loops/expander.h"

namespace puzzled::search {
namespace {

// So many subtrees that no one of them is much of the pass, and so few that they are not small.
size_t SubtreesAfter(uint64_t last_pass) {
  return std::clamp<uint64_t>(last_pass / 1024, 128, 16384);
}

}  // namespace

bool Survey::Suits(const Search& search) {
  const Options& options = search.options;
  const Traits& traits = search.model.traits();
  return !search.tracing() && traits.kind == Kind::kPuzzle &&
         options.duplicates == Duplicates::kPath && options.order == SuccessorOrder::kFile &&
         options.goal_test == GoalTest::kOnExpansion &&
         search.budget.bytes_left() / 4 > options.threads * Walk::Bytes(traits.words);
}

Survey::Survey(Search& search, Crew& crew, States start, double bound, uint64_t last_pass)
    : search_(search),
      crew_(crew),
      bound_(bound),
      top_(search, start, bound, SubtreesAfter(last_pass)),
      subtrees_(search.budget, top_.leaves()) {}

bool Survey::SkipNext() {
  if (skipped_ == subtrees_.size()) return false;
  while (subtrees_[skipped_].finding == Subtree::Finding::kUnknown) WorkShift();
  const Subtree& subtree = subtrees_[skipped_++];
  if (subtree.finding != Subtree::Finding::kNothing ||
      subtree.expanded > search_.budget.nodes_left())
    return false;
  search_.budget.CountExpanded(subtree.expanded);
  Progress& progress = search_.progress;
  progress.generated += subtree.generated;
  progress.depth = std::max<uint64_t>(progress.depth, subtree.depth);
  progress.peak_frontier =
      std::max(progress.peak_frontier, progress.frontier + subtree.most_waiting);
  return true;
}

double Survey::next_bound() const {
  double least = kInfinity;
  for (const std::unique_ptr<Walk>& walk : walks_) least = std::min(least, walk->next_bound());
  return least;
}

void Survey::WorkShift() {
  for (const size_t hands = crew_.Gather(); walks_.size() < hands;) {
    walks_.push_back(std::make_unique<Walk>(search_, top_, bound_));
  }
  // With fewer hands than before, the walks that are needed soonest go on.
  std::ranges::sort(walks_, {}, &Walk::leaf);

  std::atomic<size_t> begun = begun_;
  const uint64_t nodes_left = search_.budget.nodes_left();
  crew_.Work([&](Crew::Hand& hand) {
    Walk& walk = *walks_[hand.index];
    Successors scratch(hand.model.traits().words, hand.budget);
    do {
      const size_t leaf = walk.idle() ? begun++ : walk.leaf();
      if (leaf >= subtrees_.size()) return;
      if (walk.idle()) walk.Begin(leaf);
      hand.budget.Tick();
      const Subtree& subtree = walk.Advance(hand.model, scratch, nodes_left);
      if (walk.idle()) subtrees_[leaf] = subtree;
      if (subtree.finding == Subtree::Finding::kSomething) return;
    } while (!crew_.shift_is_over());
  });
  begun_ = begun;
}

}  // namespace puzzled::search
