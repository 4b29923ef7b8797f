// Statements, but for loops and assignments.
#include <algorithm>

#include "language/run/interpreter.h"
#include "language/values/errors.h"

namespace puzzled::language {

bool Interpreter::Perform(const ActionDecl& action, Run& run) {
  run.cost.reset();
  run.observed.clear();
  run.again = false;
  run_ = &run;
  picks_made_ = 0;
  const bool shares = action.effects.shares;
  // However the body ends, the next run finds the parameters as they were, and no other local set.
  struct Restorer {
    Interpreter& self;
    const ActionDecl& action;
    ~Restorer() {
      self.run_ = nullptr;
      if (!action.effects.shares) return;
      Value* slots = self.TopFrame().slots;
      std::fill(slots + action.first_body_slot, slots + action.locals.size(), Value());
      for (size_t i = 0; i < self.arguments_.size(); ++i)
        slots[action.label_slots[i]] = std::move(self.arguments_[i]);
      self.arguments_.clear();
    }
  } const restorer{*this, action};
  for (size_t i = 0; shares && i < action.label_slots.size(); ++i) {
    Value& slot = frame_.slots[action.label_slots[i]];
    arguments_.push_back(slot);
    if (!slot.stable()) slot = Detached(slot);
  }
  state_.Begin(shares ? WorkingState::Access::kWriteAndShare : WorkingState::Access::kWrite);
  try {
    if (Execute(action.body) == Flow::kIllegal) return false;
  } catch (const Illegal&) {
    return false;
  }
  Locate(action.location);
  if (const std::optional<WorkingState::Refusal> refusal = state_.Commit()) {
    Refuse(action.location, instance_.variables()[refusal->variable], refusal->misfit);
    return false;
  }
  if (program_.turn >= 0 && !run.again)
    state_.Store({program_.turn}, Value::Int(1 - state_.ReadPart({program_.turn}).integer()));
  return true;
}

Interpreter::Flow Interpreter::Execute(std::span<const Stmt> body) {
  for (const Stmt& stmt : body) {
    Locate(stmt.location);
    meter_.Spend(1);
    Flow flow = Flow::kNext;
    switch (stmt.kind) {
      case StmtKind::kAssign:
        flow = Assignment(stmt);
        break;
      case StmtKind::kUpdate:
        flow = Update(stmt);
        break;
      case StmtKind::kIf: {
        const auto taken = std::ranges::find_if(
            stmt.branches, [this](const Branch& branch) { return Holds(branch.condition); });
        const Body& block = taken == stmt.branches.end() ? stmt.body : taken->body;
        if (!block.empty()) flow = Execute(block);
        break;
      }
      case StmtKind::kFor:
      case StmtKind::kWhile:
        flow = Loop(stmt);
        break;
      case StmtKind::kBreak:
        return Flow::kBreak;
      case StmtKind::kContinue:
        return Flow::kContinue;
      case StmtKind::kReturn:
        returned_ = stmt.value ? Evaluate(*stmt.value) : Value::None();
        return Flow::kReturn;
      case StmtKind::kRequire:
        flow = Require(stmt);
        break;
      default:
        flow = ExecuteRare(stmt);
    }
    if (flow != Flow::kNext) return flow;
  }
  return Flow::kNext;
}

[[gnu::noinline]] Interpreter::Flow Interpreter::ExecuteRare(const Stmt& stmt) {
  switch (stmt.kind) {
    case StmtKind::kLet:
      Bind(stmt.pattern,
           CopyForLet(stmt.pattern.unpacks() ? Borrow(*stmt.value) : Evaluate(*stmt.value)));
      break;
    case StmtKind::kCall: {
      Value result;
      if (stmt.value->kind == ExprKind::kCall) return Call(*stmt.value, result);
      Evaluate(*stmt.value);
      break;
    }
    case StmtKind::kDelete:
      for (const Expr& target : stmt.targets) Delete(target);
      break;
    case StmtKind::kAssert:
      if (!Holds(*stmt.value)) {
        const std::string why = Why(stmt.why, program_.source.Excerpt(stmt.value->location));
        Locate(stmt.location);
        ThrowError("the assertion fails: {}", why);
      }
      break;
    case StmtKind::kCost:
      AddCost(stmt);
      break;
    case StmtKind::kChoose:
      return Choose(stmt);
    case StmtKind::kObserve:
      run_->observed.push_back(Snapshot(Evaluate(*stmt.value)));
      ExpectItems(run_->observed.size());
      break;
    case StmtKind::kAgain:
      run_->again = true;
      break;
    default:
      break;
  }
  return Flow::kNext;
}

Interpreter::Flow Interpreter::Refuse(const Location& location, const Variable& variable,
                                      const Variable::Misfit& misfit) {
  if (run_->explain) {
    run_->illegal = {location.line,
                     fmt::format("{} would be {}, outside its domain {}",
                                 variable.PartName(variable.dimensions.size(), misfit.cell),
                                 Brief(misfit.value), variable.domain.Text())};
  }
  return Flow::kIllegal;
}

Interpreter::Flow Interpreter::Require(const Stmt& stmt) {
  if (Holds(*stmt.value)) return Flow::kNext;
  if (run_->explain) {
    run_->illegal = {stmt.location.line,
                     Why(stmt.why, "requires " + program_.source.Excerpt(stmt.value->location))};
  }
  return Flow::kIllegal;
}

Interpreter::Flow Interpreter::Choose(const Stmt& stmt) {
  const Clause& clause = *stmt.clause;
  // A pick that is made again follows the same picks as before, so it has the same options. They
  // are listed again only where that may change something.
  const bool is_new = picks_made_ == run_->picks.size();
  if (is_new || clause.items.has_effects) {
    const Value options = Value::List({});
    Walker walker = WalkerOf(clause.items);
    for (Value item; walker.Next(item);) {
      if (Admits(clause, item)) options.Append(Snapshot(item));
    }
    if (options.size() == 0) {
      if (run_->explain) run_->illegal = {stmt.location.line, "there is nothing to choose from"};
      return Flow::kIllegal;
    }
    if (is_new) run_->picks.push_back({&clause, options});
  }
  const Pick& pick = run_->picks[picks_made_++];
  Bind(clause.pattern, pick.options.items()[pick.taken]);
  return Flow::kNext;
}

void Interpreter::AddCost(const Stmt& stmt) {
  const Value cost = Evaluate(*stmt.value);
  Locate(stmt.location);
  if (!cost.is_number()) ThrowError("a cost must be a number, not {}", TypeName(cost));
  if (cost.number() < 0) ThrowError("a cost cannot be negative, and this one is {}", Brief(cost));
  run_->cost = Value::Decimal(run_->cost.value_or(0) + cost.number()).number();
}

}  // namespace puzzled::language
