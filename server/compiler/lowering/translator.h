// Walks the checked tree and builds its IR, inlining helpers as it goes. Its parts are in
// expressions.cc, builtins.cc, statements.cc and declarations.cc.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "compiler/lowering/builder.h"
#include "language/instance.h"

namespace puzzled::compiler {

// Each call adds to the function that the builder has open. A fault of type is thrown as a
// `language::DiagnosticError`, and what only the evaluator can run as `Unsupported`.
//
// Symbols are values: no two share anything. So whatever could show the sharing of a list is
// `Unsupported`.
class Translator {
 public:
  Translator(const language::Instance& instance, Builder& builder)
      : instance_(instance),
        program_(instance.program()),
        builder_(builder),
        graph_(builder.graph) {}

  // Emits an action's successors. `moves` is the slot that counts the moves so far, unless the
  // state decides that count and the style is flat: then each move is an offer.
  void Action(const language::ActionDecl& action, size_t moves);
  NodeId StatusOfState(bool goal);
  NodeId Estimate(int heuristic);
  void CheckTogether(const language::TestDecl& test);  // Types only: these run on the evaluator.

  bool has_decimal_cost() const { return has_decimal_cost_; }

 private:
  using Expr = language::Expr;
  using Stmt = language::Stmt;
  using Clause = language::Clause;

  // A local that is assigned again lives in a slot.
  struct Binding {
    Symbol value;
    std::optional<size_t> slot;
    std::optional<size_t> is_set;  // The slot that says so, for a local without `let`.
  };
  struct CallFrame {
    const language::Declaration* declaration;
    std::vector<Binding> locals;
    Label leave = 0;
    Label break_loop = 0;
    Label continue_loop = 0;
  };
  // The labels and slots of the action in hand.
  struct Attempt {
    Label illegal = 0;
    size_t cost = 0;
    size_t costed = 0;
    size_t again = 0;
    size_t observed = 0;
  };
  class Entered;

  // Runs `lower`, and reports any `TypeFault` at `location`.
  template <typename Lower>
  auto At(language::Location location, const Lower& lower) -> decltype(lower());

  Symbol Evaluate(const Expr& expr);
  Symbol EvaluateHere(const Expr& expr);
  std::vector<Symbol> EvaluateAll(std::span<const Expr> exprs);
  NodeId Condition(const Expr& expr);
  Symbol Chain(const Expr& expr);
  NodeId AllOf(size_t count, const std::function<NodeId(size_t)>& holds);
  Symbol Decide(const Expr& expr, bool as_condition);
  Symbol Call(const Expr& call);
  Symbol ForConstantsOnly(const Expr& expr);
  void Gather(const Expr& comprehension, size_t clause, NodeId present, std::vector<Item>& items);
  void Filtered(std::span<const Expr> filters, const std::function<void()>& body);
  NodeId AllHold(std::span<const Expr> filters);
  void Bind(const language::Pattern& pattern, const Symbol& value);
  void DeclarePlainLocals();
  void SetPlainLocal(int local, const Symbol& value, bool is_fresh);
  Symbol Iterable(const Expr& expr);

  using Consume = std::function<void(const Symbol&)>;
  Symbol BuiltinCall(const Expr& call);
  Symbol OfArguments(language::Builtin builtin, std::span<const Symbol> arguments,
                     const Symbol& keyword);
  void Stream(const Expr& items, const Consume& consume);
  void StreamClauses(const Expr& comprehension, size_t clause, const Consume& consume);
  Symbol Total(const Expr& call);
  Symbol Extreme(const Expr& call);
  Symbol Quantify(const Expr& call);
  std::optional<Symbol> WholeRow(const Expr& items);

  void Run(const language::Body& body);
  void RunOne(const Stmt& stmt);
  void RunBranches(const Stmt& stmt);
  void AddCost(const Symbol& cost);
  void Observe(const Symbol& value);
  void RunLoop(const Stmt& stmt);
  void Choose(const Clause& clause);
  void Assign(const Expr& target, const Symbol& value, bool is_fresh);
  void Update(const Expr& target, const std::function<Symbol(const Symbol&)>& change);

  void Parameters(const language::ActionDecl& action, size_t parameter,
                  const std::function<void()>& body);
  void EachDistinct(const Expr& items, const Consume& consume);
  void GroundAction(const language::ActionDecl& action, NodeId move);
  void Outcome(const language::ActionDecl& action, NodeId move, Label illegal);

  const language::Instance& instance_;
  const language::Program& program_;
  Builder& builder_;
  Graph& graph_;
  CallFrame* frame_ = nullptr;
  Attempt attempt_;
  bool assigns_items_ = false;       // As in the effects of the action or test in hand.
  const Expr* discarded_ = nullptr;  // The call that the statement in hand consists of.
  bool has_decimal_cost_ = false;
};

// Gives a declaration a frame for as long as it lives.
class Translator::Entered {
 public:
  Entered(Translator& translator, const language::Declaration& declaration)
      : translator_(translator),
        frame_{&declaration, std::vector<Binding>(declaration.locals.size())},
        outer_(std::exchange(translator.frame_, &frame_)) {
    if (outer_ == nullptr) translator.assigns_items_ = declaration.effects.assigns_items;
  }
  Entered(const Entered&) = delete;
  Entered& operator=(const Entered&) = delete;
  ~Entered() { translator_.frame_ = outer_; }

 private:
  Translator& translator_;
  CallFrame frame_;
  CallFrame* outer_;
};

template <typename Lower>
auto Translator::At(language::Location location, const Lower& lower) -> decltype(lower()) {
  builder_.Spend(1);
  builder_.NoteSteps(1);
  try {
    return lower();
  } catch (const TypeFault& fault) {
    throw language::DiagnosticError(program_.source.Diagnose(location, fault.what(), fault.hint()));
  } catch (Unsupported& unsupported) {
    if (unsupported.line == 0) unsupported.line = location.line;
    throw;
  }
}

}  // namespace puzzled::compiler
