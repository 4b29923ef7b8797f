// Iterative-deepening A*, after Korf, "Depth-first iterative-deepening" (1985).
//
//   bound = h(start)
//   repeat:
//     search depth first, and cut off each child whose f = g + h is over the bound
//     if a goal was reached: return it
//     if nothing was cut off: return failure
//     bound = the least f that was cut off
#include <algorithm>

#include "search/loops/depth_first.h"
#include "search/speed/subtree_counter.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace {

// Returns the least f that was over the bound.
double CostBoundedPass(DepthFirstSearch& tree, SubtreeCounter& subtrees, double bound) {
  double next_bound = kInfinity;
  BeginIteration(tree.search, bound);
  subtrees.BeginPass(bound, tree.exhaustion.active());
  tree.PushStart();

  while (!tree.stack_empty() && !tree.done()) {
    const Link& node = tree.Pop();
    if (node.wins) {
      tree.ReportSolution();
    } else if (tree.AtDepthLimit()) {
      tree.CutOffAtDepthLimit();
    } else if (!subtrees.CountInstead(node.depth)) {  // For speed: a subtree that holds no goal.
      for (Child& child : tree.Expand()) {
        if (tree.IsCycle(child)) continue;
        const double f = tree.g(child) + tree.h(child);
        if (Cheaper(bound, f) && !tree.WinsAtOnce(child)) {
          next_bound = std::min(next_bound, f);
          tree.expander.Dropped(NodeEvent::kCutOff, child, {.why = "g + h is over the bound"});
        } else {
          tree.Push(child);
        }
      }
    }
  }
  return std::min(next_bound, subtrees.next_bound());
}

}  // namespace

Outcome IdaStar(Search& search) {
  DepthFirstSearch tree(search, Bounded::kByCost, CheapestIfTestedOnExpansion(search));
  SubtreeCounter subtrees(search);
  double bound = tree.expander.Root().estimate;
  while (bound != kInfinity && !tree.settled()) bound = CostBoundedPass(tree, subtrees, bound);
  return tree.answers.Finish();
}

Outcome SolutionsWithin(Search& search, double bound) {
  DepthFirstSearch tree(search, Bounded::kByCost, FirstSolution::kCheapest);
  SubtreeCounter subtrees(search);
  tree.exhaustion.GiveUp();  // One pass has no use for it.
  CostBoundedPass(tree, subtrees, bound);
  return tree.answers.Finish();
}

std::string_view UnmetForIdaStar(Search& search) {
  return UnmetForPathSearch(search, FirstSolution::kCheapest);
}

}  // namespace puzzled::search
