#include "compiler/lowering/values/unify.h"

#include <algorithm>

#include "compiler/lowering/values/constants.h"
#include "compiler/lowering/values/sequences.h"

namespace puzzled::compiler {
namespace {

// A symbol that is not set on some path borrows from a path on which it is.
std::vector<Symbol> FillGaps(std::span<const Symbol> symbols) {
  const auto set = std::ranges::find_if(symbols, [](const Symbol& s) { return !s.is_nothing(); });
  std::vector<Symbol> filled;
  filled.reserve(symbols.size());
  for (const Symbol& symbol : symbols) filled.push_back(symbol.is_nothing() ? *set : symbol);
  return filled;
}

Symbol UnifyNumbers(Graph& graph, std::span<const Symbol> symbols, const MergeNodes& merge) {
  Type::Kind kind = Type::Kind::kBoolean;
  for (const Symbol& symbol : symbols) kind = std::max(kind, symbol.NumberKind());
  bool widened = false;
  std::vector<NodeId> nodes;
  for (const Symbol& symbol : symbols) {
    widened = widened || symbol.widened || symbol.NumberKind() != kind;
    const NodeId node = NodeOf(graph, symbol);
    const bool converts = kind == Type::Kind::kDecimal && !symbol.is_decimal();
    nodes.push_back(converts ? graph.Make(Op::kToDecimal, {node}) : node);
  }
  const auto all = kind == Type::Kind::kBoolean ? std::optional(kBooleanRange) : std::nullopt;
  return Number(graph, merge(nodes, all), kind, widened);
}

Symbol UnifyPicks(Builder& builder, std::span<const Symbol> symbols, Type type,
                  const MergeNodes& merge) {
  Graph& graph = builder.graph;
  std::shared_ptr<Options> options = symbols[0].options;
  std::vector<NodeId> places;
  if (std::ranges::all_of(symbols,
                          [&](const Symbol& s) { return s.is_pick() && s.options == options; })) {
    for (const Symbol& symbol : symbols) places.push_back(symbol.node);
  } else {
    OptionSet united;
    for (const Symbol& symbol : symbols) {
      if (symbol.is_constant()) {
        places.push_back(graph.Integer(united.Add(symbol.constant)));
        continue;
      }
      builder.Spend(symbol.options->values.size() / 16);
      std::vector<int64_t> moved;
      for (const Value& value : symbol.options->values) moved.push_back(united.Add(value));
      places.push_back(graph.Lookup(graph.AddTable(std::move(moved)), symbol.node));
    }
    if (!options || options->values.size() != united.size())
      options = united.Finish(std::move(type));
  }
  const auto last = static_cast<int64_t>(options->values.size()) - 1;
  for (NodeId& place : places) place = graph.Clamp(place, last);
  return PickOf(graph, options, merge(places, Range{0, last}));
}

Symbol UnifyLists(Builder& builder, std::span<const Symbol> symbols, const MergeNodes& merge) {
  std::vector<std::vector<Item>> lists;
  size_t longest = 0;
  for (const Symbol& symbol : symbols) {
    longest = std::max(longest, lists.emplace_back(ItemsOf(builder, symbol)).size());
  }
  std::vector<Item> items;
  for (size_t i = 0; i < longest; ++i) {
    std::vector<Symbol> values;
    std::vector<NodeId> present;
    for (const std::vector<Item>& list : lists) {
      values.push_back(i < list.size() ? list[i].value : Symbol());
      present.push_back(i < list.size() ? list[i].present : Graph::kFalse);
    }
    items.push_back({Unify(builder, values, merge), merge(present, kBooleanRange)});
  }
  return ListOf(std::move(items));
}

}  // namespace

Symbol Unify(Builder& builder, std::span<const Symbol> symbols, const MergeNodes& merge) {
  if (std::ranges::all_of(symbols, [&](const Symbol& s) { return s.SameAs(symbols[0]); })) {
    return symbols[0];
  }
  builder.Spend(symbols.size());
  const std::vector<Symbol> filled = FillGaps(symbols);
  if (std::ranges::all_of(filled, &Symbol::is_number)) {
    return UnifyNumbers(builder.graph, filled, merge);
  }
  Type type;
  for (const Symbol& symbol : filled) type = Meet(type, TypeOf(builder, symbol));
  if (std::ranges::all_of(filled, [](const Symbol& s) { return s.is_constant() || s.is_pick(); })) {
    return UnifyPicks(builder, filled, std::move(type), merge);
  }
  return UnifyLists(builder, filled, merge);
}

Symbol Either(Builder& builder, NodeId condition, const Symbol& a, const Symbol& b) {
  if (const std::optional<int64_t> known = builder.graph.Known(condition)) return *known ? a : b;
  return Unify(builder, std::array{a, b}, [&](std::span<const NodeId> nodes, auto) {
    return builder.graph.Select(condition, nodes[0], nodes[1]);
  });
}

Symbol OneOf(Builder& builder, NodeId index, std::span<const Symbol> symbols) {
  if (symbols.empty()) return {};
  if (const std::optional<int64_t> known = builder.graph.Known(index)) {
    return symbols[std::min<uint64_t>(*known, symbols.size() - 1)];
  }
  return Unify(builder, symbols, [&](std::span<const NodeId> nodes, auto) {
    return builder.graph.Choose(index, {nodes.begin(), nodes.end()});
  });
}

bool SameShape(const Symbol& a, const Symbol& b) {
  if (a.SameAs(b)) return true;
  if (a.shape != b.shape || a.number != b.number || a.widened != b.widened) return false;
  if (!a.is_listed()) return !a.is_constant() && !a.view && a.options == b.options;
  return std::ranges::equal(*a.items, *b.items, SameShape, &Item::value, &Item::value);
}

Type TypeOf(Builder& builder, const Symbol& symbol) {
  switch (symbol.shape) {
    case Symbol::Shape::kNothing:
      return {};
    case Symbol::Shape::kNumber:
      return {symbol.number};
    case Symbol::Shape::kPick:
      return symbol.options->type;
    case Symbol::Shape::kConstant:
      builder.Spend(symbol.constant.weight() / 64);
      return TypeOf(symbol.constant);
    case Symbol::Shape::kView: {
      const View& view = *symbol.view;
      Type item = view.capacity > 0 ? TypeOf(builder, view.at(Graph::kFalse)) : Type();
      if (!builder.graph.Known(view.length)) return {Type::Kind::kSequence, 0, {std::move(item)}};
      if (view.capacity == 0) return {Type::Kind::kTuple};
      return {Type::Kind::kTuple, static_cast<size_t>(view.capacity), {std::move(item)}};
    }
    case Symbol::Shape::kList:
      break;
  }
  builder.Spend(1 + symbol.items->size() / 4);
  std::vector<Type> items;
  for (const Item& item : *symbol.items) items.push_back(TypeOf(builder, item.value));
  Type tuple = TupleType(std::move(items));
  return IsDense(*symbol.items) ? tuple : Type{Type::Kind::kSequence, 0, {ItemType(tuple)}};
}

}  // namespace puzzled::compiler
