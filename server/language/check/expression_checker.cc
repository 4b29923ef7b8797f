#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "language/check/checker.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

// Names from Python and other languages, and what to write here.
constexpr std::pair<std::string_view, std::string_view> kForeignNames[] = {
    {"true", "write `True`"},
    {"false", "write `False`"},
    {"TRUE", "write `True`"},
    {"FALSE", "write `False`"},
    {"null", "use a value that cannot otherwise occur, such as -1"},
    {"math", "`sqrt` and `floor` need no `math.`"},
    {"itertools", "`combinations` and `permutations` need no `itertools.`"},
    {"random", "let the world pick: `choose x in 1..6`"},
    {"print", "there is no output; `show` draws the state"},
    {"tuple", "tuples and lists are one kind of value: write `list`"},
    {"set", "write `distinct(items)`"},
    {"dict", "write `{key: value for key, value in pairs}`"},
    {"bool", "compare instead, as in `x != 0`"},
    {"round", "write `floor(x + 0.5)`"},
    {"ceil", "write `-floor(-x)`"},
    {"pow", "write `a ** b`"},
    {"divmod", "write `a // b, a % b`"},
    {"map", "write a comprehension: `[f(x) for x in items]`"},
    {"filter", "write a comprehension: `[x for x in items if test(x)]`"},
    {"product", "write a comprehension: `[(a, b) for a in xs for b in ys]`"},
    {"turn", "`turn` is built into games only; declare it with `state`"},
    {"append", "a state array has a fixed size; a constant's list grows with `items += [item]`"},
    {"copy", "`let old = items` already copies"},
    {"sort", "write `sorted(items)`"},
    {"reverse", "write `reversed(items)`"},
    {"format", "write an f-string"},
};

std::string ForeignHint(std::string_view name) {
  for (const auto& [foreign, hint] : kForeignNames) {
    if (foreign == name) return std::string(hint);
  }
  return {};
}

const BuiltinInfo* FindBuiltin(std::string_view name) {
  const auto found = std::ranges::find(Builtins(), name, &BuiltinInfo::name);
  return found == Builtins().end() ? nullptr : &*found;
}

std::vector<std::string> BuiltinNames(bool methods) {
  std::vector<std::string> names;
  for (const BuiltinInfo& info : Builtins()) {
    if (info.is_method == methods) names.emplace_back(info.name);
  }
  return names;
}

std::string WrongCount(std::string_view name, size_t least, size_t most, size_t given) {
  const std::string wanted = least == most   ? Counted(least, "argument")
                             : given < least ? "at least " + Counted(least, "argument")
                                             : "at most " + Counted(most, "argument");
  return fmt::format("`{}` takes {}, not {}", name, wanted, given);
}

void CollectLocals(const Expr& expr, std::map<int, const Expr*>& locals) {
  if (expr.kind == ExprKind::kLocal) locals.emplace(expr.index, &expr);
  for (const Expr& operand : expr.operands) CollectLocals(operand, locals);
  for (const Clause& clause : expr.clauses) {
    CollectLocals(clause.items, locals);
    for (const Expr& filter : clause.filters) CollectLocals(filter, locals);
  }
}

}  // namespace

Checker::Summary Checker::CheckExpression(Expr& expr, bool as_statement) {
  expr.id = program_.expression_count++;
  const size_t mark = bound_.size();
  const int first_slot = static_cast<int>(decl_->locals.size());
  Summary summary;
  for (Clause& clause : expr.clauses) summary.Merge(CheckClause(clause));
  for (Expr& operand : expr.operands) summary.Merge(CheckExpression(operand));
  CloseScope(mark);
  if (summary.lowest_slot >= first_slot) summary.lowest_slot = INT_MAX;

  if (expr.kind == ExprKind::kName) summary.Merge(ResolveName(expr));
  if (expr.kind == ExprKind::kMethodCall) ResolveBuiltin(expr, as_statement);
  if (expr.kind == ExprKind::kNamedCall) summary.Merge(ResolveCall(expr, as_statement));
  if (expr.kind == ExprKind::kKnown) {
    std::map<int, const Expr*> locals;
    CollectLocals(expr.operands[0], locals);
    std::vector<Expr> outer;
    for (const auto& [slot, local] : locals) {
      if (slot < first_slot) outer.push_back(*local);
    }
    for (Expr& local : outer) {
      local.id = program_.expression_count++;
      expr.operands.push_back(std::move(local));
    }
  }
  expr.constant = !summary.varies && summary.lowest_slot == INT_MAX;
  summary.depth += 1 + static_cast<int>(expr.clauses.size());
  summary.size = expr.constant ? 1 : summary.size + 1;
  return summary;
}

Checker::Summary Checker::CheckClause(Clause& clause) {
  Summary summary = CheckExpression(clause.items);
  Bind(clause.pattern, false);
  for (Expr& filter : clause.filters) summary.Merge(CheckExpression(filter));
  return summary;
}

Checker::Summary Checker::ResolveName(Expr& expr) {
  const Symbol* symbol = Lookup(expr.name);
  const BuiltinInfo* builtin = symbol == nullptr ? FindBuiltin(expr.name) : nullptr;
  if (symbol != nullptr ? symbol->kind == ExprKind::kCall
                        : builtin != nullptr && !builtin->is_method) {
    if (parsed_.doubtful.contains(expr.name)) return {};
    const bool as_type =
        context_ == Context::kConstant &&
        (expr.name == "int" || expr.name == "str" || expr.name == "float" || expr.name == "list");
    report_.Add(expr.location, fmt::format("`{}` is a function, not a value", expr.name),
                as_type ? "a domain is `bool`, a range such as `0..9`, or a list of values"
                : expr.name == "any" ? "`= any` stands alone, as the whole start of a variable"
                                     : fmt::format("call it: `{}(...)`", expr.name));
    return {};
  }
  if (symbol == nullptr) {
    ReportUnknown(expr);
    return {};
  }
  expr.kind = symbol->kind;
  expr.index = symbol->index;
  if (expr.kind == ExprKind::kLocal) return {.lowest_slot = expr.index};
  if (expr.kind == ExprKind::kConstant) return {};
  NoteStateRead(expr.location, fmt::format("`{}` is a state variable", expr.name));
  return {.varies = true};
}

Checker::Summary Checker::ResolveCall(Expr& expr, bool as_statement) {
  const Symbol* symbol = Lookup(expr.name);
  if (symbol != nullptr && symbol->kind == ExprKind::kCall)
    return ResolveHelperCall(expr, symbol->index, as_statement);
  if (symbol != nullptr) {
    report_.Add(expr.location, fmt::format("`{}` is a value here, and cannot be called", expr.name),
                FindBuiltin(expr.name) != nullptr
                    ? "its declaration hides the built-in; give it another name"
                    : fmt::format("to pick an item, write `{}[...]`", expr.name));
  } else if (expr.name == "known" && !as_statement) {
    ResolveKnown(expr);
    return {.varies = true};
  } else {
    ResolveBuiltin(expr, as_statement);
  }
  return {};
}

Checker::Summary Checker::ResolveHelperCall(Expr& expr, int index, bool as_statement) {
  const HelperDecl& helper = program_.helpers[index];
  const Effects& effects = helper.effects;
  expr.kind = ExprKind::kCall;
  expr.index = index;
  const size_t wanted = helper.parameters.size();
  if (expr.has_keyword) {
    report_.Add(expr.location, "a helper's arguments go by position",
                fmt::format("drop `{}=`", expr.keyword));
  } else if (expr.operands.size() != wanted) {
    report_.Add(expr.location, WrongCount(helper.name, wanted, wanted, expr.operands.size()));
  } else if (effects.acts() && !as_statement) {
    report_.Add(
        expr.location,
        fmt::format("`{}` {}, so it can only be called as a statement, from an action", helper.name,
                    effects.writes_state
                        ? "changes the state"
                        : "holds `require`, `choose`, `observe`, `cost` or `again`"),
        "move the part that computes a value into a helper of its own");
  } else if (!as_statement && !helper.returns_value && !report_.has_syntax_errors()) {
    report_.Add(expr.location, fmt::format("`{}` returns no value", helper.name),
                "end it with `return` and a value");
  } else if (as_statement && helper.returns_value && !effects.acts()) {
    report_.Add(
        expr.location,
        fmt::format("`{}` only computes a value, and this line does nothing with it", helper.name),
        "assign it, or test it with `require`");
  }
  if (effects.has_known)
    NoteKnown(expr.location, fmt::format("`{}` uses `known`, which", helper.name));
  if (effects.reads_state)
    NoteStateRead(expr.location, fmt::format("`{}` reads the state", helper.name));
  for (const auto flag : {&Effects::writes_state, &Effects::has_require, &Effects::has_choose,
                          &Effects::has_observe, &Effects::has_cost, &Effects::has_again}) {
    decl_->effects.*flag |= effects.*flag;
  }
  const Summary& body = helper_summaries_[index];
  return {.varies = effects.reads_state || effects.acts() || as_statement,
          .depth = body.depth,
          .size = body.size};
}

void Checker::ResolveBuiltin(Expr& expr, bool as_statement) {
  const bool is_method = expr.kind == ExprKind::kMethodCall;
  const BuiltinInfo* info = FindBuiltin(expr.name);
  if (info == nullptr && !is_method) return ReportUnknown(expr);
  if (is_method && expr.operands[0].kind == ExprKind::kName) return;  // Reported as unknown.
  if (info == nullptr) {
    const std::string hint = ForeignHint(expr.name);
    return report_.Add(expr.location, fmt::format("there is no method `{}`", expr.name),
                       hint.empty() ? DidYouMean(expr.name, BuiltinNames(true)) : hint);
  }
  const auto given =
      static_cast<int>(expr.operands.size() - (is_method ? 1 : 0) - (expr.has_keyword ? 1 : 0));
  if (info->is_method != is_method) {
    report_.Add(expr.location,
                fmt::format("`{}` is {}", expr.name, is_method ? "not a method" : "a method"),
                fmt::format("write `{}{}({})`", is_method ? "" : "items.", expr.name,
                            is_method ? "items" : "..."));
  } else if (expr.has_keyword && (expr.keyword != info->keyword || given > 1)) {
    report_.Add(
        expr.location, fmt::format("`{}` takes no `{}=` here", expr.name, expr.keyword),
        expr.keyword == "key" ? "compare pairs instead: `min((f(x), x) for x in items)`" : "");
  } else if (given < info->least_arguments || given > info->most_arguments) {
    report_.Add(expr.location,
                WrongCount(expr.name, info->least_arguments, info->most_arguments, given));
  } else if (info->builtin == Builtin::kRowNumbers && expr.operands[0].kind != ExprKind::kName &&
             (expr.operands[0].kind != ExprKind::kConstant ||
              !program_.constants[expr.operands[0].index].is_param)) {
    report_.Add(expr.location, "`row_numbers` takes the name of a `param`",
                "only a parameter is read from a file");
  } else if (as_statement) {
    report_.Add(
        expr.location,
        fmt::format("`{}` only computes a value, and this line does nothing with it", expr.name),
        "assign it, or test it with `require`");
  }
  expr.kind = ExprKind::kBuiltin;
  expr.builtin = info->builtin;
}

void Checker::ResolveKnown(Expr& expr) {
  if (expr.operands.size() != 1 || expr.has_keyword) {
    return report_.Add(expr.location, "`known` takes 1 argument", "write `known(a) and known(b)`");
  }
  expr.kind = ExprKind::kKnown;
  decl_->effects.reads_state = true;
  NoteKnown(expr.location, "`known`");
}

void Checker::NoteStateRead(Location location, const std::string& what) {
  decl_->effects.reads_state = true;
  if (context_ != Context::kConstant) return;
  report_.Add(location, what + ", but a constant, a domain or a start cannot depend on the state",
              "for a value that follows the state, write a helper with `def`");
}

void Checker::NoteKnown(Location location, const std::string& what) {
  decl_->effects.has_known = true;
  NeedKind(program_.kind == Kind::kBlind &&
               (context_ == Context::kWinTest || context_ == Context::kHelper),
           location, what + " belongs only in a blind puzzle's `win when`");
}

void Checker::ReportUnknown(const Expr& expr, std::string otherwise) {
  const std::string& name = expr.name;
  // Hints are dear, and most repeats would be dropped from the report anyway.
  if (parsed_.doubtful.contains(name) || ++unknown_names_ > 4 * kMaxDiagnostics) return;
  Location location = expr.location;
  if (expr.kind != ExprKind::kName) location.length = static_cast<int>(CountCodePoints(name));
  if (name == decl_->name && context_ == Context::kHelper && expr.kind != ExprKind::kName) {
    return report_.Add(location,
                       fmt::format("`{}` cannot call itself: the language has no recursion", name),
                       "write a `for` loop");
  }
  std::string hint = ForeignHint(name);
  const auto note_later = [&](const auto& declarations) {
    for (const Declaration& later : declarations) {
      if (later.name != name || &later == decl_ || !hint.empty()) continue;
      hint = fmt::format("it is declared on line {}; move that above its first use",
                         later.location.line);
    }
  };
  note_later(program_.constants);
  note_later(program_.variables);
  note_later(program_.helpers);
  if (hint.empty() && std::ranges::count(decl_->locals, name, &Local::name) > 0) {
    hint = "a local lasts only to the end of its block; declare it with `let` before the block";
  }
  if (hint.empty() &&
      std::ranges::count(program_.actions, name, &Declaration::name) +
              std::ranges::count(program_.heuristics, name, &Declaration::name) >
          0 &&
      otherwise.empty()) {
    hint = "an action or a heuristic cannot be used by name; put what they share in a `def`";
  }
  if (hint.empty()) {
    std::vector<std::string> names;
    for (const auto& [known, meanings] : symbols_) {
      if (!meanings.empty()) names.push_back(known);
    }
    std::ranges::sort(names);
    if (expr.kind != ExprKind::kName)
      std::ranges::move(BuiltinNames(false), std::back_inserter(names));
    if (otherwise.empty()) {
      hint =
          DidYouMean(name, names,
                     expr.kind == ExprKind::kName
                         ? fmt::format("declare it first; or, if it is a text, write \"{}\"", name)
                         : "");
    } else {
      hint = DidYouMean(name, names);
      hint += (hint.empty() ? "" : " Or, ") + std::move(otherwise);
    }
  }
  report_.Add(location, fmt::format("unknown name `{}`", name), std::move(hint));
}

}  // namespace puzzled::language
