// `Builder`'s splitting into cases.
//
// A loop over what a cell of the state picks, such as the squares of the block that stands there,
// has a length and items that are known only at run time. Lowered once for each value of the cell,
// all of that is constant. Which cell matters shows only when the loop is reached, so the lowering
// then goes back to the last place that can be split, and begins again from there.
#include <utility>

#include "compiler/lowering/builder.h"

namespace puzzled::compiler {
namespace {

constexpr uint64_t kMostCases = 8;

struct WantsCases : std::exception {
  explicit WantsCases(NodeId wanted) : cell(wanted) {}
  NodeId cell;
};

// Gives a variable a value for as long as it lives.
template <typename T>
class Setting {
 public:
  Setting(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

// The cell of the given state on which alone a node depends, if it has few values.
std::optional<NodeId> DecidingCell(const Graph& graph, NodeId id) {
  const NodeId source = graph[id].source != kNoNode ? graph[id].source : id;
  const Node& cell = graph[source];
  const bool suits = cell.op == Op::kField && graph[cell.operands[0]].op == Op::kWord &&
                     graph.Known(cell.operands[1]) && cell.range.Span() < kMostCases;
  return suits ? std::optional(source) : std::nullopt;
}

}  // namespace

void Builder::AskForCases(const Symbol& iterable) {
  if (split_ == nullptr || in_case_) return;
  const NodeId decider = iterable.is_pick() ? iterable.node
                         : iterable.view
                             ? iterable.view->counts_from.value_or(iterable.view->length)
                             : Graph::kFalse;
  const std::optional<NodeId> cell = DecidingCell(graph, decider);
  if (!cell) return;
  if (style_.splits_into_cases) throw WantsCases(*cell);
  held_back_ = true;
}

void Builder::ByCases(const std::function<void()>& body) {
  const std::vector<Symbol> before = slots;
  const Flow::Checkpoint checkpoint = flow_.Save();
  const int loop_depth = loop_depth_;
  NodeId cell = kNoNode;
  Split* const outer = split_;
  try {
    Split split;
    const Setting entered(split_, &split);
    return body();
  } catch (const WantsCases& wants) {
    cell = wants.cell;
  }
  // A cell that the first two places within another both want is better decided once, out there.
  if (outer != nullptr && outer->size() < 2) {
    outer->push_back(cell);
    if (*outer == Split{cell, cell}) throw WantsCases(cell);
  }
  flow_.Restore(checkpoint);
  slots = before;
  loop_depth_ = loop_depth;
  EachCase(cell, body);
}

// Storing in the cell the value that it has makes every read of it a constant.
void Builder::EachCase(NodeId cell, const std::function<void()>& body) {
  const Node& field = graph[cell];
  const size_t word = graph[field.operands[0]].immediate;
  const Symbol unchanged = slots[word];
  const Setting entered(in_case_, true);
  Block([&](Label end) {
    flow_.KeepBranches();
    for (int64_t value = 0; value <= field.range.high; ++value) {
      const NodeId code = graph.Integer(value);
      Block([&](Label other) {
        flow_.KeepBranches();
        if (value < field.range.high) Jump(graph.Not(graph.Equal(cell, code)), other);
        slots[word] =
            Number(graph, graph.Insert(NodeOf(graph, unchanged), field.operands[1],
                                       static_cast<int>(field.immediate), field.range.high, code));
        body();
        slots[word] = unchanged;
        Jump(Graph::kTrue, end);
        return Symbol();
      });
    }
    return Symbol();
  });
}

}  // namespace puzzled::compiler
