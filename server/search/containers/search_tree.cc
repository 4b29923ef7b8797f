#include "search/containers/search_tree.h"

namespace puzzled::search {

// The tree grows in small steps, so that the budget is not charged for much that is never used.
void SearchTree::Grow() {
  const size_t room = size_ + 1 + std::min<size_t>(size_ / 4, 8192 / words_);
  if (room >= kNoNode) throw Stopped(StopReason::kMemoryLimit);
  states_.resize(room * words_);
  moves_.resize(room);
  if (keeps_step_costs_) step_costs_.resize(room);
  records_.resize(room);
}

uint32_t SearchTree::move(NodeId node) const {
  if (moves_[node] < kLateMove) return moves_[node];
  return std::ranges::lower_bound(late_moves_, node, {}, &LateMove::node)->move;
}

double SearchTree::step_cost(NodeId node) const {
  if (keeps_step_costs_) return step_costs_[node];
  return records_[node].cost - records_[records_[node].parent].cost;
}

Node SearchTree::Describe(NodeId node) const {
  const Record& record = records_[node];
  Node described{
      .id = trace_id(node), .depth = record.depth, .cost = record.cost, .state = state(node)};
  if (record.parent != kNoNode) {
    described.parent = trace_id(record.parent);
    described.parent_state = state(record.parent);
    described.move = move(node);
  }
  return described;
}

Step SearchTree::StepTo(NodeId node) const {
  return {state(records_[node].parent), move(node), state(node), step_cost(node)};
}

PathView SearchTree::PathTo(NodeId node) {
  const double cost = records_[node].cost;
  path_.resize(records_[node].depth);
  for (size_t i = path_.size(); i > 0; --i, node = records_[node].parent) path_[i - 1] = node;
  return {state(node), path_.size(), cost, [this](size_t i) { return StepTo(path_[i]); }};
}

}  // namespace puzzled::search
