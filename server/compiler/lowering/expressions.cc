#include <algorithm>

#include "compiler/lowering/translator.h"
#include "compiler/lowering/values/cells.h"
#include "compiler/lowering/values/comparisons.h"
#include "compiler/lowering/values/constants.h"
#include "compiler/lowering/values/numbers.h"
#include "compiler/lowering/values/sequences.h"
#include "compiler/lowering/values/unify.h"

namespace puzzled::compiler {
namespace {

using language::ExprKind;

// A comprehension has code for each item. Where only a loose bound on their number is known, it
// gets code for this many, and the evaluator takes the states that have more.
constexpr int64_t kLoosestBound = 1024;
constexpr int64_t kGuessedLength = 128;

Value DictOf(std::span<const Value> keys_and_values) {
  Value dict = Value::Dict();
  for (size_t i = 0; i < keys_and_values.size(); i += 2)
    dict.Set(keys_and_values[i], keys_and_values[i + 1]);
  return dict;
}

Value Formatted(std::span<const Value> values_and_specs) {
  std::string text;
  for (size_t i = 0; i < values_and_specs.size(); i += 2) {
    text += language::FormatField(values_and_specs[i], values_and_specs[i + 1].text()).text();
  }
  return Value::Text(text);
}

}  // namespace

Symbol Translator::Evaluate(const Expr& expr) {
  return At(expr.location, [&] {
    const language::Folded* folded = instance_.folded(expr);
    if (folded == nullptr) return EvaluateHere(expr);
    if (folded->failed()) builder_.Bail(Graph::kTrue);
    return Symbol::Of(folded->value);
  });
}

std::vector<Symbol> Translator::EvaluateAll(std::span<const Expr> exprs) {
  std::vector<Symbol> values;
  values.reserve(exprs.size());
  for (const Expr& expr : exprs) values.push_back(Evaluate(expr));
  return values;
}

Symbol Translator::EvaluateHere(const Expr& expr) {
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kLiteral:
      return Symbol::Of(expr.value);
    case ExprKind::kConstant:
      return Symbol::Of(instance_.constant(expr.index));
    case ExprKind::kLocal: {
      const Binding& local = frame_->locals[expr.index];
      return local.slot ? builder_.slots[*local.slot] : local.value;
    }
    case ExprKind::kVariable:
      return Read(builder_, CellsOf(builder_, instance_.variables()[expr.index]));
    case ExprKind::kUnary:
      if (expr.unary == language::UnaryOp::kNot)
        return Boolean(graph_, graph_.Not(Condition(operands[0])));
      return LowerUnary(builder_, expr.unary, Evaluate(operands[0]));
    case ExprKind::kBinary: {
      const std::vector<Symbol> values = EvaluateAll(operands);
      return LowerBinary(builder_, expr.binary, values[0], values[1]);
    }
    case ExprKind::kCompare:
      return Chain(expr);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      return Decide(expr, false);
    case ExprKind::kConditional:
      return builder_.If(
          Condition(operands[0]), [&] { return Evaluate(operands[1]); },
          [&] { return Evaluate(operands[2]); });
    case ExprKind::kList: {
      std::vector<Item> items;
      for (Symbol& value : EvaluateAll(operands)) items.push_back({std::move(value)});
      return ListOf(std::move(items));
    }
    case ExprKind::kIndex: {
      const std::vector<Symbol> values = EvaluateAll(operands);
      return IndexOf(builder_, values[0], values[1]);
    }
    case ExprKind::kBuiltin:
      return BuiltinCall(expr);
    case ExprKind::kCall:
      return Call(expr);
    case ExprKind::kKnown:
      Evaluate(operands[0]);
      return Boolean(graph_, graph_.Variable(kBooleanRange, false));
    case ExprKind::kListComprehension:
    case ExprKind::kGenerator: {
      std::vector<Item> items;
      Gather(expr, 0, Graph::kTrue, items);
      return ListOf(std::move(items));
    }
    default:
      return ForConstantsOnly(expr);
  }
}

Symbol Translator::ForConstantsOnly(const Expr& expr) {
  const bool gathers = !expr.clauses.empty();
  std::vector<Symbol> operands;
  if (gathers) {
    std::vector<Item> items;
    Gather(expr, 0, Graph::kTrue, items);
    operands.push_back(ListOf(std::move(items)));
  } else {
    operands = EvaluateAll(expr.operands);
  }
  switch (expr.kind) {
    case ExprKind::kSlice:
      return OnConstants(builder_, "a slice", operands, [](std::span<const Value> v) {
        return language::Slice(v[0], v[1], v[2], v[3]);
      });
    case ExprKind::kFormat:
      return OnConstants(builder_, "an f-string", operands, Formatted);
    case ExprKind::kDict:
      return OnConstants(builder_, "a dict in braces", operands, DictOf);
    case ExprKind::kDictComprehension:
      return OnConstants(builder_, "a dict in braces", operands, [](std::span<const Value> pairs) {
        Value dict = Value::Dict();
        for (const Value& pair : pairs[0].items()) dict.Set(pair.items()[0], pair.items()[1]);
        return dict;
      });
    default:
      return OnConstants(
          builder_, "a set in braces", operands, [gathers](std::span<const Value> v) {
            return language::Distinct(gathers ? v[0] : Value::List({v.begin(), v.end()}));
          });
  }
}

// As a condition, `and` and `or` may join values of any types, since only their truth is used.
NodeId Translator::Condition(const Expr& expr) {
  const bool decides =
      (expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr) && !expr.constant;
  return At(expr.location,
            [&] { return TruthOf(builder_, decides ? Decide(expr, true) : Evaluate(expr)); });
}

Symbol Translator::Decide(const Expr& expr, bool as_condition) {
  return builder_.Block([&](Label end) {
    for (size_t operand = 0;; ++operand) {
      const Expr& part = expr.operands[operand];
      Symbol value = as_condition ? Boolean(graph_, Condition(part)) : Evaluate(part);
      if (operand + 1 == expr.operands.size()) return value;
      const NodeId truth = TruthOf(builder_, value);
      const bool stops_on = expr.kind == ExprKind::kOr;
      const NodeId stops = stops_on ? truth : graph_.Not(truth);
      if (stops == Graph::kTrue) return value;
      const bool boolean = value.is_number() && value.NumberKind() == Type::Kind::kBoolean;
      builder_.Jump(stops, end, boolean ? Symbol::Of(Value::Bool(stops_on)) : value);
    }
  });
}

Symbol Translator::Chain(const Expr& expr) {
  Symbol left = Evaluate(expr.operands[0]);
  const auto link = [&](size_t i) {
    const Symbol right = Evaluate(expr.operands[i + 1]);
    return LowerComparison(builder_, expr.comparisons[i], std::exchange(left, right), right);
  };
  return Boolean(graph_, AllOf(expr.comparisons.size(), link));
}

NodeId Translator::AllOf(size_t count, const std::function<NodeId(size_t)>& holds) {
  if (count <= 1) return count == 0 ? Graph::kTrue : holds(0);
  return NodeOf(graph_, builder_.Block([&](Label end) {
    for (size_t i = 0; i + 1 < count; ++i) {
      builder_.Jump(graph_.Not(holds(i)), end, Boolean(graph_, Graph::kFalse));
    }
    return Boolean(graph_, holds(count - 1));
  }));
}

Symbol Translator::Call(const Expr& call) {
  const language::HelperDecl& helper = program_.helpers[call.index];
  const std::vector<Symbol> arguments = EvaluateAll(call.operands);
  const Entered entered(*this, helper);
  for (size_t i = 0; i < arguments.size(); ++i) Bind(helper.parameters[i], arguments[i]);
  return builder_.Block([&](Label leave) {
    frame_->leave = leave;
    // A last `return` needs no jump.
    const Stmt& last = helper.body.back();
    for (const Stmt& stmt : helper.body) {
      if (&stmt == &last && last.kind == language::StmtKind::kReturn && last.value)
        return Evaluate(*last.value);
      RunOne(stmt);
    }
    return Symbol();
  });
}

void Translator::Bind(const language::Pattern& pattern, const Symbol& value) {
  if (pattern.unpacks()) {
    const std::vector<Symbol> parts =
        At(pattern.location, [&] { return Unpacked(builder_, value, pattern.parts.size()); });
    for (size_t i = 0; i < parts.size(); ++i) Bind(pattern.parts[i], parts[i]);
  } else if (frame_->declaration->locals[pattern.slot].reassigned) {
    frame_->locals[pattern.slot] = {.slot = builder_.AddSlot(value)};
  } else {
    frame_->locals[pattern.slot] = {value};
  }
}

// What a loop walks, whose items must be of one type whether or not the loop is unrolled.
Symbol Translator::Iterable(const Expr& expr) {
  return At(expr.location, [&] {
    Symbol items = Evaluate(expr);
    if (items.is_number()) ViewOf(builder_, items);
    if (items.is_list() && items.constant.weight() < kLoosestBound)
      ItemType(TypeOf(builder_, items));
    return items;
  });
}

NodeId Translator::AllHold(std::span<const Expr> filters) {
  return AllOf(filters.size(), [&](size_t i) { return Condition(filters[i]); });
}

void Translator::Filtered(std::span<const Expr> filters, const std::function<void()>& body) {
  builder_.When(AllHold(filters), body);
}

// An item's nodes may be used where its code was skipped: it is then absent, and they mean nothing.
void Translator::Gather(const Expr& comprehension, size_t clause, NodeId present,
                        std::vector<Item>& items) {
  if (clause == comprehension.clauses.size()) {
    std::vector<Item> parts;
    for (Symbol& value : EvaluateAll(comprehension.operands)) parts.push_back({std::move(value)});
    items.push_back({parts.size() == 1 ? parts[0].value : ListOf(std::move(parts)), present});
    return;
  }
  const Clause& current = comprehension.clauses[clause];
  Symbol source = Iterable(current.items);
  if (source.view && source.view->capacity > kLoosestBound && !graph_.Known(source.view->length)) {
    builder_.Bail(graph_.Less(graph_.Integer(kGuessedLength), source.view->length));
    source = OfView({source.view->length, kGuessedLength, source.view->at});
  }
  for (const Item& item : ItemsOf(builder_, source)) {
    builder_.When(item.present, [&] {
      Bind(current.pattern, item.value);
      const NodeId passes = AllHold(current.filters);
      builder_.When(passes, [&] {
        Gather(comprehension, clause + 1, graph_.And(present, graph_.And(item.present, passes)),
               items);
      });
    });
  }
}

}  // namespace puzzled::compiler
