// Recursive best-first search, after Korf (1993) and Russell and Norvig, 4th edition, figure 3.22.
//
//   rbfs(node, limit):
//     if node is a goal: return it
//     for each child of node: child.f = max(child.g + child.h, node.f)
//     repeat:
//       best = the child of the lowest f
//       if best.f > limit: forget the children, and return best.f as the new node.f
//       alternative = the second lowest f among the children
//       best.f = rbfs(best, min(limit, alternative))
#include <algorithm>

#include "search/loops/path_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace {

// The recursion is kept on a stack of its own, since a path may be a million steps long.
// A waiting node's priority is its f, or the value that was backed up to it.
class RecursiveSearch : PathSearch {
 public:
  explicit RecursiveSearch(Search& search)
      : PathSearch(search, CheapestIfTestedOnExpansion(search)), calls_(search.budget) {}

  // Where several cheapest solutions are wanted, stops before the first and returns nothing.
  std::optional<Outcome> Run() {
    calls_.push_back({.first_child = 0, .limit = kInfinity});
    if (const std::optional<Child> start = Start()) AddWaiting(*start, PlaceOf(0, start->estimate));

    while (!done() && !exhaustion.complete()) {
      const double limit = calls_.back().limit;
      const auto [best, best_f, alternative] = BestChild();
      if (best_f == kInfinity || Cheaper(limit, best_f)) {
        if (calls_.size() == 1) break;
        Return(best_f);
        continue;
      }
      Take(best);
      calls_.push_back({best, waiting.size(), std::min(limit, alternative)});
      if (path.last().wins) {
        if (WantsSeveralCheapest(search.options)) return std::nullopt;
        ReportSolution();
      } else if (AtDepthLimit()) {
        CutOffAtDepthLimit();
      } else {
        for (Child& child : Expand()) {
          if (IsCycle(child)) continue;
          const double f = std::max(g(child) + h(child), best_f);
          AddWaiting(child, PlaceOf(waiting.size(), f));
        }
      }
    }
    return answers.Finish();
  }

  double bound() const { return priority; }

 private:
  struct Call {
    size_t node;  // Its place among the waiting nodes.
    size_t first_child;
    double limit;  // The f of the best alternative above it.
  };
  struct Choice {
    size_t best = 0;
    double best_f = kInfinity;
    double alternative = kInfinity;
  };

  // Where a child of the path's end stands in a traced frontier. In a tie the deepest node goes
  // first, and then the first of its siblings.
  Remarks PlaceOf(size_t waiting_index, double f) const {
    const auto among_siblings = static_cast<double>(waiting_index - calls_.back().first_child);
    return {.priority = f, .tie = among_siblings - path.size() * 0x1p24};
  }

  Choice BestChild() {
    Choice choice;
    search.budget.Tick(waiting.size() - calls_.back().first_child);
    for (size_t i = calls_.back().first_child; i < waiting.size(); ++i) {
      const double f = waiting[i].priority;
      choice.alternative = std::min(choice.alternative, std::max(f, choice.best_f));
      if (f < choice.best_f) choice = {i, f, choice.alternative};
    }
    return choice;
  }

  // Forgets the last node's children. It waits again, with their best f, unless it is a dead end.
  void Return(double f) {
    const Call call = calls_.back();
    calls_.pop_back();
    for (size_t i = call.first_child; i < waiting.size(); ++i) {
      if (waiting[i].priority == kInfinity) continue;
      --search.progress.frontier;
      TraceWaiting(NodeEvent::kCutOff, i, {.why = "forgotten for a better alternative"});
    }
    waiting.Truncate(call.first_child);
    path.Truncate(path.size() - 1);
    waiting[call.node].priority = f;
    if (f == kInfinity) return;
    JoinFrontier(search.progress);
    const uint64_t old_id = std::exchange(waiting[call.node].link.id, ++search.last_id);
    TraceWaiting(NodeEvent::kReopened, call.node,
                 {.other = old_id, .why = "with a backed-up f", .tie = PlaceOf(call.node, f).tie});
  }

  void TraceWaiting(NodeEvent event, size_t i, Remarks remarks) {
    if (!search.Wants(event)) return;
    remarks.priority = waiting[i].priority;
    EmitEvent(search, event, path.Describe(waiting[i].link, waiting.state(i)), remarks);
  }

  Array<Call> calls_;
};

}  // namespace

Outcome RecursiveBestFirst(Search& search) {
  RecursiveSearch recursion(search);
  if (const std::optional<Outcome> outcome = recursion.Run()) return *outcome;
  // Coming back to a forgotten subtree would find its solutions twice; one bounded pass does not.
  return SolutionsWithin(search, recursion.bound());
}

std::string_view UnmetForRecursiveBestFirst(Search& search) {
  if (search.options.duplicates == Duplicates::kGraph) return "keeps no table for a graph search";
  return UnmetForPathSearch(search, FirstSolution::kCheapest);
}

}  // namespace puzzled::search
