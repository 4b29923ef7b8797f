// The bucketed priority queue, against a plain heap.
#include "search/containers/priority_queue.h"

#include <gtest/gtest.h>

#include <queue>
#include <tuple>

#include "search/random.h"
#include "support/graph_model.h"

namespace puzzled::test {
namespace {

using namespace search;

// Priority, estimate, name and signed age, as docs/strategies.md orders them; then the node.
using HeapEntry = std::tuple<double, double, std::string, int64_t, NodeId>;

HeapEntry EntryFor(TieBreak rule, const FrontierNode& node, const std::string& name) {
  const int64_t age = node.id;
  if (rule == TieBreak::kNewest) return {node.priority, 0, "", -age, node.id};
  if (rule == TieBreak::kLowestEstimate) return {node.priority, node.estimate, "", -age, node.id};
  return {node.priority, 0, rule == TieBreak::kAlphabetical ? name : "", age, node.id};
}

void CompareWithHeap(TieBreak rule, uint64_t seed) {
  const Graph graph = Graph::Parse("S>A S>AB S>B S>G");
  GraphModel model(graph);
  Budget budget;
  Observer observer;
  Search search{model, {.tie_break = rule}, budget, observer};
  SearchTree tree(search);
  PriorityQueue queue(search, tree);
  std::priority_queue<HeapEntry, std::vector<HeapEntry>, std::greater<>> heap;

  // From a few ranks that share buckets, to more than the table of recent buckets holds.
  Random random(seed);
  const uint64_t ranks = uint64_t{2} << seed % 14;
  const uint64_t pushes_in_ten = 5 + seed % 4;
  for (int step = 0; step < 3000 || !heap.empty(); ++step) {
    if (step < 3000 && (heap.empty() || random.Below(10) < pushes_in_ten)) {
      const State state = model.StateOf(random.Below(graph.vertices.size()));
      const FrontierNode node{tree.Add({.parent = kNoNode}, {.state = state}, 0),
                              static_cast<double>(random.Below(ranks)) / 4,
                              static_cast<double>(random.Below(3))};
      queue.Push(node);
      heap.push(EntryFor(rule, node, model.StateText(state)));
      continue;
    }
    ASSERT_FALSE(queue.empty());
    std::array<NodeId, 1> first{};
    ASSERT_EQ(queue.Peek(first), 1U);
    ASSERT_EQ(first[0], std::get<NodeId>(heap.top()));
    ASSERT_EQ(queue.lowest_priority(), std::get<0>(heap.top()));
    ASSERT_EQ(queue.Pop().id, std::get<NodeId>(heap.top()));
    heap.pop();
  }
  EXPECT_TRUE(queue.empty());
}

TEST(PriorityQueue, PopsAsAPlainHeapDoes) {
  for (const TieBreak rule :
       {TieBreak::kOldest, TieBreak::kNewest, TieBreak::kLowestEstimate, TieBreak::kAlphabetical}) {
    for (uint64_t seed = 0; seed < 28 && !HasFailure(); ++seed) {
      SCOPED_TRACE(testing::Message() << "rule " << static_cast<int>(rule) << ", seed " << seed);
      CompareWithHeap(rule, seed);
    }
  }
}

}  // namespace
}  // namespace puzzled::test
