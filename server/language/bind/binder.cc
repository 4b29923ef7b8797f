#include "language/bind/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/decode.h"
#include "base/text.h"
#include "language/input/arguments.h"

namespace puzzled::language {
namespace {

// What a byte of source may become in the tree, as a literal.
constexpr size_t kBytesPerSourceByte = 16;

// The first number or text in `value` that `domain` lacks.
const Value* FirstOutside(const Domain& domain, const Value& value) {
  if (value.is_list()) {
    for (const Value& item : value.items()) {
      if (const Value* outside = FirstOutside(domain, item)) return outside;
    }
    return nullptr;
  }
  if (!value.is_decimal() || domain.form != Domain::Form::kRange)
    return domain.PlaceOf(value) ? nullptr : &value;
  const bool within =
      Order(Value::Int(domain.low), value) <= 0 && Order(value, Value::Int(domain.high())) <= 0;
  return within ? nullptr : &value;
}

// A start as nested lists: a single value fills the array, and a text may spell out a row.
Value SpreadStart(const Variable& variable, const Value& start, size_t depth) {
  if (depth == variable.dimensions.size()) return start;
  const bool spells_row = start.is_text() && start.size() == variable.dimensions[depth] &&
                          depth + 1 == variable.dimensions.size() &&
                          (depth > 0 || !variable.domain.PlaceOf(start));
  if (spells_row) return Items(start);
  if (!start.is_list()) {
    if (depth > 0) return start;
    Value filled = start;
    for (auto size = variable.dimensions.rbegin(); size != variable.dimensions.rend(); ++size) {
      filled = Value::List(std::vector<Value>(*size, filled));
    }
    return filled;
  }
  Value rows = Value::List({});
  for (const Value& row : start.items()) rows.Append(SpreadStart(variable, row, depth + 1));
  return rows;
}

Field FieldOf(const Variable& variable, const State& start) {
  std::unordered_set<uint64_t> held;
  for (size_t cell = 0; cell < variable.cells; ++cell)
    held.insert(variable.Read(start.data(), cell));
  return {variable.shift, variable.width, variable.cells, variable.domain.size,
          held.size() == variable.cells && held.size() == variable.domain.size};
}

// Whether `known` becoming true can never make `expr` false. Where it is not `positive`, that is
// sure only if `known` is absent.
bool RisesWithKnowledge(const Program& program, const Expr& expr, bool positive) {
  if (expr.kind == ExprKind::kKnown && !positive) return false;
  if (expr.kind == ExprKind::kCall && program.helpers[expr.index].effects.has_known) return false;
  const bool quantifies = expr.kind == ExprKind::kBuiltin &&
                          (expr.builtin == Builtin::kAll || expr.builtin == Builtin::kAny);
  const auto absent = [&](const Expr& part) { return RisesWithKnowledge(program, part, false); };
  const bool lists = quantifies && (expr.operands[0].kind == ExprKind::kGenerator ||
                                    expr.operands[0].kind == ExprKind::kListComprehension);
  const Expr& whole = lists ? expr.operands[0] : expr;
  for (const Clause& clause : whole.clauses) {
    if (!absent(clause.items) || !std::ranges::all_of(clause.filters, absent)) return false;
  }
  positive = positive && (lists || expr.kind == ExprKind::kAnd || expr.kind == ExprKind::kOr);
  return std::ranges::all_of(whole.operands, [&](const Expr& part) {
    return RisesWithKnowledge(program, part, positive);
  });
}

}  // namespace

Binder::Binder(Instance& instance, std::span<const Argument> arguments, Budget& budget)
    : instance_(instance),
      program_(instance.program()),
      arguments_(arguments),
      report_(program_.source),
      interpreter_(instance, budget, Interpreter::Mode::kConstants),
      starts_(program_.variables.size()) {
  instance_.variables_.resize(program_.variables.size());
  instance_.folded_places_.assign(program_.expression_count, -1);
}

void Binder::Run() {
  MatchArguments();
  Meter& meter = interpreter_.meter();
  try {
    const Meter::Scope scope(meter);
    meter.Allow(kMaxConstantSteps, "computing the constants");
    for (const Step& step : program_.order) BindStep(step);
    PackStart();
  } catch (const ValueError& error) {
    const Location location = interpreter_.location();
    const bool elsewhere = location.line < decl_->location.line;
    report_.Abort(
        location, error.what(),
        elsewhere ? fmt::format("this was reached from line {}", decl_->location.line) : "");
  }
  report_.ThrowIfAny();
  SetTraits();
  instance_.bytes_ = sizeof(Instance) + sizeof(Program) + meter.held() +
                     program_.source.text().size() * kBytesPerSourceByte +
                     program_.expression_count * sizeof(Expr) +
                     instance_.folded_.size() * sizeof(Folded);
}

void Binder::MatchArguments() {
  std::vector<std::string> names;
  for (const ConstantDecl& decl : program_.constants) {
    if (decl.is_param) names.push_back(decl.name);
  }
  const std::unordered_set<std::string_view> declared(names.begin(), names.end());
  for (const Argument& argument : arguments_) {
    const std::string name = Composed(DecodeText(argument.name));
    if (!declared.contains(name)) {
      const std::string hint =
          names.empty() ? "it has none" : "it has " + Shorten(Joined(names, ", "), 300);
      throw InputError(fmt::format("the puzzle has no parameter `{}`; {}",
                                   Shorten(name, kMaxNameLength), DidYouMean(name, names, hint)));
    }
    if (!argument_named_.emplace(name, &argument).second)
      throw InputError(fmt::format("the parameter `{}` is given twice", name));
  }
}

void Binder::Enter(const Declaration& decl) {
  decl_ = &decl;
  decimals_ = false;
  interpreter_.Enter(decl);
}

void Binder::BindStep(const Step& step) {
  switch (step.form) {
    case Step::Form::kConstant:
      return BindConstant(program_.constants[step.index]);
    case Step::Form::kVariable:
      return BindVariable(step.index);
    case Step::Form::kRequirement:
      return BindRequirement(program_.requirements[step.index]);
    case Step::Form::kAction:
      return BindAction(program_.actions[step.index]);
    case Step::Form::kHelper:
      Enter(program_.helpers[step.index]);
      Fold(program_.helpers[step.index].body, true);
      return helper_decimals_.push_back(decimals_);
    case Step::Form::kTest: {
      const TestDecl& test = program_.tests[step.index];
      Enter(test);
      FoldCondition(test.condition, test.why, true);
      if (test.player) Fold(*test.player, true);
      return;
    }
    case Step::Form::kHeuristic:
    case Step::Form::kShow: {
      const ExpressionDecl& decl =
          (step.form == Step::Form::kShow ? program_.shows : program_.heuristics)[step.index];
      Enter(decl);
      return Fold(decl.value, true);
    }
  }
}

void Binder::BindConstant(const ConstantDecl& decl) {
  Enter(decl);
  Value value = interpreter_.Evaluate(decl.value);
  if (decl.is_param) {
    Parameter parameter = {
        .name = decl.name, .value = value, .default_value = value, .comment = decl.comment};
    if (decl.domain) parameter.domain = MakeDomain(*decl.domain);
    const auto argument = argument_named_.find(decl.name);
    if (argument != argument_named_.end()) ReadArgument(*argument->second, parameter);
    value = parameter.value;
    if (const Value* outside =
            parameter.domain ? FirstOutside(*parameter.domain, value) : nullptr) {
      std::string message = fmt::format("the parameter `{}` must be one of {}, not {}", decl.name,
                                        parameter.domain->Text(), Brief(*outside));
      if (argument != argument_named_.end()) throw InputError(message);
      report_.Abort(decl.value.location, std::move(message));
    }
    instance_.parameters_.push_back(std::move(parameter));
  }
  instance_.constants_.push_back(std::move(value));
}

int64_t Binder::WholeNumber(const Expr& expr, std::string_view what) {
  const Value value = interpreter_.Evaluate(expr);
  if (value.is_integral()) return value.integer();
  report_.Abort(expr.location, fmt::format("{} must be an integer, not {}", what, TypeName(value)),
                value.is_decimal() ? "`//` divides and gives an integer" : "");
}

Domain Binder::MakeDomain(const DomainSyntax& syntax) {
  if (syntax.form == DomainSyntax::Form::kBool) return {};
  if (syntax.form == DomainSyntax::Form::kRange) {
    const int64_t low = WholeNumber(syntax.operands[0], "the end of a range");
    const int64_t high = WholeNumber(syntax.operands[1], "the end of a range");
    int64_t gap = 0;
    if (high < low)
      report_.Abort(syntax.location, fmt::format("the domain {}..{} is empty", low, high),
                    "the lower end comes first");
    if (__builtin_sub_overflow(high, low, &gap))
      report_.Abort(syntax.location, "this domain is too large: the limit is 2^63 values");
    return {Domain::Form::kRange, low, static_cast<uint64_t>(gap) + 1};
  }
  const Value written = interpreter_.Evaluate(syntax.operands[0]);
  const std::string hint =
      "a domain is `bool`, a range such as `0..9`, or a list of integers or of texts";
  if (!written.is_list() && !written.is_dict()) {
    report_.Abort(syntax.location, fmt::format("{} is not a domain", TypeName(written)),
                  written.is_text() ? "write list(...) for its characters" : hint);
  }
  const Value values = Items(written);
  const std::span<const Value> items = values.items();
  if (items.empty()) report_.Abort(syntax.location, "this domain is empty");
  if (items.size() == 2 && items[0].is_bool() && items[1].is_bool() && items[0] != items[1])
    return {};
  bool consecutive = items[0].is_int();
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].type() != items[0].type() || !(items[i].is_int() || items[i].is_text())) {
      report_.Abort(syntax.location,
                    fmt::format("a domain's values must be all integers or all texts, and {} is {}",
                                Brief(items[i]), TypeName(items[i])),
                    hint);
    }
    consecutive = consecutive && (i == 0 || (items[i].integer() > items[i - 1].integer() &&
                                             items[i].integer() - 1 == items[i - 1].integer()));
  }
  Spend(items.size());
  if (consecutive) return {Domain::Form::kRange, items[0].integer(), items.size()};
  for (size_t i = 0; i < items.size() && !values.AllDistinct(); ++i) {
    if (values.Find(items[i]) == i) continue;
    report_.Abort(syntax.location, fmt::format("this domain holds {} twice", Brief(items[i])),
                  "`distinct(...)` drops repeats");
  }
  return {Domain::Form::kList, 0, items.size(), values};
}

void Binder::BindVariable(int index) {
  const VariableDecl& decl = program_.variables[index];
  Enter(decl);
  Variable& variable = instance_.variables_[index];
  variable.name = decl.name;
  size_t cells = 1;  // An empty dimension counts as 1, since the lists around it are still made.
  for (const Expr& dimension : decl.dimensions) {
    const int64_t size = WholeNumber(dimension, "the size of an array");
    if (size < 0)
      report_.Abort(dimension.location, fmt::format("an array cannot have {} cells", size));
    variable.dimensions.push_back(size);
    cells = std::min(cells * std::clamp<size_t>(size, 1, kMaxStateCells + 1), kMaxStateCells + 1);
  }
  cells_ += cells;
  if (cells_ > kMaxStateCells) {
    report_.Abort(decl.location,
                  fmt::format("the state is too large: the limit is {} cells", kMaxStateCells),
                  "what never changes belongs in a `const`");
  }
  variable.domain = MakeDomain(decl.domain);
  // Any state must be small enough to write out, and to give back as a start.
  size_t longest = 0;
  if (variable.domain.holds_texts()) {
    for (const Value& text : variable.domain.values.items())
      longest = std::max(longest, text.text().size());
  }
  text_bytes_ += cells * longest;
  if (text_bytes_ > kMaxParameterBytes) {
    report_.Abort(decl.location, fmt::format("the state is too large: the limit is {} MiB of texts",
                                             kMaxParameterBytes >> 20));
  }
  variable.any_start = !decl.start;
  if (decl.start) starts_[index] = SpreadStart(variable, interpreter_.Evaluate(*decl.start), 0);
}

void Binder::BindRequirement(const RequirementDecl& decl) {
  Enter(decl);
  if (decl.effects.reads_state) return FoldCondition(decl.condition, decl.why, true);
  if (interpreter_.Holds(decl.condition)) return;
  report_.Abort(decl.condition.location,
                interpreter_.Why(decl.why, "the parameters do not meet this requirement"));
}

void Binder::BindAction(const ActionDecl& action) {
  Enter(action);
  // Where no state is needed to count the ground actions, too many are refused at once.
  uint64_t count = 1;
  for (const Clause& parameter : action.parameters) {
    Fold(parameter, true);
    const Folded* items = instance_.folded(parameter.items);
    const bool fixed = items != nullptr && items->value.is_list() && parameter.filters.empty();
    count = std::min<uint64_t>(count * (fixed ? Distinct(items->value).size() : 0),
                               kMaxGroundActions + 1);
  }
  if (count > kMaxGroundActions) {
    report_.Add(action.location,
                fmt::format("`{}` stands for too many actions: the limit is {}", action.name,
                            kMaxGroundActions),
                "split it into smaller steps, or let the state narrow its parameters");
  }
  Fold(action.body, true);
  decimal_costs_ = decimal_costs_ || (action.effects.has_cost && decimals_);
}

void Binder::PackStart() {
  const size_t bits = LayOut(instance_.variables_);
  if (bits > kMaxStateBytes * 8) {
    report_.Abort(
        program_.variables[0].location,
        fmt::format("the state is too large: the limit is {} bytes, packed", kMaxStateBytes));
  }
  instance_.traits_.words = std::max<size_t>((bits + 63) / 64, 1);
  instance_.traits_.bits =
      static_cast<int>(std::max<size_t>(bits - 64 * (instance_.traits_.words - 1), 1));
  instance_.start_.assign(instance_.traits_.words, 0);
  for (size_t i = 0; i < starts_.size(); ++i) {
    const Variable& variable = instance_.variables_[i];
    if (variable.any_start) continue;
    const Location location = program_.variables[i].start->location;
    try {
      const std::optional<Variable::Misfit> misfit =
          variable.Pack(instance_.start_.data(), starts_[i]);
      if (!misfit) continue;
      report_.Add(location,
                  fmt::format("`{}` starts at {}, which is outside its domain {}",
                              variable.PartName(variable.dimensions.size(), misfit->cell),
                              Brief(misfit->value), variable.domain.Text()),
                  SuggestValue(variable.domain, misfit->value)
                      .value_or("change the start, or widen the domain"));
    } catch (const ValueError& error) {
      report_.Add(location, error.what());
    }
  }
}

void Binder::SetTraits() {
  Traits& traits = instance_.traits_;
  traits.kind = program_.kind;
  traits.reversible = program_.reversible;
  traits.integer_costs = !decimal_costs_;
  traits.any_start = std::ranges::any_of(instance_.variables_, &Variable::any_start);
  traits.can_lose = std::ranges::count(program_.tests, TestKind::kLose, &TestDecl::kind) > 0;
  traits.parts_win = program_.kind == Kind::kBlind &&
                     std::ranges::all_of(program_.tests, [this](const TestDecl& test) {
                       return RisesWithKnowledge(program_, test.condition, true);
                     });
  for (const ActionDecl& action : program_.actions) {
    traits.chooses = traits.chooses || action.effects.has_choose;
    traits.observes = traits.observes || action.effects.has_observe;
    traits.unit_costs = traits.unit_costs && !action.effects.has_cost;
  }
  for (const ExpressionDecl& heuristic : program_.heuristics)
    traits.heuristics.push_back(heuristic.name);
  for (const Variable& variable : instance_.variables_) {
    if (traits.words == 1 && variable.width > 0 && variable.cells > 0)
      traits.fields.push_back(FieldOf(variable, instance_.start_));
  }
}

}  // namespace puzzled::language
