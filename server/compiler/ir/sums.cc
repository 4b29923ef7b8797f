#include "compiler/ir/sums.h"

#include <algorithm>
#include <utility>

namespace puzzled::compiler {
namespace {

// A byte needs no masking, and a sum's tables of 256 entries all stay in the nearest cache.
constexpr int kWindowBits = 8;
constexpr size_t kMostTerms = 4096;

NodeId WindowLookup(Graph& graph, NodeId word, std::span<const CellTerm> terms) {
  const int first = terms.front().shift;
  int width = 0;
  for (const CellTerm& term : terms) width = std::max(width, term.shift + term.width - first);
  std::vector<int64_t> entries(size_t{1} << width);
  for (size_t bits = 0; bits < entries.size(); ++bits) {
    for (const CellTerm& term : terms)
      entries[bits] += term.ValueAt(graph, bits >> (term.shift - first) & ((1 << term.width) - 1));
  }
  const NodeId window = graph.Field(word, graph.Integer(first), width, (1 << width) - 1);
  return graph.Lookup(graph.AddTable(std::move(entries)), window);
}

}  // namespace

int64_t CellTerm::ValueAt(const Graph& graph, uint64_t bits) const {
  const int64_t code = std::min(static_cast<int64_t>(bits), graph.range(cell).high);
  return term == cell ? code : graph[term].values[code];
}

std::optional<SplitSum> SplitIntoTerms(const Graph& graph, NodeId sum) {
  constexpr Range kSmall{-(int64_t{1} << 40), int64_t{1} << 40};
  SplitSum split;
  auto& [by_word, others] = split;
  std::vector<NodeId> pending{sum};
  for (size_t visits = 0; !pending.empty(); ++visits) {
    const NodeId id = pending.back();
    const Node& node = graph[id];
    pending.pop_back();
    if (visits > kMostTerms || !kSmall.Covers(node.range)) return std::nullopt;
    const NodeId cell = node.source != kNoNode ? node.source : id;
    const Node& field = graph[cell];
    if (field.op == Op::kField && field.source == kNoNode && field.immediate <= kWindowBits &&
        graph.Known(field.operands[1])) {
      by_word[field.operands[0]].push_back({id, cell,
                                            static_cast<int>(*graph.Known(field.operands[1])),
                                            static_cast<int>(field.immediate)});
    } else if (node.op == Op::kAdd) {
      pending.insert(pending.end(), node.operands.begin(), node.operands.end());
    } else {
      others.push_back(id);
    }
  }
  return split;
}

NodeId GatherSum(Graph& graph, NodeId sum) {
  std::optional<SplitSum> split = SplitIntoTerms(graph, sum);
  if (!split) return sum;
  auto& [by_word, others] = *split;
  bool gathered = false;
  for (auto& [word, terms] : by_word) {
    std::ranges::stable_sort(terms, {}, &CellTerm::shift);
    for (auto first = terms.begin(); first != terms.end();) {
      const auto last = std::find_if(first, terms.end(), [&](const CellTerm& term) {
        return term.shift + term.width > first->shift + kWindowBits;
      });
      gathered = gathered || last - first > 1;
      others.push_back(last - first > 1 ? WindowLookup(graph, word, {first, last}) : first->term);
      first = last;
    }
  }
  if (!gathered) return sum;
  NodeId total = Graph::kFalse;
  for (const NodeId term : others) total = graph.Add(total, term);
  return total;
}

}  // namespace puzzled::compiler
