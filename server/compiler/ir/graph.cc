#include "compiler/ir/graph.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "model/limits.h"

namespace puzzled::compiler {
namespace {

// The most values that a node's source may have: enough for a bit's position in a word.
constexpr uint64_t kLargestSource = 72;

uint64_t Mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 29;
}

Range RangeOfAll(const std::vector<int64_t>& values) {
  const auto [least, greatest] = std::ranges::minmax(values);
  return {least, greatest};
}

bool GivesDecimal(Op op) {
  return op == Op::kToDecimal || (op >= Op::kDecimalAdd && op <= Op::kDecimalFloor);
}

bool Commutes(Op op) {
  return op == Op::kAdd || op == Op::kMultiply || op == Op::kAnd || op == Op::kOr ||
         op == Op::kXor || op == Op::kMin || op == Op::kMax || op == Op::kEqual;
}

// True if the operands exist, and have the number and the kinds that `op` takes.
[[maybe_unused]] bool HasValidOperands(const Graph& graph, Op op, std::span<const NodeId> ids) {
  const auto all_are = [&](std::span<const NodeId> some, bool decimal) {
    return std::ranges::all_of(some, [&](NodeId id) { return graph[id].decimal == decimal; });
  };
  if (std::ranges::any_of(ids, [&](NodeId id) { return id >= graph.size(); })) return false;
  if (op == Op::kSelect || op == Op::kChoose) {
    return ids.size() >= 3 && (op == Op::kChoose || ids.size() == 3) && !graph[ids[0]].decimal &&
           Range{0, std::ssize(ids) - 2}.Covers(graph.range(ids[0])) &&
           all_are(ids.subspan(1), graph[ids[1]].decimal);
  }
  using enum Op;
  const bool unary = op == kClamp || op == kCountOnes || op == kTrailingZeros ||
                     (op >= kTable && op <= kToInteger) ||
                     (op >= kDecimalNegate && op <= kDecimalFloor);
  const size_t count = op == kInsert ? 4 : unary ? 1 : 2;
  return op > kVariable && ids.size() == count && all_are(ids, op >= kToInteger);
}

[[maybe_unused]] bool IsCell(Range shift, int width, int64_t greatest) {
  return width < 64 && greatest >> width == 0 && Range{0, 64 - width}.Covers(shift);
}

}  // namespace

Graph::Graph() {
  Integer(0);
  Integer(1);
}

std::optional<int64_t> Graph::Known(NodeId id) const {
  if (nodes_[id].op != Op::kConstant) return std::nullopt;
  return nodes_[id].immediate;
}

NodeId Graph::Decimal(double value) { return Constant(std::bit_cast<int64_t>(value), true); }

NodeId Graph::Constant(int64_t bits, bool decimal) {
  return Intern({.decimal = decimal, .immediate = bits, .range = {bits, bits}});
}

NodeId Graph::Input(Op op, size_t index) {
  assert(op == Op::kWord || op == Op::kGoal);
  return Intern({.op = op, .immediate = static_cast<int64_t>(index)});
}

NodeId Graph::Variable(Range range, bool decimal) {
  return Intern({.op = Op::kVariable,
                 .decimal = decimal,
                 .immediate = size(),
                 .range = decimal ? Range{} : range});
}

NodeId Graph::Make(Op op, std::vector<NodeId> operands) {
  assert(HasValidOperands(*this, op, operands));
  if (Commutes(op)) {
    // The canonical order of operands: by age, with constants last.
    const auto rank = [&](NodeId id) { return std::pair(Known(id).has_value(), id); };
    if (rank(operands[1]) < rank(operands[0])) std::swap(operands[0], operands[1]);
  }
  if (const std::optional<NodeId> simpler = Simplify(op, operands)) return *simpler;
  const bool picks = op == Op::kSelect || op == Op::kChoose;
  const bool decimal = picks ? nodes_[operands[1]].decimal : GivesDecimal(op);
  return Finish({.op = op, .decimal = decimal, .operands = std::move(operands)});
}

NodeId Graph::Outside(NodeId value, Range range) {
  return Or(Less(value, Integer(range.low)), Less(Integer(range.high), value));
}

NodeId Graph::Clamp(NodeId value, int64_t greatest) {
  assert(greatest >= 0);
  if (Range{0, greatest}.Covers(range(value))) return value;
  return Finish({.op = Op::kClamp, .immediate = greatest, .operands = {value}});
}

NodeId Graph::Choose(NodeId index, const std::vector<NodeId>& options) {
  index = Clamp(index, static_cast<int64_t>(options.size()) - 1);
  const Range reach = range(index);
  std::vector<NodeId> reached(options.begin() + reach.low, options.begin() + reach.high + 1);
  if (std::ranges::all_of(reached, [&](NodeId id) { return id == reached[0]; })) return reached[0];
  index = Subtract(index, Integer(reach.low));
  if (reached.size() == 2) return Select(index, reached[1], reached[0]);
  if (std::ranges::all_of(reached, [&](NodeId id) { return Known(id).has_value(); })) {
    std::vector<int64_t> entries;
    entries.reserve(reached.size());
    for (const NodeId id : reached) entries.push_back(*Known(id));
    return Lookup(AddTable(std::move(entries), nodes_[reached[0]].decimal), index);
  }
  reached.insert(reached.begin(), Clamp(index, static_cast<int64_t>(reached.size()) - 1));
  return Make(Op::kChoose, std::move(reached));
}

TableId Graph::AddTable(std::vector<int64_t> entries, bool decimal) {
  assert(!entries.empty());
  uint64_t hash = decimal ? 1 : 0;
  for (const int64_t entry : entries) hash = Mix(hash, entry);
  for (auto [at, end] = tables_by_hash_.equal_range(hash); at != end; ++at) {
    const Table& other = tables_[at->second];
    if (other.decimal == decimal && other.entries == entries) return at->second;
  }
  table_entries_ += entries.size();
  if (table_entries_ > kMaxCompiledTableEntries) throw TooLarge("its tables would be too large");

  Table table{.range = RangeOfAll(entries), .decimal = decimal};
  table.counts_up = !decimal && table.range.Span() == entries.size() - 1 &&
                    std::ranges::adjacent_find(entries, std::greater_equal{}) == entries.end();
  if (!decimal && table.range == kBooleanRange && std::ranges::count(entries, 1) == 1) {
    table.only_one = std::ranges::find(entries, 1) - entries.begin();
  }
  table.entries = std::move(entries);
  tables_.push_back(std::move(table));
  return tables_by_hash_.emplace(hash, tables_.size() - 1)->second;
}

NodeId Graph::Lookup(TableId table, NodeId index) {
  const Table& found = tables_[table];
  if (found.only_one) return Equal(index, Integer(static_cast<int64_t>(*found.only_one)));
  index = Clamp(index, static_cast<int64_t>(found.entries.size()) - 1);
  if (found.counts_up) return Add(index, Integer(found.range.low));
  return Finish({.op = Op::kTable,
                 .decimal = found.decimal,
                 .immediate = table,
                 .operands = {index},
                 .range = found.range});
}

NodeId Graph::Field(NodeId word, NodeId shift, int width, int64_t greatest) {
  if (width == 0) return kFalse;
  assert(IsCell(range(shift), width, greatest));
  // Store-to-load forwarding: look back through the stores that are known to hit or miss this cell.
  while (nodes_[word].op == Op::kInsert) {
    const Node& store = nodes_[word];
    if (store.operands[1] == shift && store.immediate == width &&
        range(store.operands[2]).high <= greatest) {
      return store.operands[2];
    }
    // A copy of this very cell leaves it as it was, wherever the copy went.
    const Node& stored = nodes_[store.operands[2]];
    if (stored.op == Op::kField && stored.immediate == width && store.immediate == width &&
        stored.operands == std::vector<NodeId>{store.operands[0], shift} &&
        stored.range.high <= greatest) {
      return store.operands[2];
    }
    const Range read = range(shift);
    const Range written = range(store.operands[1]);
    if (read.high + width > written.low && written.high + store.immediate > read.low) break;
    word = store.operands[0];
  }
  return Finish(
      {.op = Op::kField, .immediate = width, .operands = {word, shift}, .range = {0, greatest}});
}

NodeId Graph::Insert(NodeId word, NodeId shift, int width, int64_t greatest, NodeId value) {
  if (width == 0) return word;
  assert(IsCell(range(shift), width, greatest));
  const Node& cell = nodes_[value];
  if (cell.op == Op::kField && cell.immediate == width &&
      cell.operands == std::vector<NodeId>{word, shift}) {
    return word;
  }
  return Finish(
      {.op = Op::kInsert, .immediate = width, .operands = {word, shift, value, Integer(greatest)}});
}

void Graph::Discard(NodeId first, size_t weight) {
  std::fill(weighed_.begin() + first, weighed_.end(), false);
  weight_ = weight;
}

int64_t Graph::Evaluate(const Node& node, std::span<const int64_t> operands) const {
  if (node.op == Op::kTable) return tables_[node.immediate].entries[operands[0]];
  const int64_t value = Fold(node.op, node.immediate, operands);
  return node.op == Op::kField ? std::min(value, node.range.high) : value;
}

// Works out a new node's range and values, and folds it to a constant or its source if it can.
NodeId Graph::Finish(Node node) {
  assert(HasValidOperands(*this, node.op, node.operands));
  if (std::ranges::all_of(node.operands, [&](NodeId id) { return Known(id).has_value(); })) {
    std::vector<int64_t> operands;
    operands.reserve(node.operands.size());
    for (const NodeId id : node.operands) operands.push_back(*Known(id));
    return Constant(Evaluate(node, operands), node.decimal);
  }
  if (node.op != Op::kTable && node.op != Op::kField && !node.decimal) {
    std::vector<Range> ranges;
    ranges.reserve(node.operands.size());
    for (const NodeId id : node.operands) ranges.push_back(range(id));
    node.range = Bound(node.op, node.immediate, ranges);
  }
  if (node.range.Span() > 0) Tabulate(node);
  if (node.range.Span() == 0) return Constant(node.range.low, node.decimal);
  if (node.decimal) node.range = {};
  if (node.source != kNoNode && !node.decimal && node.range == range(node.source) &&
      node.values.size() == node.range.Span() + 1 &&
      std::ranges::adjacent_find(node.values, std::greater_equal{}) == node.values.end()) {
    return node.source;
  }
  return Weigh(Intern(std::move(node)));
}

void Graph::Tabulate(Node& node) const {
  NodeId source = kNoNode;
  uint32_t steps = 1;
  for (const NodeId id : node.operands) {
    if (Known(id)) continue;
    const Node& operand = nodes_[id];
    const NodeId own = operand.source != kNoNode ? operand.source : id;
    if (range(own).Span() >= kLargestSource || (source != kNoNode && own != source)) return;
    source = own;
    steps = std::min(steps + operand.steps, 1000U);
  }
  const Range inputs = range(source);
  std::vector<int64_t> operands(node.operands.size());
  for (uint64_t i = 0; i <= inputs.Span(); ++i) {
    for (size_t k = 0; k < operands.size(); ++k) {
      const Node& operand = nodes_[node.operands[k]];
      if (operand.op == Op::kConstant) {
        operands[k] = operand.immediate;
      } else {
        operands[k] = operand.source != kNoNode ? operand.values[i] : inputs.low + i;
      }
    }
    node.values.push_back(Evaluate(node, operands));
  }
  node.source = source;
  node.steps = steps;
  node.range = RangeOfAll(node.values);
}

NodeId Graph::Intern(Node node) {
  assert(node.range.low <= node.range.high);
  assert(node.source == kNoNode || node.values.size() == range(node.source).Span() + 1);
  uint64_t hash = Mix(static_cast<uint64_t>(node.op), node.immediate);
  for (const NodeId id : node.operands) hash = Mix(hash, id);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    const Node& other = nodes_[at->second];
    if (other.op == node.op && other.decimal == node.decimal && other.immediate == node.immediate &&
        other.operands == node.operands && other.range == node.range) {
      return at->second;
    }
  }
  if (size() >= kMaxCompiledNodes) throw TooLarge("its code would be too long");
  bytes_ += 2 * sizeof(Node) + node.operands.size() * sizeof(NodeId) +
            node.values.capacity() * sizeof(int64_t);
  nodes_.push_back(std::move(node));
  weighed_.push_back(false);
  return by_hash_.emplace(hash, size() - 1)->second;
}

NodeId Graph::Weigh(NodeId id) {
  if (weighed_[id]) return id;
  weighed_[id] = true;
  const Node& node = nodes_[id];
  // A long chain on one source ends as a single load.
  if (node.steps <= 2) weight_ += node.op == Op::kChoose ? node.operands.size() : 1;
  return id;
}

}  // namespace puzzled::compiler
