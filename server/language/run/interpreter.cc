// Expressions.
#include "language/run/interpreter.h"

#include <algorithm>

#include "base/text.h"
#include "language/values/errors.h"

namespace puzzled::language {
namespace {

constexpr Location kNoLocation = {1, 1, 1};
constexpr size_t kLongestQuotedState = 1000;

// Whether a value holds no iterator, and no function that may hold one.
bool CanBeFolded(const Value& value, int depth) {
  if (!value.is_counted() || value.is_text()) return true;
  if (!value.is_collection()) return false;
  Spend(1 + value.size() / 8);
  const auto can = [depth](const Value& part) { return CanBeFolded(part, Deeper(depth)); };
  return std::ranges::all_of(value.items(), can) && std::ranges::all_of(value.values(), can) &&
         can(value.extra());
}

bool IsTemplate(const Value& value) {
  return value.is_collection() && value.guard() == Guard::kTemplate;
}

}  // namespace

Interpreter::Session::Session(Interpreter& interpreter)
    : metered_(interpreter.meter_),
      cycles_(interpreter.state_.changed()),
      outer_(std::exchange(running_, &interpreter)) {
  interpreter.loop_blamed_ = false;
}

Interpreter::Session::~Session() {
  running_->state_.CloseAll();
  running_->returned_ = {};
  running_ = outer_;
}

Interpreter::Interpreter(const Instance& instance, ValueTable& table, Budget& budget, Folds* folds)
    : instance_(instance),
      program_(instance.program()),
      folds_(folds),
      meter_(budget),
      location_(&kNoLocation),
      state_(instance.variables(), table, budget),
      top_frame_(MakeFrame(0)),
      frame_(TopFrame()),
      memos_(program_.helpers.begin(), program_.helpers.end()) {}

void Interpreter::Raise(const ValueError& error, States state, const std::string& action) const {
  RuleError::Details details = {
      error.what(), location_->line, location_->column,
      Shorten(instance_.StateText(state, state_.table()), kLongestQuotedState),
      Shorten(action, kLongestQuotedState)};
  const std::string message = fmt::format(
      "{}, line {}: {}, in {}state {}", program_.source.file(), details.line, details.cause,
      action.empty() ? "" : fmt::format("action {} from ", details.action), details.state);
  throw RuleError(message, std::move(details));
}

Value Interpreter::MakeFrame(size_t locals) {
  Value list = Value::Empty(Flavor::kList, locals + 1);
  for (size_t i = 0; i <= locals; ++i) PushUnchecked(list, {});
  return list;
}

void Interpreter::Enter(const Declaration& decl) {
  const Object& frame = top_frame_.object();
  if (frame.size <= decl.locals.size() || frame.references > 1)
    top_frame_ = MakeFrame(decl.locals.size());
  frame_ = TopFrame();
  if (decl.effects.shares) std::fill_n(frame_.slots, decl.locals.size(), Value());
  location_ = &decl.location;
  lets_need_copies_ = decl.effects.assigns_items || folds_ != nullptr;
  repeating_ = false;
}

void Interpreter::SetPossible(States states) {
  const Meter::Scope scope(meter_);
  possible_ = states;
  known_.clear();
}

Value Interpreter::EvaluateFurther(const Expr& expr) {
  if (expr.kind == ExprKind::kLiteral && expr.value.immutable()) return expr.value;
  if (expr.quick_steps > 0 && expr.kind != ExprKind::kVariable) {
    meter_.Spend(expr.quick_steps);
    const Value::Plain plain = Quick(expr);
    if (plain.type != Value::Type::kAbsent && plain.type < Value::Type::kText)
      return Value::Lent(plain);
    if (plain.type != Value::Type::kAbsent) {
      Object& object = Value::Lent(plain).object();
      if (!object.frozen()) {
        ++object.references;
        return Value::Adopt(&object);
      }
      return object.guard == Guard::kTemplate && program_.shares ? Instantiate(Value::Lent(plain))
                                                                 : Value::Lent(plain);
    }
  }
  if (expr.kind > ExprKind::kVariable && expr.kind != ExprKind::kIndex && !expr.constant)
    return Compute(expr);
  Value scratch;
  const Value& value = Peek(expr, scratch);
  if (IsTemplate(value) && program_.shares) return Instantiate(value);
  if (&value != &scratch) return value;
  return scratch;
}

Value Interpreter::Borrow(const Expr& expr) {
  Value scratch;
  const Value& value = Peek(expr, scratch);
  const bool lends_parts =
      IsTemplate(value) && (value.object().flags & Object::kHoldsChangeable) != 0;
  if (lends_parts && program_.shares) return Instantiate(value);
  if (&value != &scratch) return value;
  return scratch;
}

const Value& Interpreter::PeekFurther(const Expr& expr, Value& scratch) {
  if (expr.constant) return Constant(expr, scratch);
  switch (expr.kind) {
    case ExprKind::kIndex:
      return Subscript(expr, scratch);
    case ExprKind::kVariable:
      return state_.Read(expr.index, scratch);
    case ExprKind::kOuter: {
      const Value& value = OuterFrame(expr).items()[expr.index + 1];
      if (value.is_absent()) ThrowUnset(expr);
      return value;
    }
    default:
      return scratch = EvaluateFurther(expr);
  }
}

// Peeks at a value that must outlast the evaluation of `next`.
inline const Value& Interpreter::PeekBefore(const Expr& expr, const Expr& next, Value& scratch) {
  const Value& value = Peek(expr, scratch);
  return next.changes ? scratch = Value(value) : value;
}

void Interpreter::ThrowUnset(const Expr& name) {
  Locate(name.location);
  if (name.kind == ExprKind::kConstant)
    ThrowError("`{}` is used before it is computed; declare it further up", name.name);
  ThrowError("the local `{}` is read before it has been given a value", name.name);
}

const Value& Interpreter::OuterFrame(const Expr& name) {
  const Value* frame = frame_.slots - 1;
  for (int level = 1; level < name.level && frame->size() > 0; ++level)
    frame = frame->items().data();
  if (frame->size() == 0) ThrowUnset(name);  // A `CycleBreaker` has emptied it.
  return *frame;
}

const Value& Interpreter::Constant(const Expr& expr, Value& scratch) {
  if (expr.kind == ExprKind::kConstant) {
    const Value& value = instance_.constant(expr.index);
    if (value.is_absent()) ThrowUnset(expr);
    return value;
  }
  const Folded* folded = instance_.folded(expr);
  if (folded == nullptr && folds_ != nullptr && repeating_ && !folds_->tried(expr)) {
    repeating_ = false;
    Fold(expr);
    repeating_ = true;
    folded = instance_.folded(expr);
  }
  if (folded == nullptr)
    return expr.kind == ExprKind::kIndex ? Subscript(expr, scratch) : scratch = Compute(expr);
  if (!folded->failed()) return folded->value;
  Locate(folded->error_location);
  throw ValueError(folded->error);
}

void Interpreter::Fold(const Expr& expr) {
  folds_->NoteTried(expr);
  Value value = Evaluate(expr);
  if (value.is_iterator() && expr.use == Use::kWalk) value = Items(value);
  Locate(expr.location);
  if (CanBeFolded(value, 0) || expr.kind == ExprKind::kFunction)
    folds_->Add(expr, {folds_->pool().Freeze(value, Guard::kTemplate)});
}

bool Interpreter::Holds(const Expr& condition) {
  if (condition.quick_steps > 0) {
    meter_.Spend(condition.quick_steps);
    if (const Value::Plain plain = Quick(condition); plain.type != Value::Type::kAbsent)
      return Truth(Value::Lent(plain));
  }
  if (!condition.constant) {
    switch (condition.kind) {
      case ExprKind::kCompare:
        return Comparison(condition);
      case ExprKind::kAnd:
      case ExprKind::kOr:
        for (const Expr& operand : condition.operands) {
          if (Holds(operand) == (condition.kind == ExprKind::kOr))
            return condition.kind == ExprKind::kOr;
        }
        return condition.kind == ExprKind::kAnd;
      case ExprKind::kUnary:
        if (condition.unary == UnaryOp::kNot) return !Holds(condition.operands[0]);
        break;
      default:
        break;
    }
  }
  meter_.Spend(1);
  Value scratch;
  return Truth(Peek(condition, scratch));
}

inline Value Interpreter::Compute(const Expr& expr) {
  return expr.per_state ? ComputeOnce(expr) : ComputeNow(expr);
}

Value Interpreter::ComputeOnce(const Expr& expr) {
  if (!state_.as_loaded()) return ComputeNow(expr);
  auto& [known, load] = per_state_[expr.id];
  if (load == state_.loads()) return Reused(known);
  Value value = ComputeNow(expr);
  if (state_.as_loaded() && CanBeReused(value)) {
    known = Reused(value);
    load = state_.loads();
  }
  return value;
}

Value Interpreter::ComputeNow(const Expr& expr) {
  meter_.Spend(1);
  const std::vector<Expr>& operands = expr.operands;
  switch (expr.kind) {
    case ExprKind::kBinary:
      return Arithmetic(expr);
    case ExprKind::kCompare:
      return Value::Bool(Comparison(expr));
    case ExprKind::kConditional:
      return Evaluate(operands[Holds(operands[0]) ? 1 : 2]);
    case ExprKind::kList:
      return Collect(expr);
    case ExprKind::kBuiltin:
      return BuiltinCall(expr);
    case ExprKind::kListComprehension:
    case ExprKind::kGenerator:
    case ExprKind::kSetComprehension:
    case ExprKind::kDictComprehension:
      return Comprehension(expr);
    default:
      return ComputeRare(expr);
  }
}

// Kept apart, so that `ComputeNow` needs no stack frame.
[[gnu::noinline]] Value Interpreter::ComputeRare(const Expr& expr) {
  const std::vector<Expr>& operands = expr.operands;
  Value value;
  switch (expr.kind) {
    case ExprKind::kUnary:
      if (expr.unary == UnaryOp::kNot) return Value::Bool(!Holds(operands[0]));
      value = Evaluate(operands[0]);
      Locate(expr.location);
      return Unary(expr.unary, value);
    case ExprKind::kAnd:
    case ExprKind::kOr:
      for (const Expr& operand : operands) {
        value = Evaluate(operand);
        if (Truth(value) == (expr.kind == ExprKind::kOr)) break;
      }
      return value;
    case ExprKind::kCall:
      if (Call(expr, value) == Flow::kIllegal) throw Illegal();
      return value;
    case ExprKind::kSlice: {
      const Value parts[] = {Borrow(operands[0]), Evaluate(operands[1]), Evaluate(operands[2]),
                             Evaluate(operands[3])};
      Locate(expr.location);
      return Slice(parts[0], parts[1], parts[2], parts[3]);
    }
    case ExprKind::kWalrus:
      value = Evaluate(operands[1]);
      if (Assign(operands[0], CopyFor(operands[0], value)) == Flow::kIllegal) throw Illegal();
      return value;
    case ExprKind::kInvoke:
      return CallValue(expr);
    case ExprKind::kFunction:
      return MakeClosure(expr);
    case ExprKind::kMethod:
      value = Evaluate(operands[0]);
      return Partial(FunctionValue(*expr.info), Arguments({&value, 1}));
    case ExprKind::kKnown:
      return Known(expr);
    case ExprKind::kFormat:
      return Format(expr);
    case ExprKind::kStarred:
      ThrowError("`*` stands only among the items of a list or the arguments of a call");
    default:
      return CollectSpread(expr);
  }
}

// Whether it is a variable with a domain, followed by no more indexes than it has dimensions.
bool Interpreter::NamesPart(const Expr& expr) const {
  const Expr* root = &expr;
  size_t depth = 0;
  for (; root->kind == ExprKind::kIndex && depth <= kMaxDimensions; root = root->operands.data())
    ++depth;
  if (root->kind != ExprKind::kVariable) return false;
  const Variable& variable = instance_.variables()[root->index];
  return depth <= variable.dimensions.size() && !variable.interned();
}

Interpreter::Part Interpreter::FindPart(const Expr& expr) {
  if (expr.kind == ExprKind::kVariable) return {expr.index};
  Part part = FindPart(expr.operands[0]);
  Value scratch;
  const Value& index = Peek(expr.operands[1], scratch);
  Locate(expr.location);
  meter_.Spend(1);
  const Variable& variable = instance_.variables()[part.variable];
  const size_t place = variable.PlaceOfKey(part.depth++, index, expr.from_end);
  part.cell += place * variable.CellsBelow(part.depth);
  return part;
}

const Value& Interpreter::Subscript(const Expr& expr, Value& scratch) {
  if (expr.in_array && !state_.is_open(expr.index) && NamesPart(expr))
    return scratch = state_.ReadPart(FindPart(expr));
  meter_.Spend(1);
  Value index_scratch;
  const Value& container = PeekBefore(expr.operands[0], expr.operands[1], scratch);
  const Value& index = Peek(expr.operands[1], index_scratch);
  if (container.is_list() && index.is_int() &&
      static_cast<uint64_t>(index.integer()) < container.size())
    return container.items()[index.integer()];
  Locate(expr.location);
  return scratch = Index(container, index, expr.from_end || folds_ != nullptr);
}

Value Interpreter::Arithmetic(const Expr& expr) {
  Value scratch[2];
  const Value& left = PeekBefore(expr.operands[0], expr.operands[1], scratch[0]);
  const Value& right = Peek(expr.operands[1], scratch[1]);
  Locate(expr.location);
  // The result shares the operands' items, which must not be a template's.
  if (program_.shares && (IsTemplate(left) || IsTemplate(right)))
    return Binary(expr.binary, Instantiate(left), Instantiate(right));
  return Binary(expr.binary, left, right);
}

bool Interpreter::Comparison(const Expr& expr) {
  Value scratch[2];
  const Value* left = &PeekBefore(expr.operands[0], expr, scratch[0]);
  for (size_t i = 1;; ++i) {
    meter_.Spend(1);
    const Expr& operand = expr.operands[i];
    const CompareOp op = expr.comparisons[i - 1];
    if (operand.use == Use::kWalk && instance_.folded(operand) == nullptr)
      return RangeOf(operand).Contains(*left) == (op == CompareOp::kIn);
    const bool last = i == expr.comparisons.size();
    const Value& right =
        last ? Peek(operand, scratch[i % 2]) : PeekBefore(operand, expr, scratch[i % 2]);
    Locate(expr.location);
    const bool holds = Compare(op, *left, right);
    if (!holds || last) return holds;
    left = &right;
  }
}

Value Interpreter::Collect(const Expr& expr) {
  if (expr.spreads) return CollectSpread(expr);
  Value list = Value::Empty(expr.flavor, expr.operands.size());
  for (const Expr& operand : expr.operands) PushUnchecked(list, Evaluate(operand));
  return Sealed(std::move(list));
}

// A set, a dict, or a list with a `*` in it.
Value Interpreter::CollectSpread(const Expr& expr) {
  const bool is_dict = expr.kind == ExprKind::kDict;
  Value result = Value::Empty(is_dict                       ? Flavor::kDict
                              : expr.kind == ExprKind::kSet ? Flavor::kSet
                                                            : expr.flavor);
  const auto add = [&](const Value& item) {
    result.is_set() ? void(result.Add(item)) : result.Append(item);
  };
  for (size_t i = 0; i < expr.operands.size(); i += is_dict ? 2 : 1) {
    const Expr& operand = expr.operands[i];
    const bool starred = operand.kind == ExprKind::kStarred;
    const Value first = Evaluate(starred ? operand.operands[0] : operand);
    Value second = is_dict ? Evaluate(expr.operands[i + 1]) : Value();
    Locate(operand.location);
    if (!is_dict) {
      starred ? ForEach(first, add) : add(first);
    } else if (!starred) {
      result.Set(first, std::move(second));
    } else if (first.is_dict()) {
      MergeInto(result, first);
    } else {
      ThrowError("`**` needs a dict, not {}", TypeName(first));
    }
  }
  return Sealed(std::move(result));
}

Value Interpreter::Format(const Expr& expr) {
  std::string text;
  for (size_t i = 0; i < expr.operands.size(); i += 2) {
    const Value value = Borrow(expr.operands[i]);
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
  key = Snapshot(key);
  if (const auto found = known_.find(key); found != known_.end()) return Value::Bool(found->second);
  const State own(state().begin(), state().end());
  Value first;
  bool same = true;
  for (size_t at = 0; same && at < possible_.size(); at += own.size()) {
    Load(possible_.subspan(at, own.size()));
    meter_.Spend(1 + own.size() / 8);
    const Value value = Snapshot(Evaluate(expr.operands[0]));
    if (at == 0) first = value;
    same = first == value;
  }
  Load(own);
  known_.emplace(std::move(key), same);
  return Value::Bool(same);
}

std::string Interpreter::Why(const std::optional<Expr>& why, std::string otherwise) {
  if (!why) return otherwise;
  lets_need_copies_ = true;  // Its helpers are no part of the declaration's effects.
  // Explaining a search must not end it, so a "why" that fails says so and no more.
  try {
    return Shorten(Str(Evaluate(*why)), kLongestQuotedState);
  } catch (const LimitError&) {
    throw;
  } catch (const ValueError& error) {
    return fmt::format("{} (its \"why\" fails: {})", otherwise, error.what());
  }
}

}  // namespace puzzled::language
