// Depth-limited search, after Russell and Norvig, 4th edition, figure 3.12.
//
//   frontier = a stack that holds the start
//   while the frontier is not empty:
//     node = the newest node, taken from the frontier
//     if node is a goal: return it
//     if node is at the limit: note a cutoff
//     else: add each child that closes no cycle to the frontier
//   return cutoff if one was noted, else failure
#include "search/loops/depth_first.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {

Outcome DepthLimited(Search& search) {
  const uint64_t limit = search.budget.limits().depth;
  DepthFirstSearch tree(search, Bounded::kByDepth, FirstSolution::kAny);
  tree.exhaustion.GiveUp();  // One pass has no use for it.
  tree.PushStart();

  while (!tree.stack_empty() && !tree.done()) {
    const Link& node = tree.Pop();
    if (node.wins) {
      tree.ReportSolution();
    } else if (node.depth >= limit) {
      tree.CutOffAtDepthLimit();
    } else {
      for (const Child& child : tree.Expand()) {
        if (!tree.IsCycle(child)) tree.Push(child);
      }
    }
  }
  return tree.answers.Finish();
}

std::string_view UnmetForDepthLimited(Search& search) {
  if (search.budget.limits().depth == kUnlimited) return "needs a depth limit";
  return UnmetForPathSearch(search, FirstSolution::kAny);
}

}  // namespace puzzled::search
