#include "compiler/ir/cone.h"

#include <algorithm>
#include <unordered_set>

namespace puzzled::compiler {
namespace {

std::span<const NodeId> InputsOf(const Node& node) {
  return node.source != kNoNode ? std::span(&node.source, 1) : node.operands;
}

}  // namespace

Cone::Cone(const Graph& graph, std::span<const NodeId> roots) : graph_(&graph) {
  std::unordered_set<NodeId> seen{kNoNode};
  const auto add = [&](std::span<const NodeId> ids) {
    for (const NodeId id : ids) {
      if (seen.insert(id).second) nodes_.push_back(id);
    }
  };
  add(roots);
  for (size_t done = 0; done < nodes_.size();) add(InputsOf(graph[nodes_[done++]]));
  std::ranges::sort(nodes_);
  for (const NodeId id : nodes_) {
    const size_t inputs = InputsOf(graph[id]).size();
    weight_ += graph[id].op == Op::kChoose ? inputs : std::min<size_t>(inputs, 1);
  }
}

std::span<const int64_t> Cone::operator[](NodeId id) const {
  const size_t place = std::ranges::lower_bound(nodes_, id) - nodes_.begin();
  return std::span(values_).subspan(place * states_, states_);
}

void Cone::Evaluate(States states, size_t words) {
  states_ = states.size() / words;
  values_.resize(nodes_.size() * states_);
  auto value = values_.begin();
  for (const NodeId id : nodes_) {
    const Node& node = (*graph_)[id];
    std::vector<std::span<const int64_t>> inputs;
    for (const NodeId input : InputsOf(node)) inputs.push_back((*this)[input]);
    const int64_t least = node.source != kNoNode ? graph_->range(node.source).low : 0;
    std::vector<int64_t> operands(inputs.size());
    for (size_t state = 0; state < states_; ++state, ++value) {
      if (node.source != kNoNode) {
        *value = node.values[inputs[0][state] - least];
      } else if (node.op == Op::kWord) {
        *value = static_cast<int64_t>(states[state * words + node.immediate]);
      } else {
        for (size_t i = 0; i < inputs.size(); ++i) operands[i] = inputs[i][state];
        *value = inputs.empty() ? node.immediate : graph_->Evaluate(node, operands);
      }
    }
  }
}

}  // namespace puzzled::compiler
