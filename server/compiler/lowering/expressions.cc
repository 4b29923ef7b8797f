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

Symbol Lowerable(const Value& constant) {
  if (!language::IsDynamic(constant)) return Symbol::Of(constant);
  throw Unsupported(
      constant.is_collection()
          ? "a constant that holds `None`, a function, an infinity or one of the `collections`"
      : constant.is_decimal() ? "an infinity"
                              : std::string(TypeName(constant)));
}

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
    return Lowerable(folded->value);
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
  if (expr.spreads) throw Unsupported("`*` before a value");
  switch (expr.kind) {
    case ExprKind::kWalrus:
      throw Unsupported("`:=`");
    case ExprKind::kOuter:
    case ExprKind::kInvoke:
    case ExprKind::kFunction:
    case ExprKind::kMethod:
      throw Unsupported("a function that is a value");
    case ExprKind::kLiteral:
      return Lowerable(expr.value);
    case ExprKind::kConstant:
      return Lowerable(instance_.constant(expr.index));
    case ExprKind::kLocal: {
      const Binding& local = frame_->locals[expr.index];
      if (local.is_set) builder_.Bail(graph_.Not(NodeOf(graph_, builder_.slots[*local.is_set])));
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
      return IndexOf(builder_, values[0],
                     expr.from_end ? FromEnd(builder_, values[0], values[1]) : values[1]);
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
      if (expr.kind == ExprKind::kGenerator &&
          (expr.use == language::Use::kIterator ||
           (expr.use == language::Use::kWalk && !expr.snapshot &&
            frame_->declaration->effects.shares)))
        throw Unsupported("a generator that is not used up at once");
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
      if (std::ranges::any_of(operands,
                              [](const Symbol& s) { return !s.is_number() && !s.is_text(); }))
        throw Unsupported("writing a collection as a text");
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
      return OnConstants(builder_, "a set in braces", operands,
                         [gathers](std::span<const Value> v) {
                           return Gathered(language::Flavor::kSet,
                                           gathers ? v[0] : Value::List({v.begin(), v.end()}));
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
  if (helper.recursive) throw Unsupported("recursion");
  if (helper.is_generator) throw Unsupported("`yield`");
  if (helper.variadic() || !call.keywords.empty())
    throw Unsupported("a call with named or `*` arguments");
  if (&call != discarded_ && helper.effects.acts())
    throw Unsupported("a helper that acts within an expression");
  if (helper.returns_value ? !helper.always_returns : &call != discarded_)
    throw Unsupported("a helper that may return `None`");
  std::vector<Symbol> arguments = EvaluateAll(call.operands);
  for (size_t i = arguments.size() + helper.defaults - helper.parameters.size();
       i < helper.defaults; ++i)
    arguments.push_back(Lowerable(instance_.constant(helper.first_default + static_cast<int>(i))));
  const Entered entered(*this, helper);
  return builder_.Block([&](Label leave) {
    for (size_t i = 0; i < arguments.size(); ++i) Bind(helper.parameters[i], arguments[i]);
    DeclarePlainLocals();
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
  if (std::ranges::any_of(pattern.parts, &language::Pattern::starred))
    throw Unsupported("`*` before a name");
  if (pattern.unpacks()) {
    const std::vector<Symbol> parts =
        At(pattern.location, [&] { return Unpacked(builder_, value, pattern.parts.size()); });
    for (size_t i = 0; i < parts.size(); ++i) Bind(pattern.parts[i], parts[i]);
  } else if (pattern.assigns) {
    SetPlainLocal(pattern.slot, value, false);
  } else if (frame_->declaration->locals[pattern.slot].reassigned) {
    frame_->locals[pattern.slot] = {.slot = builder_.AddSlot(value)};
  } else {
    frame_->locals[pattern.slot] = {value};
  }
}

void Translator::DeclarePlainLocals() {
  const std::vector<language::Local>& locals = frame_->declaration->locals;
  for (size_t i = 0; i < locals.size(); ++i) {
    if (locals[i].form != language::Local::Form::kPlain) continue;
    frame_->locals[i] = {.slot = builder_.AddSlot({}),
                         .is_set = builder_.AddSlot(Boolean(graph_, Graph::kFalse))};
  }
}

// `is_fresh` says that a list is shared with nothing that can change.
void Translator::SetPlainLocal(int local, const Symbol& value, bool is_fresh) {
  if (assigns_items_ && !is_fresh && !value.is_number() && !value.is_text())
    throw Unsupported("a local without `let` that may share a list that changes");
  const Binding& binding = frame_->locals[local];
  builder_.slots[*binding.slot] = value;
  if (binding.is_set) builder_.slots[*binding.is_set] = Boolean(graph_, Graph::kTrue);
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
