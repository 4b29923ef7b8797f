#include "compiler/lowering/values/symbol.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/limits.h"

namespace puzzled::compiler {

namespace {

// Symbols are walked by recursion, and a run of `let`s can nest them without end.
int Deeper(int depth) {
  if (depth > kMaxCompiledNesting) throw TooLarge("its lists are nested too deeply");
  return depth + 1;
}

}  // namespace

Type::Kind Symbol::NumberKind() const { return is_constant() ? KindOf(constant) : number; }

const Value& Symbol::Sample() const { return is_pick() ? options->values[0] : constant; }

bool Symbol::SameAs(const Symbol& other) const {
  if (shape != other.shape) return false;
  if (is_constant()) return Identical(constant, other.constant);
  return node == other.node && number == other.number && widened == other.widened &&
         options == other.options && items == other.items && view == other.view;
}

Value NumberValue(Type::Kind kind, int64_t bits) {
  if (kind == Type::Kind::kDecimal) return Value::Decimal(std::bit_cast<double>(bits));
  return kind == Type::Kind::kBoolean ? Value::Bool(bits != 0) : Value::Int(bits);
}

Symbol Number(const Graph& graph, NodeId node, Type::Kind kind, bool widened) {
  const std::optional<int64_t> known = graph.Known(node);
  if (known && !widened &&
      (kind != Type::Kind::kDecimal || std::isfinite(std::bit_cast<double>(*known)))) {
    return Symbol::Of(NumberValue(kind, *known));
  }
  return {.shape = Symbol::Shape::kNumber, .number = kind, .widened = widened, .node = node};
}

Symbol PickOf(const Graph& graph, std::shared_ptr<Options> options, NodeId place) {
  if (const std::optional<int64_t> known = graph.Known(place)) {
    return Symbol::Of(options->values[std::min<uint64_t>(*known, options->values.size() - 1)]);
  }
  return {.shape = Symbol::Shape::kPick, .node = place, .options = std::move(options)};
}

Symbol ListOf(std::vector<Item> items) {
  std::erase_if(items, [](const Item& item) {
    return item.present == Graph::kFalse || item.value.is_nothing();
  });
  if (std::ranges::all_of(items, [](const Item& item) {
        return item.present == Graph::kTrue && item.value.is_constant();
      })) {
    std::vector<Value> values;
    values.reserve(items.size());
    for (Item& item : items) values.push_back(std::move(item.value.constant));
    const Value list = Value::List(std::move(values));
    list.weight();  // Throws where it is too large or too deep to walk.
    return Symbol::Of(list);
  }
  int depth = 0;
  for (const Item& item : items) depth = std::max(depth, item.value.depth);
  return {.shape = Symbol::Shape::kList,
          .depth = Deeper(depth),
          .items = std::make_shared<const std::vector<Item>>(std::move(items))};
}

Symbol OfView(View view) {
  view.depth = Deeper(view.depth);
  return {.shape = Symbol::Shape::kView,
          .depth = view.depth,
          .view = std::make_shared<const View>(std::move(view))};
}

NodeId NodeOf(Graph& graph, const Symbol& number) {
  if (!number.is_constant()) return number.node;
  const Value& value = number.constant;
  return value.is_decimal() ? graph.Decimal(value.number()) : graph.Integer(value.integer());
}

}  // namespace puzzled::compiler
