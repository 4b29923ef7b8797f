// The nodes that a search keeps, numbered in order of arrival. A node's path never changes: a
// better path to its state is a new node.
#pragma once

#include <cassert>
#include <cstdint>

#include "model/memory.h"
#include "search/child.h"
#include "search/containers/state_index.h"
#include "search/search.h"

namespace puzzled::search {

using NodeId = StateId;
inline constexpr NodeId kNoNode = kNoState;

enum class Stage : uint32_t {
  kWaiting,  // In the frontier.
  kTaken,
  kDiscarded,  // Taken out of the frontier in favour of another.
};

// A node's priority, lowest first, as the weights of its depth, its cost and its estimate.
struct PriorityWeights {
  double depth = 0;
  double g = 0;
  double h = 0;

  double Of(uint32_t node_depth, double cost, double estimate) const {
    return depth * node_depth + g * cost + h * estimate;
  }
};

// A node as a frontier holds it. False for a child that did not become a node.
struct FrontierNode {
  NodeId id = kNoNode;
  double priority = 0;
  double estimate = 0;

  explicit operator bool() const { return id != kNoNode; }
};

// References and views are good until the next `Add`.
class SearchTree {
 public:
  static constexpr int kDepthBits = 28;
  static constexpr uint32_t kDeepest = (1 << kDepthBits) - 1;

  struct Record {
    double cost;
    NodeId parent;
    uint32_t depth : kDepthBits;
    Stage stage : 2;
    uint32_t wins : 1;
    uint32_t indexed : 1;  // This node stands for its state in the table of reached states.
  };

  explicit SearchTree(Search& search)
      : budget_(search.budget),
        words_(search.model.traits().words),
        keeps_step_costs_(!search.model.traits().integer_costs) {}

  size_t size() const { return size_; }
  size_t words() const { return words_; }
  Record& operator[](NodeId node) { return records_[node]; }
  const Record& operator[](NodeId node) const { return records_[node]; }
  States state(NodeId node) const { return states(node, 1); }
  States states(NodeId first, size_t count) const {
    return {states_.data() + first * words_, count * words_};
  }
  uint32_t move(NodeId node) const;
  double step_cost(NodeId node) const;
  uint64_t trace_id(NodeId node) const { return node < trace_ids_.size() ? trace_ids_[node] : 0; }

  NodeId Add(Record record, const Child& child, uint64_t trace_id) {
    if (!HasRoomFor(1)) Grow();
    if (trace_id != 0) AddTraceId(trace_id);
    return AddInRoom(record, child.state, child.move, child.step_cost);
  }

  // For the next node to be added.
  void AddTraceId(uint64_t trace_id) { trace_ids_.push_back(trace_id); }

  // Adding a node for which there is room keeps references and views good.
  bool HasRoomFor(size_t nodes) const { return size_ + nodes <= records_.size(); }
  [[gnu::always_inline]] NodeId AddInRoom(Record record, States added, uint32_t move,
                                          double step_cost) {
    assert(HasRoomFor(1) && added.size() == words_);
    assert(record.parent == kNoNode ? record.depth == 0
                                    : record.depth == records_[record.parent].depth + 1U);
    const auto node = static_cast<NodeId>(size_);
    if (move >= kLateMove) [[unlikely]]
      late_moves_.push_back({node, move});
    if (keeps_step_costs_) step_costs_[node] = step_cost;
    ++size_;
    records_[node] = record;
    CopyState(added, &states_[node * words_]);
    moves_[node] = static_cast<uint8_t>(std::min(move, kLateMove));
    return node;
  }

  void Prefetch(NodeId node) const {
    Fetch(&records_[node]);
    Fetch(state(node).data());
  }

  Node Describe(NodeId node) const;

  // The step by which a node that is no root was reached.
  Step StepTo(NodeId node) const;

  // The path from the root to a node. The view is good until the next call.
  PathView PathTo(NodeId node);

 private:
  // Nearly every move fits in a byte. The others are listed apart, in the order of their nodes.
  static constexpr uint32_t kLateMove = 255;
  struct LateMove {
    NodeId node;
    uint32_t move;
  };

  void Grow();

  Budget& budget_;
  size_t words_;
  size_t size_ = 0;        // The arrays with an item for each node are longer.
  bool keeps_step_costs_;  // A difference of two decimal sums would not be exact.
  Array<Record> records_{budget_};
  Array<Word> states_{budget_};
  Array<uint8_t> moves_{budget_};
  Array<LateMove> late_moves_{budget_};
  Array<double> step_costs_{budget_};
  Array<uint64_t> trace_ids_{budget_};  // Only for the nodes that were added while tracing.
  Array<NodeId> path_{budget_};
};

}  // namespace puzzled::search
