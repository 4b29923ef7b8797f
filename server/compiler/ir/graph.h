// Makes nodes, folding and simplifying as it goes. Equal expressions get the same node, so work
// that several actions share is done once.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "compiler/ir/node.h"

namespace puzzled::compiler {

// The rules are past the size that is compiled. They still run, on the evaluator.
class TooLarge : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

using TableId = uint32_t;

struct Table {
  std::vector<int64_t> entries;
  Range range;
  bool decimal = false;
  bool counts_up = false;          // Each entry is one more than the last.
  std::optional<size_t> only_one;  // The entry that is 1, where all others are 0.
};

class Graph {
 public:
  static constexpr NodeId kFalse = 0;
  static constexpr NodeId kTrue = 1;

  Graph();

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  const Table& table(int64_t id) const { return tables_[id]; }
  Range range(NodeId id) const { return nodes_[id].range; }
  std::optional<int64_t> Known(NodeId id) const;

  NodeId Integer(int64_t value) { return Constant(value, false); }
  NodeId Bits(uint64_t bits) { return Integer(static_cast<int64_t>(bits)); }
  NodeId Decimal(double value);
  NodeId Constant(int64_t bits, bool decimal);
  NodeId Input(Op op, size_t index);  // `kWord` or `kGoal`.
  NodeId Variable(Range range, bool decimal);

  // Any operation without an immediate.
  NodeId Make(Op op, std::vector<NodeId> operands);

  NodeId Add(NodeId a, NodeId b) { return Make(Op::kAdd, {a, b}); }
  NodeId Subtract(NodeId a, NodeId b) { return Make(Op::kSubtract, {a, b}); }
  NodeId Multiply(NodeId a, NodeId b) { return Make(Op::kMultiply, {a, b}); }
  NodeId And(NodeId a, NodeId b) { return Make(Op::kAnd, {a, b}); }
  NodeId Or(NodeId a, NodeId b) { return Make(Op::kOr, {a, b}); }
  NodeId Not(NodeId boolean) { return Make(Op::kXor, {boolean, kTrue}); }
  NodeId Equal(NodeId a, NodeId b) { return Make(Op::kEqual, {a, b}); }
  NodeId Less(NodeId a, NodeId b) { return Make(Op::kLess, {a, b}); }
  NodeId Select(NodeId condition, NodeId a, NodeId b) {
    return Make(Op::kSelect, {condition, a, b});
  }
  NodeId Outside(NodeId value, Range range);
  NodeId Clamp(NodeId value, int64_t greatest);

  // An index that is out of range gives some one of the options or entries.
  NodeId Choose(NodeId index, const std::vector<NodeId>& options);
  NodeId Lookup(TableId table, NodeId index);
  TableId AddTable(std::vector<int64_t> entries, bool decimal = false);

  // A cell of a packed word. It must hold, and be given, only values from 0 to `greatest`.
  NodeId Field(NodeId word, NodeId shift, int width, int64_t greatest);
  NodeId Insert(NodeId word, NodeId shift, int width, int64_t greatest, NodeId value);

  // The value of a node that is no leaf, given its operands'.
  int64_t Evaluate(const Node& node, std::span<const int64_t> operands) const;

  // Roughly how many instructions the nodes so far come to. `Discard` takes those made since
  // `first` out of that count, until they are asked for again.
  size_t weight() const { return weight_; }
  void Discard(NodeId first, size_t weight);

  size_t bytes() const { return bytes_ + table_entries_ * sizeof(int64_t); }

 private:
  NodeId Intern(Node node);
  NodeId Finish(Node node);
  NodeId Weigh(NodeId id);
  void Tabulate(Node& node) const;
  std::optional<NodeId> Simplify(Op op, const std::vector<NodeId>& operands);
  std::optional<NodeId> SimplifySelect(NodeId condition, NodeId a, NodeId b);
  bool Negates(NodeId a, NodeId b) const;

  std::deque<Node> nodes_;  // A deque, so that references outlast additions.
  std::vector<bool> weighed_;
  std::unordered_multimap<uint64_t, NodeId> by_hash_;
  std::deque<Table> tables_;
  std::unordered_multimap<uint64_t, TableId> tables_by_hash_;
  size_t table_entries_ = 0;
  size_t weight_ = 0;
  size_t bytes_ = 0;
};

}  // namespace puzzled::compiler
