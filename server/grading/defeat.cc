#include "grading/defeat.h"

#include <algorithm>
#include <cassert>

#include "search/uncertainty/belief_space.h"

namespace puzzled::grading {
namespace {

// A longer run keeps its last steps, where it goes wrong.
constexpr size_t kLongestDefeat = 1000;

// A member of `belief` that shows the fault, or any member if none does alone.
StateId Culprit(search::BeliefSpace& space, search::BeliefId belief,
                std::optional<uint32_t> illegal_move) {
  search::Transitions& transitions = space.transitions();
  const bool loses = space.Test(belief) == Status::kLose;
  const auto at_fault = [&](StateId id) {
    if (loses) return transitions.Loses(id);
    if (!illegal_move) return !transitions.world().WinsTogether(transitions.state(id));
    return transitions.Choice(transitions.Learn(id), *illegal_move) ==
           search::Transitions::kIllegal;
  };
  StateId first = search::kNoState;
  StateId culprit = search::kNoState;
  space.ForEachMember(belief, [&](StateId id) {
    first = std::min(first, id);
    if (culprit == search::kNoState && at_fault(id)) culprit = id;
  });
  return culprit != search::kNoState ? culprit : first;
}

bool MayLeadTo(search::Transitions& transitions, StateId from, uint32_t move, uint32_t observation,
               StateId to) {
  const search::Transitions::Row row = transitions.Learn(from);
  const search::Transitions::Effect& effect =
      transitions.EffectOf(row, transitions.Choice(row, move));
  return std::ranges::any_of(transitions.Edges(effect), [&](const search::Transitions::Edge& edge) {
    return edge.word == to / 64 && search::HasState(edge.mask, to) &&
           transitions.WorldObservation(edge.observation) == observation;
  });
}

}  // namespace

Trail TraceDefeat(Model& world, const FailedBranch& branch) {
  const size_t words = world.traits().words;
  const auto state = [&](size_t i) { return branch.states.subspan(i * words, words); };
  const size_t steps = branch.moves.size();
  assert(branch.states.size() == (steps + 1) * words);
  Trail trail{.start = {state(0).begin(), state(0).end()},
              .omitted = steps - std::min(steps, kLongestDefeat)};
  for (size_t i = trail.omitted; i < steps; ++i) {
    const MoveReport report = world.Explain(state(i))[branch.moves[i]];
    const auto pick = std::ranges::find_if(report.outcomes, [&](const PickReport& outcome) {
      return SameState(outcome.state, state(i + 1)) &&
             (!world.traits().observes || outcome.observation == branch.observations[i]);
    });
    assert(pick != report.outcomes.end());
    trail.steps.push_back({report.label, pick->picks, pick->state, pick->cost});
  }
  return trail;
}

// Every member of a set comes from some member of the set before, so the run is found backwards.
Trail TraceBlindDefeat(search::BeliefModel& beliefs, const FailedBranch& branch, Budget& budget) {
  search::BeliefSpace& space = beliefs.space();
  search::Transitions& transitions = space.transitions();
  Array<StateId> run(budget, branch.states.size());
  run.back() =
      Culprit(space, static_cast<search::BeliefId>(branch.states.back()), branch.illegal_move);
  for (size_t i = branch.moves.size(); i-- > 0;) {
    run[i] = search::kNoState;
    space.ForEachMember(static_cast<search::BeliefId>(branch.states[i]), [&](StateId id) {
      budget.Tick();
      if (run[i] == search::kNoState &&
          MayLeadTo(transitions, id, branch.moves[i], branch.observations[i], run[i + 1])) {
        run[i] = id;
      }
    });
  }
  Array<Word> states(budget);
  for (const StateId id : run) states.append(transitions.state(id));
  return TraceDefeat(beliefs.world(), {states, branch.moves, branch.observations, {}});
}

}  // namespace puzzled::grading
