// Runs expressions and statements on one state at a time.
//
// Failures are `ValueError`s, with `location()` saying where; `Attempt` turns them into
// `RuleError`s. Since the language has no recursion, each helper has one frame for good.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "language/instance.h"
#include "language/values/meter.h"

namespace puzzled::language {

class Interpreter {
 public:
  // `kConstants` serves an instance that is still being made: a negative index is allowed anywhere.
  enum class Mode : uint8_t { kSearch, kConstants };

  // What the world chose at one `choose`.
  struct Pick {
    const Clause* clause;
    Value options;
    size_t taken = 0;
  };

  // One run of an action's body, whose result is `state()`.
  struct Run {
    bool explain = false;     // Whether to put `illegal` into words.
    std::vector<Pick> picks;  // Those here beforehand are made again, and further ones added.
    Reason illegal;
    std::optional<double> cost;
    std::vector<Value> observed;
    bool again = false;
  };

  Interpreter(const Instance& instance, Budget& budget, Mode mode = Mode::kSearch);

  Meter& meter() { return meter_; }
  Location location() const { return *location_; }
  States state() const { return state_; }
  const Value& local(int slot) const { return frame_[slot]; }

  void Load(States state);
  void Enter(const Declaration& decl);  // Makes its frame the current one.
  void Locate(const Location& location) { location_ = &location; }

  // The states that `known` looks at. They must last until the next call of this.
  void SetPossible(States states);

  Value Evaluate(const Expr& expr);
  bool Holds(const Expr& condition) { return Truth(Evaluate(condition)); }
  Value ItemsOf(const Clause& clause);
  void Bind(const Pattern& pattern, const Value& value);
  bool Admits(const Clause& clause, const Value& item);  // Binds it, and applies the filters.

  // The text of `why`, or else `otherwise`.
  std::string Why(const std::optional<Expr>& why, std::string otherwise);

  // Runs an action, with its parameters bound, on the loaded state. Returns whether it is legal.
  bool Perform(const ActionDecl& action, Run& run);
  void Undo();  // Goes back to the loaded state.

  // Calls `work` with `state` loaded and the limit of one expansion. `action` gives the label of
  // the action that failed, if any.
  template <typename Work, typename Action = std::string (*)()>
  auto Attempt(
      States state, const char* task, Work work, Action action = [] { return std::string(); }) {
    try {
      const Meter::Scope scope(meter_);
      meter_.Allow(kMaxExpansionSteps, task);
      Load(state);
      return work();
    } catch (const ValueError& error) {
      frame_ = top_frame_.data();
      Raise(error, state, action());
    }
  }

 private:
  enum class Flow : uint8_t { kNext, kBreak, kContinue, kReturn, kIllegal };

  // A variable, or the part of it that some indexes lead to.
  struct Part {
    const Variable* variable;
    size_t depth = 0;
    size_t cell = 0;
  };

  // An array as a list, kept for as long as its words stay the same.
  struct Unpacked {
    State words;
    Value value;
  };

  [[noreturn]] void Raise(const ValueError& error, States state, const std::string& action) const;

  // In interpreter.cc.
  const Value& Peek(const Expr& expr, Value& scratch);
  const Value& Constant(const Expr& expr, Value& scratch);
  Value Compute(const Expr& expr);
  bool NamesPart(const Expr& expr) const;
  Part FindPart(const Expr& expr);
  Value Read(const Part& part);
  Value Subscript(const Expr& expr);
  Value Arithmetic(const Expr& expr);
  Value Comparison(const Expr& expr);
  Value Collect(const Expr& expr);
  Value Comprehension(const Expr& expr);
  template <typename Visit>
  bool Walk(std::span<const Clause> clauses, Visit& visit);
  Value BuiltinCall(const Expr& expr);
  Value RowNumbers(const Expr& parameter_name);
  Value Format(const Expr& expr);
  Value Known(const Expr& expr);

  // In statements.cc.
  Flow Call(const Expr& call);
  Flow Execute(const Body& body);
  Flow Execute(const Stmt& stmt);
  Flow Loop(const Stmt& stmt);
  Flow Assign(const Expr& target, const Value& value);
  Flow Update(const Stmt& stmt);
  Flow Store(const Part& part, const Value& value, const Location& location);
  Value& LocalTarget(const Expr& target, std::vector<Value>& keys);
  Flow Require(const Stmt& stmt);
  Flow Choose(const Stmt& stmt);
  void AddCost(const Stmt& stmt);

  const Instance& instance_;
  const Program& program_;
  const bool constants_;
  Meter meter_;
  const Location* location_;

  State loaded_;
  State state_;
  std::vector<Unpacked> unpacked_;
  std::vector<Value> top_frame_;
  std::vector<std::vector<Value>> helper_frames_;
  Value* frame_ = nullptr;
  Value returned_;
  Run* run_ = nullptr;
  size_t picks_made_ = 0;

  States possible_;
  std::unordered_map<Value, bool, ValueHash> known_;

  // While making constants: those met within a loop, so that each is computed once.
  bool repeating_ = false;
  std::unordered_map<int, Value> memo_;
};

}  // namespace puzzled::language
