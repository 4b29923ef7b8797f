#include "compiler/ir/stores.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace puzzled::compiler {
namespace {

// The shift of the cell that a node reads, if it reads one at a known place.
std::optional<int64_t> ShiftRead(const Graph& graph, NodeId id) {
  return graph[id].op == Op::kField ? graph.Known(graph[id].operands[1]) : std::nullopt;
}

}  // namespace

Stores StoresOf(const Graph& graph, NodeId word) {
  Stores stores{word};
  for (; graph[stores.base].op == Op::kInsert; stores.base = graph[stores.base].operands[0]) {
    const Node& insert = graph[stores.base];
    const std::optional<int64_t> shift = graph.Known(insert.operands[1]);
    if (!shift) break;
    stores.by_shift.try_emplace(static_cast<int>(*shift),
                                Store{insert.operands[2], static_cast<int>(insert.immediate),
                                      graph[insert.operands[3]].immediate});
  }
  std::erase_if(stores.by_shift, [&](const auto& entry) {
    const auto& [shift, store] = entry;
    const Node& value = graph[store.value];
    return ShiftRead(graph, store.value) == shift && value.operands[0] == stores.base &&
           value.immediate == store.width;
  });
  return stores;
}

NodeId SelectByCell(Graph& graph, NodeId condition, NodeId a, NodeId b) {
  Stores all = StoresOf(graph, a);
  Stores others = StoresOf(graph, b);
  if (all.base != others.base) return graph.Select(condition, a, b);
  all.by_shift.merge(others.by_shift);
  NodeId word = b;
  for (const auto& [place, store] : all.by_shift) {
    const NodeId shift = graph.Integer(place);
    const NodeId chosen = graph.Field(a, shift, store.width, store.greatest);
    const NodeId other = graph.Field(b, shift, store.width, store.greatest);
    if (chosen == other) continue;
    word = graph.Insert(word, shift, store.width, store.greatest,
                        graph.Select(condition, chosen, other));
  }
  return word;
}

NodeId Assemble(Graph& graph, NodeId word) {
  const Stores stores = StoresOf(graph, word);
  if (stores.by_shift.empty()) return stores.base;
  uint64_t kept = ~uint64_t{0};
  uint64_t constant = 0;
  std::map<std::pair<NodeId, int64_t>, uint64_t> moved;  // By word and distance, where cells land.
  NodeId assembled = Graph::kFalse;
  for (const auto& [shift, store] : stores.by_shift) {
    kept &= ~store.Mask(shift);
    const Node& value = graph[store.value];
    const std::optional<int64_t> from = ShiftRead(graph, store.value);
    if (value.op == Op::kConstant) {
      constant |= static_cast<uint64_t>(value.immediate) << shift;
    } else if (from && value.immediate == store.width) {
      moved[{value.operands[0], shift - *from}] |= store.Mask(shift);
    } else {
      assembled =
          graph.Or(assembled, graph.Make(Op::kShiftLeft, {store.value, graph.Integer(shift)}));
    }
  }
  moved[{stores.base, 0}] |= kept;
  for (const auto& [move, landing] : moved) {
    const auto [source, distance] = move;
    const NodeId shifted = graph.Make(distance > 0 ? Op::kShiftLeft : Op::kShiftRight,
                                      {source, graph.Integer(std::abs(distance))});
    assembled = graph.Or(assembled, graph.And(shifted, graph.Bits(landing)));
  }
  return graph.Or(assembled, graph.Bits(constant));
}

}  // namespace puzzled::compiler
