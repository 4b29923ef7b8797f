#include "grading/reading/written_plan.h"

#include <cassert>

#include "grading/reading/characters.h"
#include "grading/reading/conditions.h"
#include "grading/reading/solver_output.h"
#include "model/scoped_charge.h"
#include "search/search.h"

namespace puzzled::grading {
namespace {

// What a policy takes from the heap, at worst: a statement for every few bytes.
constexpr size_t kHeapPerPolicyByte = 32;

States FirstStart(Model& world) { return world.Starts().first(world.traits().words); }

// A path or a line of play, which is read as it is walked.
class Sequence final : public WrittenPlan {
 public:
  Sequence(Model& world, std::string_view text, Budget& budget)
      : reader_(text, world.ActionNames(), budget) {
    const States start = FirstStart(world);
    const bool open = world.TestOne(start) == Status::kOpen;
    reader_.SkipHeading(open ? world.Explain(start) : std::vector<MoveReport>(),
                        world.StateText(start));
  }

  Instruction Resolve(uint32_t place, States /*state*/, std::string_view /*observation*/) override {
    return {reader_.done() ? Instruction::Kind::kEnd : Instruction::Kind::kAct, place, place + 1};
  }
  WrittenStep Read(const Instruction& /*instruction*/,
                   std::span<const MoveReport> offered) override {
    return reader_.Next(offered);
  }
  std::vector<std::string> Notes(bool /*valid*/) const override { return reader_.notes(); }

 private:
  PlanReader reader_;
};

// A blind puzzle offers the same actions everywhere, so its sequence is read before the walk.
WrittenPolicy ReadBlindSequence(Model& world, std::string_view text, Budget& budget) {
  const std::vector<MoveReport> offered = world.Explain(FirstStart(world));
  PlanReader reader(text, world.ActionNames(), budget);
  reader.SkipHeading(offered, {});
  WrittenPolicy policy;
  while (!reader.done()) {
    const WrittenStep step = reader.Next(offered);
    policy.Add(step.line, step.move ? offered[*step.move].label : step.text);
    if (!step.move) break;
  }
  policy.AddEnd(0);
  policy.notes = reader.notes();
  return policy;
}

class Policy final : public WrittenPlan {
 public:
  Policy(Model& world, std::string_view text, Budget& budget)
      : budget_(budget), charge_(budget), conditions_(ConditionsFor(world, budget)) {
    charge_.Add(text.size() * kHeapPerPolicyByte);
    if (search::AnswerKindOf(world.traits()) == search::AnswerKind::kBlindPath) {
      policy_ = ReadBlindSequence(world, text, budget);
    } else if (LooksLikeJson(TrimBlanks(text))) {
      policy_ = ReadPolicyJson(TrimBlanks(text), world.traits().kind, budget);
    } else {
      policy_ = ReadPolicyText(text, world.ActionNames(), budget);
    }
    assert(policy_.size() > 0 && policy_.statements.back().ends);
  }

  Instruction Resolve(uint32_t place, States state, std::string_view observation) override {
    // To pass more statements than there are is to go round.
    for (uint32_t passed = 0; passed < policy_.size(); ++passed) {
      budget_.Tick();
      const WrittenPolicy::Statement& statement = policy_.statements[place];
      if (statement.ends || !statement.action.empty()) {
        return {statement.ends ? Instruction::Kind::kEnd : Instruction::Kind::kAct, place,
                statement.next, statement.line, statement.action};
      }
      place = statement.cases.empty() ? statement.next
                                      : conditions_->Choose(statement, state, observation);
    }
    return {.kind = Instruction::Kind::kIdleLoop, .line = policy_.statements[place].line};
  }

  WrittenStep Read(const Instruction& instruction, std::span<const MoveReport> offered) override {
    WrittenStep step = ReadAction(instruction.action, offered, budget_);
    step.line = instruction.line;
    return step;
  }

  void Expect(std::string_view observation) override { conditions_->Expect(observation); }

  std::vector<std::string> Notes(bool valid) const override {
    std::vector<std::string> notes = policy_.notes;
    if (!valid) conditions_->NoteUnobserved(notes);
    return notes;
  }

 private:
  Budget& budget_;
  ScopedCharge charge_;
  WrittenPolicy policy_;
  std::unique_ptr<Conditions> conditions_;
};

}  // namespace

std::unique_ptr<WrittenPlan> ReadPlan(Model& world, std::string_view text, Budget& budget) {
  const search::AnswerKind kind = search::AnswerKindOf(world.traits());
  if (kind == search::AnswerKind::kPath || kind == search::AnswerKind::kGame) {
    return std::make_unique<Sequence>(world, text, budget);
  }
  return std::make_unique<Policy>(world, text, budget);
}

}  // namespace puzzled::grading
