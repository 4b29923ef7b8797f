#include "search/strategies/deepening.h"

#include <algorithm>
#include <optional>

#include "search/containers/state_table.h"
#include "search/loops/path_search.h"
#include "search/speed/bounded_pass.h"

namespace puzzled::search {
namespace {

enum class Bounded : uint8_t { kDepth, kCost };

// The seen set of one pass of a graph search. It gives way to a path that could reach further
// within the bound, so it loses no solution.
class SeenInPass {
 public:
  SeenInPass(Search& search, Bounded bounded)
      : heeds_cost_(bounded == Bounded::kCost),
        heeds_depth_(!heeds_cost_ || search.budget.limits().depth != kUnlimited),
        keeps_ties_(WantsSeveralCheapest(search.options)),
        table_(search.model.traits().words, search.budget),
        visits_(search.budget) {}

  size_t size() const { return table_.size(); }

  // The trace's id of a node that makes this one needless; else notes this one, as `next_id`.
  std::optional<uint64_t> Repeats(States state, const Link& link, uint64_t next_id) {
    const auto [index, is_new] = table_.Insert(state);
    if (is_new) visits_.push_back({});
    Visit& old = visits_[index];
    if (!is_new && !(heeds_depth_ && link.depth < old.depth)) {
      const bool needless = keeps_ties_ ? Cheaper(old.cost, link.cost)
                                        : !heeds_cost_ || !Cheaper(link.cost, old.cost);
      if (needless) return old.id;
    }
    old = {next_id, link.cost, link.depth};
    return std::nullopt;
  }

 private:
  struct Visit {
    uint64_t id;
    double cost;
    uint32_t depth;
  };

  bool heeds_cost_;
  bool heeds_depth_;
  bool keeps_ties_;
  StateTable table_;
  Array<Visit> visits_;
};

class Deepening : PathSearch {
 public:
  Deepening(Search& search, Bounded bounded, bool cheapest_first)
      : PathSearch(search, cheapest_first), bounded_(bounded), crew_(search) {}

  Outcome Deepen() {
    double bound = bounded_ == Bounded::kCost ? expander.Root().estimate : 0;
    while (true) {
      BeginIteration(search, bound);
      Pass(bound);
      const bool found = answers.count() > 0 && search.options.solutions != Solutions::kGoals;
      // A deeper pass cannot help if nothing lay beyond the bound, or nothing new.
      if (found || answers.enough() || next_bound_ == kInfinity || census.complete()) break;
      bound = next_bound_;
    }
    return answers.Finish();
  }

  Outcome Once(double bound) {
    census.Drop();
    Pass(bound);
    return answers.Finish();
  }

 private:
  // Depth-first search within the bound. Leaves in `next_bound_` the least that would reach
  // further.
  void Pass(double bound) {
    bound_ = bound;
    next_bound_ = kInfinity;
    if (search.options.duplicates == Duplicates::kGraph) seen_.emplace(search, bounded_);
    path.Truncate(0);
    const Child start = expander.Root();
    std::optional<Survey> survey;
    const uint64_t expanded = search.budget.expanded();
    const uint64_t last_pass = expanded - std::exchange(expanded_before_pass_, expanded);
    if (IsWorthSurveying(last_pass)) survey.emplace(search, crew_, start.state, bound, last_pass);
    Generate(start);

    while (!waiting.empty() && !answers.enough()) {
      Take(waiting.size() - 1);
      waiting.Truncate(waiting.size() - 1);
      if (StopsHere()) continue;
      if (bounded_ == Bounded::kDepth && path.last().depth >= bound) {
        next_bound_ = bound + 1;
        Trace(NodeEvent::kCutOff, {.why = kAtDepthLimit});
        continue;
      }
      if (survey && path.last().depth == survey->depth() && survey->SkipNext()) continue;
      const size_t first_child = waiting.size();
      for (const Child& child : Expand()) Generate(child);
      waiting.Reverse(first_child);
    }
    if (survey) next_bound_ = std::min(next_bound_, survey->next_bound());
  }

  // Whether the last pass was so long that the next will repay a survey.
  bool IsWorthSurveying(uint64_t last_pass) const {
    constexpr uint64_t kLongPass = 8000;
    return bounded_ == Bounded::kCost && last_pass >= kLongPass && !census.active() &&
           Survey::Suits(search);
  }

  void Generate(const Child& child) {
    if (answers.enough()) return;
    const std::optional<Link> link = Screen(child);
    if (!link) return;
    const double f = link->cost + link->estimate;
    if (bounded_ == Bounded::kCost && Cheaper(bound_, f) && !WinsEarly(*link)) {
      next_bound_ = std::min(next_bound_, f);
      expander.Dropped(NodeEvent::kCutOff, child, {.why = "g + h is over the bound"});
      return;
    }
    if (seen_) {
      const auto repeated = seen_->Repeats(child.state, *link, search.last_id + 1);
      search.progress.states = std::max(search.progress.states, uint64_t{seen_->size()});
      if (repeated) return expander.Dropped(NodeEvent::kDuplicate, child, {.other = *repeated});
    }
    Admit(*link, child, 0.0 - link->depth);
  }

  Bounded bounded_;
  double bound_ = 0;
  double next_bound_ = kInfinity;
  uint64_t expanded_before_pass_ = 0;
  std::optional<SeenInPass> seen_;
  Crew crew_;
};

}  // namespace

Outcome DepthLimited(Search& search) {
  return Deepening(search, Bounded::kDepth, false).Once(kInfinity);
}

Outcome IterativeDeepening(Search& search) {
  return Deepening(search, Bounded::kDepth, search.model.traits().unit_costs).Deepen();
}

Outcome IdaStar(Search& search) {
  const bool cheapest_first = search.options.goal_test == GoalTest::kOnExpansion;
  return Deepening(search, Bounded::kCost, cheapest_first).Deepen();
}

Outcome SolutionsWithin(Search& search, double bound) {
  BeginIteration(search, bound);
  return Deepening(search, Bounded::kCost, true).Once(bound);
}

std::string_view DepthLimitedLacks(Search& search) {
  if (search.budget.limits().depth == kUnlimited) return "needs a depth limit (--max-depth)";
  return PathSearchLacks(search, false);
}

std::string_view IterativeDeepeningLacks(Search& search) {
  return PathSearchLacks(search, search.model.traits().unit_costs);
}

std::string_view IdaStarLacks(Search& search) { return PathSearchLacks(search, true); }

}  // namespace puzzled::search
