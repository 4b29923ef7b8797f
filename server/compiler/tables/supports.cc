#include "compiler/tables/supports.h"

#include <algorithm>
#include <iterator>

namespace puzzled::compiler {
namespace {

constexpr uint64_t kMostValuesAtOnce = 2'000'000;  // 16 MB.
constexpr uint64_t kMostValuesInAll = 40'000'000;  // About a fifth of a second.
constexpr size_t kMostKeysInAll = 1 << 18;         // Past this the tables would leave the cache.

}  // namespace

Support Together(const Support& a, const Support& b) {
  Support both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

const std::optional<Support>& Supports::Of(NodeId id) {
  while (found_.size() <= id) found_.push_back(Find(graph_[found_.size()]));
  return found_[id];
}

std::optional<Support> Supports::Find(const Node& node) const {
  if (node.operands.empty() && node.op != Op::kConstant) return std::nullopt;
  Support support;
  std::span operands = node.operands;
  if (node.op == Op::kField && graph_[operands[0]].op == Op::kWord) {
    const Range shift = graph_.range(operands[1]);
    if (!Range{0, 64 - node.immediate}.Covers(shift)) return std::nullopt;
    for (int64_t bit = shift.low; bit < shift.high + node.immediate; ++bit)
      support.push_back(static_cast<int>(graph_[operands[0]].immediate * 64 + bit));
    operands = operands.subspan(1);
  }
  for (const NodeId operand : operands) {
    const std::optional<Support>& more = found_[operand];
    if (!more) return std::nullopt;
    support = Together(support, *more);
  }
  if (support.size() > kMostKeyBits) return std::nullopt;
  return support;
}

NodeId Supports::Key(const Support& support) {
  NodeId key = Graph::kFalse;
  for (size_t first = 0, end = 0; first < support.size(); first = end) {
    do {
      ++end;
    } while (end < support.size() && support[end] == support[end - 1] + 1 &&
             support[end] % 64 != 0);
    const int width = static_cast<int>(end - first);
    const NodeId run = graph_.Field(graph_.Input(Op::kWord, support[first] / 64),
                                    graph_.Integer(support[first] % 64), width, (1 << width) - 1);
    key = graph_.Or(key, graph_.Make(Op::kShiftLeft, {run, graph_.Bits(first)}));
  }
  return key;
}

Cone Supports::ByKey(const Support& support, std::span<const NodeId> nodes) {
  Cone cone(graph_, nodes);
  const size_t keys = size_t{1} << support.size();
  const uint64_t values = keys * (cone.weight() + words_);
  values_ += values;
  keys_ += keys;
  if (values > kMostValuesAtOnce || values_ > kMostValuesInAll || keys_ > kMostKeysInAll)
    throw TooLarge("its tables would be too large");
  std::vector<Word> states(keys * words_);
  for (Word key = 0; key < keys; ++key) {
    for (size_t i = 0; i < support.size(); ++i)
      states[key * words_ + support[i] / 64] |= (key >> i & 1) << support[i] % 64;
  }
  cone.Evaluate(states, words_);
  return cone;
}

}  // namespace puzzled::compiler
