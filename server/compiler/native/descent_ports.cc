#include <bit>
#include <cstddef>

#include "compiler/native/frame.h"
#include "compiler/native/ports.h"
#include "model/descent.h"

namespace puzzled::compiler {
namespace {

using Row = Descent::Row;

// Both functions are given the `Descent`, whose context is the frame, and a row.
class RowPorts : public Ports {
 public:
  using Ports::Ports;

 protected:
  void OpenFrame() {
    out_.Line("%frame = load ptr, ptr {}", out_.Member("%descent", offsetof(Descent, context)));
    out_.Line("%goal = load ptr, ptr {}", out_.Member("%frame", offsetof(Frame, goal)));
    out_.Line("%fuel = getelementptr i8, ptr %descent, i64 {}", offsetof(Descent, fuel));
  }

  void GoOnIf(const std::string& test, const std::string& otherwise) {
    out_.Line("br i1 {0}, label %{1}, label %{2}\n{1}:", test, out_.Fresh(), otherwise);
  }
};

// `Descent::expand`. It hands each successor to the other function.
class ParentPorts final : public RowPorts {
 public:
  using RowPorts::RowPorts;

  std::string Signature() const override {
    return fmt::format("i64 @{}(ptr %descent, ptr %row)", entry_.name);
  }

  void Open() override {
    out_.Line("%height = alloca i64\nstore i64 1, ptr %height");
    OpenFrame();
    out_.Line("%tables = load ptr, ptr {}", out_.Member("%frame", offsetof(Frame, tables)));
    out_.Line("%limit = load double, ptr {}", out_.Member("%descent", offsetof(Descent, limit)));
    out_.Line("%cost = load double, ptr {}", out_.Member("%row", offsetof(Row, cost)));
    unit_step_ = CostArguments("1.0");
    out_.Line("%state = getelementptr i8, ptr %row, i64 {}", sizeof(Row));
    out_.Line("%previous = getelementptr i8, ptr %state, i64 -{}", Row::Bytes(module_.words));
    out_.Line("%child = getelementptr i8, ptr %row, i64 {}", Row::Bytes(module_.words));
  }

  void Output(const Statement& emit, bool /*in_loop*/) override {
    const std::string rest = out_.Fresh();
    GoOnIf(out_.Test(emit.condition), rest);
    const size_t mark = out_.Mark();
    const std::string counter = out_.Member("%descent", offsetof(Descent, generated));
    out_.Line("store i64 {}, ptr {}",
              out_.Value("add i64 {}, 1", out_.Value("load i64, ptr {}", counter)), counter);
    std::string differs = "false";
    for (size_t i = 0; i < module_.words; ++i) {
      const std::string word = out_.Use(emit.operands[kFirstWord + i]);
      const std::string previous =
          out_.Value("load i64, ptr {}", out_.Member("%previous", i * sizeof(Word)));
      differs =
          out_.Value("or i1 {}, {}", differs, out_.Value("icmp ne i64 {}, {}", word, previous));
    }
    GoOnIf(differs, rest);
    std::string words;
    for (size_t i = 0; i < module_.carried_words(); ++i)
      words += ", i64 " + out_.Use(emit.operands[kFirstWord + i]);
    const NodeId cost = emit.operands[kCost];
    const bool unit = module_.graph.Known(cost) == std::bit_cast<int64_t>(1.0);
    const std::string step = unit ? unit_step_ : CostArguments(out_.Use(cost));
    const std::string below =
        out_.Value("call i64 @{}(ptr %descent, ptr %child, ptr %tables, {}{})",
                   module_.entries.back().name, step, words);
    out_.LeaveIf(out_.Value("icmp slt i64 {}, 0", below), "bail");
    // `Descent::Above`, without a branch.
    const std::string kept = out_.Value("call i64 @llvm.umin.i64(i64 {}, i64 1)", below);
    const std::string raised =
        out_.Value("add i64 {}, {}", out_.Value("load i64, ptr %height"), kept);
    out_.Line("store i64 {}, ptr %height",
              out_.Value("call i64 @llvm.smax.i64(i64 {}, i64 {})", raised, below));
    out_.Line("br label %{0}\n{0}:", rest);
    out_.Forget(mark);
  }

  void Close() override {
    out_.Line("ret i64 {}\nbail:\nret i64 {}", out_.Value("load i64, ptr %height"),
              Descent::kFailed);
  }

 private:
  // A successor's cost from the start, and the least whole estimate that takes it to the limit.
  std::string CostArguments(const std::string& step) {
    const std::string cost = out_.Value("fadd double %cost, {}", step);
    const std::string spare = out_.Value("call i64 @llvm.fptosi.sat.i64.f64(double {})",
                                         out_.Value("fsub double %limit, {}", cost));
    return fmt::format("double {}, i64 {}", cost, spare);
  }

  std::string unit_step_;
};

// Scores a successor, which comes in registers, and offers it to the search if that is of use.
class ChildPorts final : public RowPorts {
 public:
  using RowPorts::RowPorts;

  std::string Signature() const override {
    std::string words;
    for (size_t i = 0; i < module_.carried_words(); ++i) words += fmt::format(", i64 %word{}", i);
    return fmt::format(
        "dso_local i64 @{}(ptr %descent, ptr %row, ptr %tables, double %cost, i64 %spare{})",
        entry_.name, words);
  }

  void Open() override {
    out_.Line("%state = alloca [{} x i64]", module_.carried_words());
    OpenFrame();
    StoreWords("%state");
  }

  void Close() override {
    const std::string status = out_.Use(entry_.status);
    // This branch is the one that cannot be predicted, and whole numbers decide it sooner.
    const bool whole = !module_.graph[entry_.estimate].decimal;
    const std::string estimate = out_.Use(entry_.estimate);
    const std::string total =
        out_.Value("fadd double %cost, {}",
                   whole ? out_.Value("sitofp i64 {} to double", estimate) : estimate);
    const std::string limit =
        out_.Value("load double, ptr {}", out_.Member("%descent", offsetof(Descent, limit)));
    const std::string within = whole ? out_.Value("icmp slt i64 {}, %spare", estimate)
                                     : out_.Value("fcmp olt double {}, {}", total, limit);
    const std::string alive =
        out_.Value("icmp ne i64 {}, {}", status, static_cast<int>(Status::kLose));
    GoOnIf(out_.Value("and i1 {}, {}", within, alive), "drop");
    out_.Line("store double %cost, ptr {}", out_.Member("%row", offsetof(Row, cost)));
    StoreWords(out_.Member("%row", sizeof(Row)));
    const std::string visit =
        out_.Value("load ptr, ptr {}", out_.Member("%descent", offsetof(Descent, visit)));
    out_.Line("ret i64 {}",
              out_.Value("tail call i64 {}(ptr %descent, ptr %row, double {}, i8 zeroext {})",
                         visit, total, out_.Value("trunc i64 {} to i8", status)));
    out_.Line("drop:\nret i64 {}\nbail:\nret i64 {}", Descent::kDropped, Descent::kFailed);
  }

 private:
  void StoreWords(std::string_view state) {
    for (size_t i = 0; i < module_.carried_words(); ++i) {
      out_.Store("i64", fmt::format("%word{}", i), state, fmt::to_string(i));
    }
  }
};

}  // namespace

std::unique_ptr<Ports> DescentPorts(const Module& module, const Module::Entry& entry,
                                    NodeWriter& out) {
  if (entry.role == Role::kDescend) return std::make_unique<ParentPorts>(module, entry, out);
  return std::make_unique<ChildPorts>(module, entry, out);
}

}  // namespace puzzled::compiler
