#include "grading/verify_uncertain.h"

#include "grading/policy_walk.h"
#include "grading/reading/phrases.h"
#include "grading/reading/plan_reader.h"
#include "model/scoped_charge.h"
#include "search/search.h"

namespace puzzled::grading {
namespace {

// What reading a plan takes from the heap, at worst: a statement for every few bytes.
constexpr size_t kHeapPerPlanByte = 32;

// A blind puzzle offers the same actions everywhere, so its plan can be read before it is replayed.
WrittenPolicy ReadBlindSequence(Model& world, std::string_view text, Budget& budget) {
  const std::vector<MoveReport> offered = world.Explain(world.Starts().first(world.traits().words));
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

WrittenPolicy ReadUncertainPlan(Model& world, std::string_view text, Budget& budget) {
  if (search::AnswerKindOf(world.traits()) == search::AnswerKind::kBlindPath)
    return ReadBlindSequence(world, text, budget);
  if (LooksLikeJson(TrimBlanks(text))) {
    return ReadPolicyJson(TrimBlanks(text), world.traits().kind == Kind::kBlind, budget);
  }
  return ReadPolicyText(text, world.ActionNames(), budget);
}

}  // namespace

Verdict VerifyUncertain(Model& world, std::string_view plan, Budget& budget) {
  ScopedCharge charge(budget);
  charge.Add(plan.size() * kHeapPerPlanByte);
  const WrittenPolicy policy = ReadUncertainPlan(world, plan, budget);
  if (world.traits().kind != Kind::kBlind) return PolicyWalk(world, nullptr, policy, budget).Run();
  search::BeliefModel beliefs(world, budget);
  return PolicyWalk(beliefs, &beliefs, policy, budget).Run();
}

}  // namespace puzzled::grading
