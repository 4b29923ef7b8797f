// Iterative deepening, after Russell and Norvig, 4th edition, figure 3.12.
//
//   for limit = 0, 1, 2, ...:
//     result = depth-limited search with that limit
//     if result is not cutoff: return it
//
//   depth-limited search:
//     frontier = a stack that holds the start
//     while the frontier is not empty:
//       node = the newest node, taken from the frontier
//       if node is a goal: return it
//       if node is at the limit: note a cutoff
//       else: add each child that closes no cycle to the frontier
//     return cutoff if one was noted, else failure
//
// The book looks for a cycle when a node leaves the frontier. Looking before it joins expands the
// same nodes.
#include "search/loops/depth_first.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace {

enum class PassResult : uint8_t { kFailure, kCutoff, kSolved };

PassResult DepthLimitedPass(DepthFirstSearch& tree, uint64_t limit) {
  PassResult result = PassResult::kFailure;
  tree.PushStart();
  while (!tree.stack_empty() && !tree.done()) {
    const Link& node = tree.Pop();
    if (node.wins) {
      tree.ReportSolution();
    } else if (tree.AtDepthLimit()) {  // The request's own, which no deeper pass may cross.
      tree.CutOffAtDepthLimit();
    } else if (node.depth >= limit) {
      result = PassResult::kCutoff;
      tree.Trace(NodeEvent::kCutOff, {.why = kAtDepthLimit});
    } else {
      for (const Child& child : tree.Expand()) {
        if (!tree.IsCycle(child)) tree.Push(child);
      }
    }
  }
  return tree.done() ? PassResult::kSolved : result;
}

}  // namespace

Outcome IterativeDeepening(Search& search) {
  DepthFirstSearch tree(search, Bounded::kByDepth, Shallowest(search));
  for (uint64_t limit = 0;; ++limit) {
    BeginIteration(search, static_cast<double>(limit));
    const PassResult result = DepthLimitedPass(tree, limit);
    if (result != PassResult::kCutoff || tree.settled()) return tree.answers.Finish();
  }
}

std::string_view UnmetForIterativeDeepening(Search& search) {
  return UnmetForPathSearch(search, Shallowest(search));
}

}  // namespace puzzled::search
