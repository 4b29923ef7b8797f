#include "search/strategies/local_search.h"

#include <cmath>
#include <string>

#include "search/loops/path_search.h"
#include "search/random.h"

namespace puzzled::search {
namespace {

constexpr uint32_t kDefaultRestarts = 20;
constexpr double kDefaultTemperature = 10;
constexpr double kDefaultCooling = 0.9995;
constexpr double kFrozen = 1e-4;  // Of the first temperature.

// A walk from the start. When it comes back to a state, the loop is cut out of its path.
class Walker : PathSearch {
 public:
  explicit Walker(Search& search) : PathSearch(search, false), options_(search.budget) {
    census.Drop();
  }

  // False if the start loses.
  bool Restart() {
    path.Truncate(0);
    const Child start = expander.Root();
    if (start.loses()) expander.Dropped(NodeEvent::kLosing, start);
    if (!start.loses()) StepTo(start);
    return !start.loses();
  }

  bool solved() const { return answers.enough(); }
  double estimate() const { return path.last().estimate; }

  // Expands the node in hand, and returns how many of its children do not lose. None if the walk
  // ends here: it has won, or is at the depth limit.
  size_t LookAround() {
    options_.clear();
    LeaveFrontier(search.progress, path.last().depth);
    if (StopsHere()) return 0;
    Expand();
    for (uint32_t i = 0; i < expander.size(); ++i) {
      if (expander[i].loses()) expander.Dropped(NodeEvent::kLosing, expander[i]);
      if (!expander[i].loses()) options_.push_back(i);
    }
    return options_.size();
  }
  Child option(size_t i) const { return expander[options_[i]]; }

  // How much a step to this child would raise the estimate. Nothing is better than winning.
  double Rise(const Child& child) const {
    return child.wins() ? -kInfinity : child.estimate - estimate();
  }

  // The option that goes furthest downhill, by lot among equals; none if none goes downhill.
  std::optional<size_t> BestOption(Random& random) const {
    size_t best = 0;
    for (size_t i = 1, equals = 1; i < options_.size(); ++i) {
      const double rise = Rise(option(i));
      const double least = Rise(option(best));
      if (rise < least) equals = 0;
      if (rise <= least && random.Below(++equals) == 0) best = i;
    }
    return Rise(option(best)) < 0 ? std::optional(best) : std::nullopt;
  }

  // Takes one option and lets the others go; all of them if `chosen` is none.
  void Choose(std::optional<size_t> chosen) {
    for (size_t i = 0; search.tracing() && i < options_.size(); ++i) {
      if (i != chosen) expander.Dropped(NodeEvent::kCutOff, option(i), {.why = "not chosen"});
    }
    if (chosen) StepTo(option(*chosen));
  }

  // Steps to the best option for as long as that is an improvement.
  void Climb(Random& random) {
    while (LookAround() > 0) {
      const std::optional<size_t> best = BestOption(random);
      Choose(best);
      if (!best) return;
    }
  }

  Outcome Finish() {
    const Outcome outcome = answers.Finish();
    return outcome == Outcome::kUnsolvable ? Outcome::kGaveUp : outcome;
  }

 private:
  void StepTo(const Child& child) {
    priority = child.estimate;
    Link link = path.Next(child);
    const uint32_t before = path.Find(child.state);
    if (before == CurrentPath::kAbsent) {
      link.id = expander.Joined(child, priority);
      return path.MoveTo(link, child.state);
    }
    link = path[before];
    expander.Dropped(NodeEvent::kDuplicate, child, {.other = link.id});
    const uint64_t old_id = std::exchange(link.id, ++search.last_id);
    path.MoveTo(link, child.state);
    JoinFrontier(search.progress);
    Trace(NodeEvent::kReopened, {.other = old_id, .why = "the walk came back to it"});
  }

  Array<uint32_t> options_;
};

}  // namespace

Outcome HillClimbing(Search& search) {
  const uint64_t restarts = search.options.restarts.value_or(kDefaultRestarts);
  Random random(search.options.seed);
  Walker walker(search);
  for (uint64_t attempt = 0; attempt <= restarts && !walker.solved(); ++attempt) {
    search.budget.Tick();
    BeginIteration(search, std::nullopt);
    if (!walker.Restart()) return Outcome::kUnsolvable;
    uint64_t random_steps = attempt == 0 ? 0 : 1 + random.Below(4 * attempt);
    for (size_t options = 0; random_steps > 0 && (options = walker.LookAround()) > 0;
         --random_steps) {
      walker.Choose(random.Below(options));
    }
    if (random_steps == 0) walker.Climb(random);
  }
  if (!walker.solved()) search.Note("No climb reached a winning state; more restarts may.");
  return walker.Finish();
}

Outcome Annealing(Search& search) {
  const double cooling = search.options.cooling.value_or(kDefaultCooling);
  const double first_temperature = search.options.temperature.value_or(kDefaultTemperature);
  Random random(search.options.seed);
  Walker walker(search);
  if (!walker.Restart()) return Outcome::kUnsolvable;

  double warmth = 1;  // The temperature, as a share of the first.
  while (const size_t options = walker.LookAround()) {
    std::optional<size_t> chosen;
    for (; !chosen && warmth > kFrozen; warmth *= cooling) {
      search.budget.Tick();
      const size_t tried = random.Below(options);
      const double rise = walker.Rise(walker.option(tried));
      if (rise <= 0 || random.Fraction() < std::exp(-rise / (warmth * first_temperature)))
        chosen = tried;
    }
    if (!chosen) chosen = walker.BestOption(random);  // Frozen, it can still go downhill.
    walker.Choose(chosen);
    if (!chosen) break;
  }
  if (!walker.solved())
    search.Note(
        "The walk ended short of a winning state; slower cooling or another seed may help.");
  return walker.Finish();
}

std::string_view LocalSearchLacks(Search& search) {
  if (search.model.traits().heuristics.empty()) return kNeedsHeuristic;
  if (search.options.solutions == Solutions::kGoals) return "ends at its first solution";
  return LacksForSeveral(search, false);
}

}  // namespace puzzled::search
