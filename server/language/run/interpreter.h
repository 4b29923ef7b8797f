// Runs expressions and statements on one state at a time.
//
// Failures are `ValueError`s, with `location()` saying where; `Attempt` turns them into
// `RuleError`s.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "language/instance.h"
#include "language/run/memo.h"
#include "language/run/working_state.h"
#include "language/values/callable.h"
#include "language/values/heap.h"
#include "language/values/meter.h"

namespace puzzled::language {

class Interpreter {
 public:
  // What the world chose at one `choose`.
  struct Pick {
    const Clause* clause;
    Value options;
    size_t taken = 0;
  };

  // One run of an action's body, whose result is `state()`.
  struct Run {
    bool explain = false;     // Whether to put `illegal` into words, and to keep what is printed.
    std::vector<Pick> picks;  // Those here beforehand are made again, and further ones added.
    Reason illegal;
    std::optional<double> cost;
    std::vector<Value> observed;
    std::string printed;
    bool again = false;
  };

  // Everything is evaluated while one of these is open. See `CycleBreaker` for what may outlive it.
  class Session {
   public:
    explicit Session(Interpreter& interpreter);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

   private:
    Meter::Scope metered_;
    CycleBreaker cycles_;
    Interpreter* outer_;
  };

  // With `folds` it serves an instance that is still being made: a negative index is allowed
  // anywhere, and a constant expression within a loop is folded when it is first met.
  Interpreter(const Instance& instance, ValueTable& table, Budget& budget, Folds* folds = nullptr);

  Meter& meter() { return meter_; }
  ValueTable& table() { return state_.table(); }
  Location location() const { return *location_; }
  States state() const { return state_.words(); }
  const Value& local(int slot) const { return frame_.slots[slot]; }

  void Load(States state) { state_.Load(state); }
  void Enter(const Declaration& decl);  // Makes its frame the current one.
  void Locate(const Location& location) { location_ = &location; }

  // The states that `known` looks at. They must last until the next call of this.
  void SetPossible(States states);

  Value Evaluate(const Expr& expr);

  Value Borrow(const Expr& expr);  // Likewise, for one who will neither change it nor keep it.
  bool Holds(const Expr& condition);
  void Bind(const Pattern& pattern, Value value);
  bool Admits(const Clause& clause, Value item);  // Binds it, and applies the filters.

  // Computes a constant expression for good, unless its value cannot be frozen.
  void Fold(const Expr& expr);

  // The text of `why`, or else `otherwise`.
  std::string Why(const std::optional<Expr>& why, std::string otherwise);

  // Runs an action, with its parameters bound, on the loaded state. Returns whether it is legal.
  bool Perform(const ActionDecl& action, Run& run);
  void Undo() { state_.Undo(); }  // Goes back to the loaded state.

  // Calls `work` with `state` loaded and the limit of one expansion. `action` gives the label of
  // the action that failed, if any.
  template <typename Work, typename Action = std::string (*)()>
  auto Attempt(
      States state, const char* task, Work work, Action action = [] { return std::string(); }) {
    const Session session(*this);
    try {
      meter_.Allow(kMaxExpansionSteps, task);
      Load(state);
      return work();
    } catch (const ValueError& error) {
      const Meter::Pause pause;
      frame_ = TopFrame();
      Raise(error, state, action());
    }
  }

 private:
  class Closure;
  class Generator;
  class GeneratorExpression;
  class NewFrame;
  class Operands;
  class Within;

  enum class Flow : uint8_t { kNext, kBreak, kContinue, kReturn, kIllegal };

  // Thrown where a helper that is called within an expression makes the action illegal.
  struct Illegal {};

  // A frame that may be captured is a list, whose first item is the frame around it. `slots` points
  // to the second.
  struct Frame {
    Value* slots = nullptr;
    const Value* list = nullptr;
  };

  using Part = WorkingState::Part;

  [[noreturn]] void Raise(const ValueError& error, States state, const std::string& action) const;
  Frame TopFrame() const { return FrameOf(top_frame_); }
  static Frame FrameOf(const Value& list) { return {list.collection().items + 1, &list}; }
  static Value MakeFrame(size_t locals);

  // In interpreter.cc.
  Value EvaluateFurther(const Expr& expr);
  const Value& Peek(const Expr& expr, Value& scratch);
  const Value& PeekFurther(const Expr& expr, Value& scratch);
  const Value& PeekBefore(const Expr& expr, const Expr& next, Value& scratch);
  const Value& Constant(const Expr& expr, Value& scratch);
  const Value& Subscript(const Expr& expr, Value& scratch);
  [[noreturn]] void ThrowUnset(const Expr& name);
  const Value& OuterFrame(const Expr& name);
  Value Compute(const Expr& expr);
  Value ComputeOnce(const Expr& expr);
  Value ComputeNow(const Expr& expr);
  Value ComputeRare(const Expr& expr);
  bool NamesPart(const Expr& expr) const;
  Part FindPart(const Expr& expr);
  Value Arithmetic(const Expr& expr);
  bool Comparison(const Expr& expr);
  Value Collect(const Expr& expr);
  Value CollectSpread(const Expr& expr);
  Value Format(const Expr& expr);
  Value Known(const Expr& expr);

  // In quick.cc. They give an absent value where they give up.
  Value::Plain Quick(const Expr& expr);
  Value::Plain QuickOperand(const Expr& expr);
  Value::Plain QuickComparison(const Expr& expr, CompareOp op, Value::Plain left,
                               Value::Plain right);
  Value::Plain QuickItem(const Expr& expr);
  Value::Plain QuickRare(const Expr& expr);

  // In loops.cc.
  Progression RangeOf(const Expr& range);
  Walker WalkerOf(const Expr& items);
  template <typename Visit>
  bool Walk(std::span<const Clause> clauses, const Visit& visit);
  Value Comprehension(const Expr& expr);
  Value Reduce(const Expr& call);
  bool NextTurn(const Stmt& loop, Walker& walker);
  Flow Loop(const Stmt& stmt);
  Value StartGenerator(const HelperDecl& helper, const Value& frame);

  // In calls.cc.
  Flow Call(const Expr& call, Value& result);
  Flow RunHelper(const HelperDecl& helper, const NewFrame& frame, Value& result);
  Flow RunRemembering(const HelperDecl& helper, const NewFrame& frame, Value& result);
  std::span<const Value> DefaultsOf(const HelperDecl& helper) const;
  Value MakeClosure(const Expr& expr);
  Value CallValue(const Expr& call);
  Value BuiltinCall(const Expr& call);
  Value RowNumbers(const Expr& parameter_name);
  Value Print(const Expr& call);

  // In statements.cc.
  Flow Execute(std::span<const Stmt> body);
  Flow ExecuteRare(const Stmt& stmt);
  Flow Require(const Stmt& stmt);
  Flow Choose(const Stmt& stmt);
  void AddCost(const Stmt& stmt);
  Flow Refuse(const Location& location, const Variable& variable, const Variable::Misfit& misfit);

  // In assignments.cc.
  void BindParts(const Pattern& pattern, const Value& value);
  Value CopyForLet(Value value) const;
  Flow Assignment(const Stmt& stmt);
  Flow AssignEach(std::span<const Expr> targets, std::span<Value> values);
  Flow Assign(const Expr& target, Value value);
  Value CopyFor(const Expr& target, Value value) const;
  Value Container(const Expr& target);
  Value OwnPartOfLet(const Expr& part);
  Flow Update(const Stmt& stmt);
  Flow Store(const Part& part, const Value& value, const Location& location);
  void Delete(const Expr& target);

  static inline thread_local Interpreter* running_ = nullptr;  // For closures and generators.

  const Instance& instance_;
  const Program& program_;
  Folds* const folds_;
  Meter meter_;
  const Location* location_;
  WorkingState state_;

  Value top_frame_;
  Frame frame_;
  int depth_ = 0;                  // Of calls.
  bool lets_need_copies_ = false;  // Something that the declaration in hand runs changes a `let`.
  bool repeating_ = false;         // A loop is running.
  bool loop_blamed_ = false;       // A `while` has been named as the place of too much work.
  Value returned_;
  Run* run_ = nullptr;  // Only while an action's body runs.
  size_t picks_made_ = 0;
  std::vector<Value> arguments_;  // Those of the action, while its body may change them.
  // By the id of an expression that is `per_state`: its value, and at which load of a state.
  std::unordered_map<int, std::pair<Value, uint64_t>> per_state_;
  std::vector<Memo> memos_;  // For each helper.

  States possible_;
  std::unordered_map<Value, bool, ValueHash> known_;
};

// Makes a frame the current one for as long as it lives, as a call does.
class Interpreter::Within {
 public:
  Within(Interpreter& interpreter, Frame frame)
      : interpreter_(interpreter), outer_(interpreter.frame_) {
    if (interpreter.depth_ == kMaxCallDepth) Meter::ThrowTooDeep();
    interpreter.meter_.CheckStack();
    interpreter.frame_ = frame;
    ++interpreter.depth_;
  }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() {
    interpreter_.frame_ = outer_;
    --interpreter_.depth_;
  }

 private:
  Interpreter& interpreter_;
  Frame outer_;
};

// `Evaluate` without the copy, where the value already stands somewhere. The result lasts until the
// next expression that `changes`.
[[gnu::always_inline]] inline const Value& Interpreter::Peek(const Expr& expr, Value& scratch) {
  if (expr.kind == ExprKind::kLiteral) return expr.value;
  if (expr.kind != ExprKind::kLocal) return PeekFurther(expr, scratch);
  const Value& value = frame_.slots[expr.index];
  if (value.is_absent()) [[unlikely]]
    ThrowUnset(expr);
  return value;
}

[[gnu::always_inline]] inline Value Interpreter::Evaluate(const Expr& expr) {
  if (expr.kind == ExprKind::kLocal && !frame_.slots[expr.index].is_absent())
    return frame_.slots[expr.index];
  return EvaluateFurther(expr);
}

[[gnu::always_inline]] inline void Interpreter::Bind(const Pattern& pattern, Value value) {
  if (pattern.unpacks()) return BindParts(pattern, value);
  frame_.slots[pattern.slot] = std::move(value);
}

}  // namespace puzzled::language
