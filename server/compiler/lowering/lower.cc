#include "compiler/lowering/lower.h"

#include <algorithm>

#include "model/limits.h"

namespace puzzled::compiler {
namespace {

// A block is flattened up to about what a mispredicted branch costs.
constexpr Style kFast{.heaviest_unrolled = 4000, .heaviest_flattened = 48};
constexpr Style kThorough{
    .heaviest_unrolled = 24'000, .heaviest_flattened = 48, .splits_into_cases = true};
constexpr Style kCompact{.heaviest_unrolled = 100, .heaviest_flattened = 48};

// Past this, unrolled code takes longer to compile than it is likely to save.
constexpr size_t kHeaviestFast = 12'000;
constexpr size_t kHeaviestThorough = 30'000;
// The functions of a descent recurse, so this bounds the stack. Heavier ones would gain little.
constexpr size_t kHeaviestDescent = 4000;

// Builds a module's entries, one by one.
class ModuleMaker {
 public:
  ModuleMaker(const language::Instance& instance, Style style, size_t heaviest, Budget& budget)
      : instance_(instance),
        heaviest_(heaviest),
        module_(std::make_unique<Module>(Module{.words = instance.traits().words})),
        builder_(*module_, style, budget),
        translator_(instance, builder_) {}

  std::unique_ptr<Module> Whole() {
    AddActions(Role::kExpand);
    for (const bool goal : {false, true})
      Add(Role::kTest, [&] { entry_.status = translator_.StatusOfState(goal); });
    for (int i = 0; i < std::ssize(instance_.program().heuristics); ++i)
      Add(Role::kEstimate, [&] { entry_.estimate = translator_.Estimate(i); });
    module_->held_back = builder_.held_back();
    return std::move(module_);
  }

  // Null if keeping the sum up to date would not pay.
  std::unique_ptr<Module> ForDescent(Scoring scoring, std::optional<RunningSum> sum) {
    module_->carries_estimate = sum.has_value();
    builder_.running_sum = sum ? &*sum : nullptr;
    AddActions(Role::kDescend);
    if (sum && !sum->Pays(CountEmits(module_->entries[0].function.body))) return nullptr;
    Add(Role::kScore, [&] {
      entry_.status = translator_.StatusOfState(scoring.goal);
      if (scoring.heuristic != kNoHeuristic) entry_.estimate = EstimateIfOpen(scoring.heuristic);
    });
    return std::move(module_);
  }

 private:
  // The results stand as they begin here only where the function is certain to bail.
  void Add(Role role, const std::function<void()>& body) {
    entry_ = {.role = role, .status = Graph::kFalse, .estimate = builder_.graph.Decimal(0)};
    entry_.function = builder_.Build(body);
    module_->weight += entry_.function.weight;
    if (module_->weight > heaviest_) throw TooLarge("its code would be too long");
    module_->entries.push_back(std::move(entry_));
  }

  void AddActions(Role role) {
    Add(role, [&] {
      const size_t moves = builder_.AddSlot(Symbol::Of(Value::Int(0)));
      for (const language::ActionDecl& action : instance_.program().actions)
        translator_.Action(action, moves);
    });
  }

  // It stays an integer where all totals of cost and estimate are whole, and exactly so.
  NodeId EstimateIfOpen(int heuristic) {
    constexpr Range kExact{-(int64_t{1} << 40), int64_t{1} << 40};
    Graph& graph = builder_.graph;
    bool whole = instance_.traits().integer_costs;
    const auto estimate = [&] {
      NodeId value = module_->carries_estimate
                         ? graph.Make(Op::kToDecimal, {graph.Input(Op::kWord, module_->words)})
                         : translator_.Estimate(heuristic);
      whole = whole && graph[value].op == Op::kToDecimal &&
              (module_->carries_estimate || kExact.Covers(graph.range(graph[value].operands[0])));
      if (whole) value = graph[value].operands[0];
      return Number(graph, value, whole ? Type::Kind::kInteger : Type::Kind::kDecimal);
    };
    const auto zero = [&] { return Symbol::Of(whole ? Value::Int(0) : Value::Decimal(0)); };
    return NodeOf(graph, builder_.If(graph.Equal(entry_.status, Graph::kFalse), estimate, zero));
  }

  const language::Instance& instance_;
  size_t heaviest_;
  std::unique_ptr<Module> module_;
  Builder builder_;
  Translator translator_;
  Module::Entry entry_{};
};

std::unique_ptr<Module> LowerInStyle(const language::Instance& instance,
                                     std::optional<Scoring> descent, Style style, size_t heaviest,
                                     Budget& budget) {
  if (!descent) return ModuleMaker(instance, style, heaviest, budget).Whole();
  const auto lower = [&](std::optional<RunningSum> sum) {
    return ModuleMaker(instance, style, kHeaviestDescent, budget)
        .ForDescent(*descent, std::move(sum));
  };
  std::unique_ptr<Module> module;
  if (descent->heuristic != kNoHeuristic)
    module = lower(RunningSum::Of(instance, descent->heuristic, budget));
  return module ? std::move(module) : lower(std::nullopt);
}

}  // namespace

Findings CheckTypes(const language::Instance& instance, Budget& budget) {
  const language::Program& program = instance.program();
  Module module{.words = instance.traits().words};
  Builder builder(module, kCompact, budget);
  Translator translator(instance, builder);
  Findings findings;
  std::vector<language::Diagnostic> faults;
  bool too_large = false;
  const auto check = [&](const std::function<void()>& body) {
    try {
      builder.Build(body);
    } catch (const language::DiagnosticError& error) {
      const language::Diagnostic& fault = error.diagnostics()[0];
      const bool repeated = std::ranges::any_of(faults, [&](const language::Diagnostic& other) {
        return other.line == fault.line && other.column == fault.column;
      });
      if (!repeated && faults.size() < kMaxDiagnostics) faults.push_back(fault);
    } catch (const language::LimitError&) {
      too_large = true;
    } catch (const TooLarge&) {
      too_large = true;  // The evaluator will find what faults are left.
    }
  };

  for (const language::ActionDecl& action : program.actions) {
    check([&] { translator.Action(action, builder.AddSlot(Symbol::Of(Value::Int(0)))); });
  }
  check([&] { translator.StatusOfState(false); });
  for (const language::TestDecl& test : program.tests) {
    if (program.kind == Kind::kBlind && test.kind == language::TestKind::kWin) {
      check([&] { translator.CheckTogether(test); });
    }
  }
  for (size_t i = 0; i < program.heuristics.size(); ++i) {
    check([&] { translator.Estimate(static_cast<int>(i)); });
  }
  if (!faults.empty()) {
    std::ranges::stable_sort(faults, {}, &language::Diagnostic::line);
    throw language::DiagnosticError(std::move(faults));
  }
  findings.integer_costs = !too_large && !builder.skipped_code() && !translator.has_decimal_cost();
  return findings;
}

std::unique_ptr<Module> Lower(const language::Instance& instance, const Form& form,
                              Budget& budget) {
  const auto attempt = [&](Style style, size_t heaviest) -> std::unique_ptr<Module> {
    try {
      return form.rolled_loops ? nullptr
                               : LowerInStyle(instance, form.descent, style, heaviest, budget);
    } catch (const TooLarge&) {
      return nullptr;
    }
  };
  std::unique_ptr<Module> module = form.best ? attempt(kThorough, kHeaviestThorough) : nullptr;
  if (!module) module = attempt(kFast, kHeaviestFast);
  if (!module)
    module = LowerInStyle(instance, form.descent, kCompact, kMaxCompiledOperations, budget);
  return module;
}

}  // namespace puzzled::compiler
