// Expressions.
#include "language/run/interpreter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace puzzled::language {
namespace {

constexpr Location kNoLocation = {1, 1, 1};
constexpr size_t kLongestQuotedState = 1000;

}  // namespace

Interpreter::Interpreter(const Instance& instance, Budget& budget, Mode mode)
    : instance_(instance),
      program_(instance.program()),
      constants_(mode == Mode::kConstants),
      meter_(budget),
      location_(&kNoLocation),
      unpacked_(program_.variables.size()),
      helper_frames_(program_.helpers.size()) {}

void Interpreter::Raise(const ValueError& error, States state, const std::string& action) const {
  RuleError::Details details = {error.what(), location_->line, location_->column,
                                Shorten(instance_.StateText(state), kLongestQuotedState),
                                Shorten(action, kLongestQuotedState)};
  const std::string message = fmt::format(
      "{}, line {}: {}, in {}state {}", program_.source.file(), details.line, details.cause,
      action.empty() ? "" : fmt::format("action {} from ", details.action), details.state);
  throw RuleError(message, std::move(details));
}

void Interpreter::Load(States state) {
  loaded_.assign(state.begin(), state.end());
  state_ = loaded_;
}

void Interpreter::Undo() {
  meter_.Spend(1 + state_.size() / 8);
  std::ranges::copy(loaded_, state_.begin());
}

void Interpreter::Enter(const Declaration& decl) {
  top_frame_.resize(decl.locals.size());
  frame_ = top_frame_.data();
  location_ = &decl.location;
  repeating_ = false;
  if (constants_) memo_.clear();
}

void Interpreter::SetPossible(States states) {
  possible_ = states;
  known_.clear();
}

Value Interpreter::Evaluate(const Expr& expr) {
  if (!expr.constant) return Compute(expr);
  Value scratch;
  const Value& value = Constant(expr, scratch);
  return &value == &scratch ? std::move(scratch) : Value(value);
}

// `Evaluate` without the copy, where the value already stands somewhere.
inline const Value& Interpreter::Peek(const Expr& expr, Value& scratch) {
  if (expr.kind == ExprKind::kLocal) return frame_[expr.index];
  if (expr.kind == ExprKind::kLiteral) return expr.value;
  if (expr.constant) return Constant(expr, scratch);
  return scratch = Compute(expr);
}

const Value& Interpreter::Constant(const Expr& expr, Value& scratch) {
  meter_.Spend(1);
  if (expr.kind == ExprKind::kLiteral) return expr.value;
  if (expr.kind == ExprKind::kConstant) return instance_.constant(expr.index);
  if (const Folded* folded = instance_.folded(expr)) {
    if (!folded->failed()) return folded->value;
    Locate(folded->error_location);
    throw ValueError(folded->error);
  }
  if (!repeating_) return scratch = Compute(expr);
  if (const auto found = memo_.find(expr.id); found != memo_.end()) return found->second;
  repeating_ = false;
  Value value = Compute(expr);
  repeating_ = true;
  return memo_[expr.id] = std::move(value);
}

Value Interpreter::Compute(const Expr& expr) {
  meter_.Spend(1);
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kLocal:
      return frame_[expr.index];
    case ExprKind::kVariable:
      return Read({&instance_.variables()[expr.index]});
    case ExprKind::kUnary:
    case ExprKind::kBinary:
      return Arithmetic(expr);
    case ExprKind::kCompare:
      return Comparison(expr);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      for (size_t i = 0; i + 1 < operands.size(); ++i) {
        Value value = Evaluate(operands[i]);
        if (Truth(value) == (expr.kind == ExprKind::kOr)) return value;
      }
      return Evaluate(operands.back());
    case ExprKind::kConditional:
      return Evaluate(operands[Holds(operands[0]) ? 1 : 2]);
    case ExprKind::kIndex:
      return Subscript(expr);
    case ExprKind::kBuiltin:
      return BuiltinCall(expr);
    case ExprKind::kCall:
      Call(expr);
      return std::move(returned_);
    case ExprKind::kKnown:
      return Known(expr);
    case ExprKind::kListComprehension:
    case ExprKind::kGenerator:
    case ExprKind::kSetComprehension:
    case ExprKind::kDictComprehension:
      return Comprehension(expr);
    case ExprKind::kFormat:
      return Format(expr);
    default:
      return Collect(expr);
  }
}

bool Interpreter::NamesPart(const Expr& expr) const {
  const Expr* root = &expr;
  size_t depth = 0;
  for (; root->kind == ExprKind::kIndex && depth <= kMaxDimensions; root = root->operands.data())
    ++depth;
  return root->kind == ExprKind::kVariable &&
         depth <= instance_.variables()[root->index].dimensions.size();
}

Interpreter::Part Interpreter::FindPart(const Expr& expr) {
  if (expr.kind == ExprKind::kVariable) return {&instance_.variables()[expr.index]};
  Part part = FindPart(expr.operands[0]);
  Value scratch;
  const Value& index = Peek(expr.operands[1], scratch);
  Locate(expr.location);
  meter_.Spend(1);
  const size_t place = Place(index, part.variable->dimensions[part.depth++], false);
  part.cell += place * part.variable->CellsBelow(part.depth);
  return part;
}

Value Interpreter::Read(const Part& part) {
  const Variable& variable = *part.variable;
  if (part.depth == variable.dimensions.size())
    return variable.domain.At(variable.Read(state_.data(), part.cell));
  if (part.depth > 0 || variable.cells == 0) {
    return variable.Unpack(state_.data(), part.depth, part.cell);
  }
  const States words = States(state_).subspan(
      variable.word, variable.WordOf(variable.cells - 1) - variable.word + 1);
  Unpacked& unpacked = unpacked_[&variable - instance_.variables().data()];
  meter_.Spend(words.size() / 4);
  if (!std::ranges::equal(words, unpacked.words)) {
    unpacked.value = variable.Unpack(state_.data());
    unpacked.words.assign(words.begin(), words.end());
  }
  return unpacked.value;
}

Value Interpreter::Subscript(const Expr& expr) {
  if (NamesPart(expr)) return Read(FindPart(expr));
  Value scratch[2];
  const Value& container = Peek(expr.operands[0], scratch[0]);
  const Value& index = Peek(expr.operands[1], scratch[1]);
  Locate(expr.location);
  return Index(container, index, constants_);
}

Value Interpreter::Arithmetic(const Expr& expr) {
  Value scratch[2];
  meter_.Spend(1);
  const Value& left = Peek(expr.operands[0], scratch[0]);
  const Value& right = expr.kind == ExprKind::kUnary ? left : Peek(expr.operands[1], scratch[1]);
  Locate(expr.location);
  return expr.kind == ExprKind::kUnary ? Unary(expr.unary, left) : Binary(expr.binary, left, right);
}

Value Interpreter::Comparison(const Expr& expr) {
  Value scratch[2];
  const Value* left = &Peek(expr.operands[0], scratch[0]);
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    meter_.Spend(1);
    const Value* right = &Peek(expr.operands[i], scratch[i % 2]);
    Locate(expr.location);
    if (!Compare(expr.comparisons[i - 1], *left, *right)) return Value::Bool(false);
    left = right;
  }
  return Value::Bool(true);
}

// Lists, sets, dicts and slices: all operands are evaluated, then put together.
Value Interpreter::Collect(const Expr& expr) {
  std::vector<Value> values;
  values.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) values.push_back(Evaluate(operand));
  Locate(expr.location);
  if (expr.kind == ExprKind::kSlice) return Slice(values[0], values[1], values[2], values[3]);
  if (expr.kind != ExprKind::kDict) {
    Value list = Value::List(std::move(values));
    return expr.kind == ExprKind::kSet ? Distinct(list) : list;
  }
  Value dict = Value::Dict();
  for (size_t i = 0; i < values.size(); i += 2) dict.Set(values[i], std::move(values[i + 1]));
  return dict;
}

Value Interpreter::ItemsOf(const Clause& clause) {
  Value iterable = Evaluate(clause.items);
  Locate(clause.items.location);
  return iterable.is_list() ? std::move(iterable) : Items(iterable);
}

void Interpreter::Bind(const Pattern& pattern, const Value& value) {
  meter_.Spend(1);
  if (!pattern.unpacks()) {
    frame_[pattern.slot] = value;
    return;
  }
  Locate(pattern.location);
  const Value list = Unpack(value, pattern.parts.size());
  for (size_t i = 0; i < pattern.parts.size(); ++i) Bind(pattern.parts[i], list.items()[i]);
}

bool Interpreter::Admits(const Clause& clause, const Value& item) {
  Bind(clause.pattern, item);
  for (const Expr& filter : clause.filters) {
    if (!Holds(filter)) return false;
  }
  return true;
}

// Calls `visit` for each combination, until it returns false. Returns whether it never did.
template <typename Visit>
bool Interpreter::Walk(std::span<const Clause> clauses, Visit& visit) {
  if (clauses.empty()) return visit();
  const Value list = ItemsOf(clauses[0]);
  const bool outer = std::exchange(repeating_, true);
  bool going = true;
  for (size_t i = 0; going && i < list.items().size(); ++i) {
    if (Admits(clauses[0], list.items()[i])) going = Walk(clauses.subspan(1), visit);
  }
  repeating_ = outer;
  return going;
}

Value Interpreter::Comprehension(const Expr& expr) {
  const bool is_dict = expr.kind == ExprKind::kDictComprehension;
  Value result = is_dict ? Value::Dict() : Value::List({});
  auto add = [&] {
    Value first = Evaluate(expr.operands[0]);
    Value second = is_dict ? Evaluate(expr.operands[1]) : Value();
    Locate(expr.location);
    if (is_dict) {
      result.Set(first, std::move(second));
    } else if (expr.kind != ExprKind::kSetComprehension || !result.Find(first)) {
      result.Append(std::move(first));
    }
    return true;
  };
  Walk(expr.clauses, add);
  return result;
}

Value Interpreter::RowNumbers(const Expr& parameter_name) {
  const Parameter& parameter =
      *std::ranges::find(instance_.parameters(), parameter_name.name, &Parameter::name);
  if (!parameter.row_numbers.is_none()) return parameter.row_numbers;
  Locate(parameter_name.location);
  if (!parameter.value.is_list() && !parameter.value.is_dict()) {
    throw ValueError(fmt::format("`row_numbers` does not work on {}", TypeName(parameter.value)));
  }
  const auto count = static_cast<int64_t>(parameter.value.size());
  return CallBuiltin(Builtin::kRange, std::array{Value::Int(1), Value::Int(count + 1)});
}

Value Interpreter::BuiltinCall(const Expr& expr) {
  const Expr& first = expr.operands[0];
  if (expr.builtin == Builtin::kRowNumbers) return RowNumbers(first);
  if (first.kind == ExprKind::kGenerator &&
      (expr.builtin == Builtin::kAny || expr.builtin == Builtin::kAll)) {
    const bool all = expr.builtin == Builtin::kAll;
    auto undecided = [&] { return Holds(first.operands[0]) == all; };
    return Value::Bool(Walk(first.clauses, undecided) == all);
  }
  if (first.kind == ExprKind::kGenerator && !first.constant && expr.builtin == Builtin::kSum &&
      expr.operands.size() == 1) {
    Value total = Value::Int(0);
    auto add = [&] {
      const Value item = Evaluate(first.operands[0]);
      Locate(expr.location);
      total = Binary(BinaryOp::kAdd, total, item);
      return true;
    };
    Walk(first.clauses, add);
    return total;
  }
  std::array<Value, 3> few;
  std::vector<Value> many(expr.operands.size() > few.size() ? expr.operands.size() : 0);
  const std::span<Value> values =
      many.empty() ? std::span<Value>(few).first(expr.operands.size()) : many;
  for (size_t i = 0; i < values.size(); ++i) values[i] = Evaluate(expr.operands[i]);
  Locate(expr.location);
  if (!expr.has_keyword) return CallBuiltin(expr.builtin, values);
  return CallBuiltin(expr.builtin, values.first(values.size() - 1), values.back());
}

Value Interpreter::Format(const Expr& expr) {
  std::string text;
  for (size_t i = 0; i < expr.operands.size(); i += 2) {
    const Value value = Evaluate(expr.operands[i]);
    const Value spec = Evaluate(expr.operands[i + 1]);
    Locate(expr.operands[i].location);
    text += FormatField(value, spec.text()).text();
    ExpectTextBytes(text.size());
  }
  return Value::Text(text);
}

Value Interpreter::Known(const Expr& expr) {
  Value key = Value::List({Value::Int(expr.id)});
  for (size_t i = 1; i < expr.operands.size(); ++i) key.Append(Evaluate(expr.operands[i]));
  if (const auto found = known_.find(key); found != known_.end()) return Value::Bool(found->second);
  const State own = state_;
  Value first;
  bool same = true;
  for (size_t at = 0; same && at < possible_.size(); at += own.size()) {
    std::ranges::copy(possible_.subspan(at, own.size()), state_.begin());
    meter_.Spend(own.size() / 8);
    const Value value = Evaluate(expr.operands[0]);
    if (at == 0) first = value;
    same = Compare(CompareOp::kEqual, first, value);
  }
  state_ = own;
  known_.emplace(std::move(key), same);
  return Value::Bool(same);
}

std::string Interpreter::Why(const std::optional<Expr>& why, std::string otherwise) {
  if (!why) return otherwise;
  // Explaining a search must not end it, so a "why" that fails says so and no more.
  Value* const frame = frame_;
  try {
    return Shorten(Str(Evaluate(*why)), kLongestQuotedState);
  } catch (const LimitError&) {
    throw;
  } catch (const ValueError& error) {
    frame_ = frame;
    return fmt::format("{} (its \"why\" fails: {})", otherwise, error.what());
  }
}

}  // namespace puzzled::language
