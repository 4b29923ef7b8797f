#include "search/loops/depth_first.h"

#include <algorithm>

namespace puzzled::search {

void DepthFirstSearch::PushStart() {
  if (search.options.duplicates == Duplicates::kGraph) {
    seen_.reset();
    seen_.emplace(StateTable(search.model.traits().words, search.budget),
                  Array<Visit>(search.budget));
  }
  first_sibling_ = 0;
  if (const std::optional<Child> start = Start()) Push(*start);
}

void DepthFirstSearch::Push(const Child& child) {
  const Link link = path.Next(child);
  if (seen_) {
    const auto [index, is_new] = seen_->states.Insert(child.state);
    if (is_new) seen_->visits.push_back({});
    search.progress.states = std::max<uint64_t>(search.progress.states, seen_->states.size());
    Visit& earlier = seen_->visits[index];
    if (!is_new && MakesNeedless(earlier, link)) {
      return expander.Dropped(NodeEvent::kDuplicate, child, {.other = earlier.id});
    }
    earlier = {search.last_id + 1, link.cost, link.depth};
  }
  AddWaiting(child, {.priority = 0.0 - link.depth});
}

bool DepthFirstSearch::MakesNeedless(const Visit& earlier, const Link& link) const {
  const bool by_depth = bounded_ == Bounded::kByDepth;
  const bool depth_matters = by_depth || search.budget.limits().depth != kUnlimited;
  if (depth_matters && link.depth < earlier.depth) return false;
  if (WantsSeveralCheapest(search.options)) return Cheaper(earlier.cost, link.cost);
  return by_depth || !Cheaper(link.cost, earlier.cost);
}

const Link& DepthFirstSearch::Pop() {
  waiting.Reverse(first_sibling_);
  first_sibling_ = waiting.size() - 1;
  Take(first_sibling_);
  waiting.Truncate(first_sibling_);
  return path.last();
}

bool DepthFirstSearch::settled() const {
  const bool found = answers.count() > 0 && search.options.solutions != Solutions::kGoals;
  return found || answers.enough() || exhaustion.complete();
}

}  // namespace puzzled::search
