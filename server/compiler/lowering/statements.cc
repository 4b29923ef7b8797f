#include <algorithm>

#include "compiler/lowering/translator.h"
#include "compiler/lowering/values/cells.h"
#include "compiler/lowering/values/constants.h"
#include "compiler/lowering/values/numbers.h"
#include "compiler/lowering/values/sequences.h"
#include "compiler/lowering/values/unify.h"
#include "compiler/native/runtime.h"

namespace puzzled::compiler {
namespace {

using language::StmtKind;
using Change = std::function<Symbol(const Symbol&)>;

// Whether `value`, which `source` gave, shares no list with a local or the state.
bool IsFresh(const language::Expr& source, const Symbol& value) {
  using enum language::ExprKind;
  const language::Expr* root = &source;
  while (root->kind == kIndex && !root->constant) root = root->operands.data();
  const auto is_single = [](const Item& item) {
    return item.value.is_number() || item.value.is_text();
  };
  const auto is_immutable = [](const Value& item) { return !item.is_collection(); };
  return root->constant ||
         ((source.kind == kList || source.kind == kListComprehension) &&
          (value.is_listed() ? std::ranges::all_of(*value.items, is_single)
                             : std::ranges::all_of(value.constant.items(), is_immutable)));
}

// `whole` with the part that the indexes lead to changed.
Symbol Changed(Builder& builder, const Symbol& whole, std::span<const Symbol> indexes,
               const Change& change) {
  if (indexes.empty()) return change(whole);
  const Symbol part =
      Changed(builder, IndexOf(builder, whole, indexes[0]), indexes.subspan(1), change);
  return WithItem(builder, whole, indexes[0], part);
}

}  // namespace

void Translator::Run(const language::Body& body) {
  const size_t live = builder_.slots.size();
  for (const Stmt& stmt : body) RunOne(stmt);
  builder_.slots.resize(live);
}

void Translator::RunOne(const Stmt& stmt) {
  At(stmt.location, [&] {
    switch (stmt.kind) {
      case StmtKind::kLet:
        return Bind(stmt.pattern, Evaluate(*stmt.value));
      case StmtKind::kAssign: {
        const Symbol value = Evaluate(*stmt.value);
        for (const Expr& target : stmt.targets) Assign(target, value, IsFresh(*stmt.value, value));
        return;
      }
      case StmtKind::kUpdate:
        return Update(stmt.targets[0], [&](const Symbol& old) {
          if (!stmt.targets[0].copies && !old.is_number() && !old.is_text())
            throw Unsupported("changing a collection in place");
          return LowerBinary(builder_, stmt.op, old, Evaluate(*stmt.value));
        });
      case StmtKind::kIf:
        return RunBranches(stmt);
      case StmtKind::kFor:
      case StmtKind::kWhile:
        return RunLoop(stmt);
      case StmtKind::kBreak:
        return builder_.Jump(Graph::kTrue, frame_->break_loop);
      case StmtKind::kContinue:
        return builder_.Jump(Graph::kTrue, frame_->continue_loop);
      case StmtKind::kReturn:
        return builder_.Jump(Graph::kTrue, frame_->leave,
                             stmt.value ? Evaluate(*stmt.value) : Symbol());
      case StmtKind::kPass:
      case StmtKind::kNonlocal:
        return;
      case StmtKind::kDelete:
        throw Unsupported("`del`");
      case StmtKind::kYield:
        throw Unsupported("`yield`");
      case StmtKind::kAssert:
        return builder_.Bail(graph_.Not(Condition(*stmt.value)));
      case StmtKind::kCall:
        if (stmt.value->builtin == language::Builtin::kPrint && !stmt.value->has_effects) return;
        discarded_ = &*stmt.value;
        Evaluate(*stmt.value);
        return;
      case StmtKind::kRequire:
        return builder_.Jump(graph_.Not(Condition(*stmt.value)), attempt_.illegal);
      case StmtKind::kChoose:
        return Choose(*stmt.clause);
      case StmtKind::kAgain:
        builder_.slots[attempt_.again] = Boolean(graph_, Graph::kTrue);
        return;
      case StmtKind::kCost:
        return AddCost(Evaluate(*stmt.value));
      case StmtKind::kObserve:
        return Observe(Evaluate(*stmt.value));
    }
  });
}

void Translator::AddCost(const Symbol& cost) {
  has_decimal_cost_ = has_decimal_cost_ || cost.is_decimal();
  const NodeId amount = AsDecimal(builder_, cost, "a cost");
  builder_.Bail(cost.is_decimal() ? graph_.Make(Op::kDecimalLess, {amount, graph_.Decimal(0)})
                                  : graph_.Less(NodeOf(graph_, cost), Graph::kFalse));
  const NodeId total = CheckedDecimal(builder_, Op::kDecimalAdd,
                                      {NodeOf(graph_, builder_.slots[attempt_.cost]), amount});
  builder_.slots[attempt_.cost] = Number(graph_, total, Type::Kind::kDecimal);
  builder_.slots[attempt_.costed] = Boolean(graph_, Graph::kTrue);
}

void Translator::Observe(const Symbol& value) {
  const NodeId chain = CallWith(builder_, std::array{builder_.slots[attempt_.observed], value}, {},
                                false, [](Runtime& runtime, std::span<const Value> values) {
                                  return runtime.Observe(values[0].integer(), values[1]);
                                });
  builder_.slots[attempt_.observed] = Number(graph_, chain);
}

void Translator::RunBranches(const Stmt& stmt) {
  builder_.Section([&](Label end) {
    for (const language::Branch& branch : stmt.branches) {
      const NodeId holds = Condition(branch.condition);
      const bool last =
          holds == Graph::kTrue || (&branch == &stmt.branches.back() && stmt.body.empty());
      builder_.When(holds, [&] {
        Run(branch.body);
        if (!last) builder_.Jump(Graph::kTrue, end);
      });
      if (last) return;
    }
    Run(stmt.body);
  });
}

void Translator::RunLoop(const Stmt& stmt) {
  if (!stmt.otherwise.empty()) throw Unsupported("a loop's `else`");
  const Symbol items = stmt.clause ? Iterable(stmt.clause->items) : Symbol();
  // The outer loop's labels come back however this one is left.
  const Setting outer_break(frame_->break_loop, frame_->break_loop);
  const Setting outer_continue(frame_->continue_loop, frame_->continue_loop);
  builder_.Block([&](Label end) {
    frame_->break_loop = end;
    const auto turn = [&](const Symbol& item, NodeId) {
      if (!stmt.clause) builder_.Jump(graph_.Not(Condition(*stmt.value)), end);
      builder_.Block([&](Label next) {
        frame_->continue_loop = next;
        if (stmt.clause) Bind(stmt.clause->pattern, item);
        Run(stmt.body);
        return Symbol();
      });
    };
    if (stmt.clause) {
      builder_.ForEach(items, &stmt, turn);
    } else {
      // Machine code runs out of fuel long before the turns could.
      builder_.Loop(Range{}.high, [&](NodeId number) { turn({}, number); });
    }
    return Symbol();
  });
}

// An action's body is run once for each combination of picks, so this binds only the current pick.
void Translator::Choose(const Clause& clause) {
  Symbol items = Iterable(clause.items);
  if (!clause.filters.empty() || clause.pattern.unpacks()) {
    std::vector<Item> passing = ItemsOf(builder_, items);
    for (Item& item : passing) {
      const auto passes = [&] {
        Bind(clause.pattern, item.value);
        return Boolean(graph_, AllHold(clause.filters));
      };
      const auto absent = [&] { return Boolean(graph_, Graph::kFalse); };
      item.present = NodeOf(graph_, builder_.If(item.present, passes, absent));
    }
    items = ListOf(std::move(passing));
  }
  const View view = ViewOf(builder_, items);
  builder_.Jump(graph_.Equal(view.length, Graph::kFalse), attempt_.illegal);
  const NodeId pick = builder_.Call(
      [](Runtime& runtime, std::span<const int64_t> count) { return runtime.Pick(count[0]); },
      {view.length}, {0, std::max<int64_t>(view.capacity - 1, 0)});
  Bind(clause.pattern, view.at(pick));
}

void Translator::Assign(const Expr& target, const Symbol& value, bool is_fresh) {
  At(target.location, [&] {
    if (target.spreads) throw Unsupported("`*` before a name");
    if (target.kind == language::ExprKind::kLocal && !target.copies)
      return SetPlainLocal(target.index, value, is_fresh);
    if (target.kind != language::ExprKind::kList)
      return Update(target, [&](const Symbol&) { return value; });
    const std::vector<Symbol> parts = Unpacked(builder_, value, target.operands.size());
    for (size_t i = 0; i < parts.size(); ++i) Assign(target.operands[i], parts[i], is_fresh);
  });
}

void Translator::Update(const Expr& target, const Change& change) {
  std::vector<const Expr*> path;
  const Expr* root = &target;
  for (; root->kind == language::ExprKind::kIndex; root = root->operands.data())
    path.push_back(root);
  const bool is_name =
      root->kind == language::ExprKind::kVariable || root->kind == language::ExprKind::kLocal;
  if (!is_name || (!path.empty() && !target.copies))
    throw Unsupported("changing a collection in place");
  std::vector<Symbol> indexes;
  for (auto part = path.rbegin(); part != path.rend(); ++part) {
    const Symbol index = Evaluate((*part)->operands[1]);
    indexes.push_back((*part)->from_end ? FromEnd(builder_, Evaluate((*part)->operands[0]), index)
                                        : index);
  }

  if (root->kind == language::ExprKind::kVariable) {
    Cells cells = CellsOf(builder_, instance_.variables()[root->index]);
    for (const Symbol& index : indexes) cells = PartOf(builder_, cells, index);
    return Write(builder_, cells, change(Read(builder_, cells)), attempt_.illegal);
  }
  const size_t slot = *frame_->locals[root->index].slot;
  const Symbol old = EvaluateHere(*root);
  Symbol changed = Changed(builder_, old, indexes, change);
  builder_.slots[slot] = std::move(changed);
}

}  // namespace puzzled::compiler
