#include "grading/policy_walk.h"

#include <algorithm>
#include <utility>

#include "grading/defeat.h"
#include "grading/reading/phrases.h"
#include "grading/reading/plan_reader.h"
#include "grading/wording.h"

namespace puzzled::grading {

PolicyWalk::PolicyWalk(Model& model, search::BeliefModel* beliefs, const WrittenPolicy& policy,
                       Budget& budget)
    : model_(&model),
      beliefs_(beliefs),
      policy_(&policy),
      budget_(&budget),
      words_(model.traits().words),
      on_observations_(policy),
      places_(words_ + 1, budget),
      worsts_(budget),
      stack_(budget),
      arcs_(budget),
      arc_states_(budget) {}

Verdict PolicyWalk::Run() {
  const States starts = model_->Starts();
  if (beliefs_ == nullptr) {
    on_states_.emplace(*policy_, model_->StateText(starts.first(words_)), *budget_);
  }
  for (size_t i = 0; i < starts.size() && !verdict_.failure; i += words_) {
    Arrive(starts.subspan(i, words_), 0, "");
    while (!stack_.empty() && !verdict_.failure) {
      const Frame frame = stack_.back();
      if (frame.next_arc == arcs_.size()) {
        stack_.pop_back();
        arcs_.resize(frame.first_arc);
        arc_states_.resize(frame.first_arc * words_);
        worsts_[frame.place].final = true;
        Return(worsts_[frame.place]);
        continue;
      }
      const Word* next = arc_states_.data() + frame.next_arc * words_;
      const uint32_t observation = arcs_[frame.next_arc].observation;
      Arrive(State(next, next + words_), policy_->statements[StatementOf(frame.place)].next,
             model_->traits().observes ? model_->ObservationText(observation) : "");
    }
  }
  verdict_.valid = !verdict_.failure;
  if (verdict_.valid) verdict_.status = Status::kWin;
  verdict_.notes = policy_->notes;
  if (!verdict_.valid) {
    for (std::string& note : on_observations_.Notes()) verdict_.notes.push_back(std::move(note));
  }
  return std::move(verdict_);
}

void PolicyWalk::Arrive(States state, uint32_t statement, const std::string& observation) {
  budget_->Tick();
  const Status status = model_->TestOne(state);
  if (status == Status::kLose) {
    const Reason reason = model_->WhyStatus(state);
    verdict_.status = status;
    return Fail({.fault = Fault::kLoses, .why = reason.why, .rule_line = reason.line}, state);
  }
  const bool is_sequence = beliefs_ != nullptr && !model_->traits().observes;
  if (status == Status::kWin && !is_sequence) return Return({});

  statement = NextAction(state, statement, observation);
  const WrittenPolicy::Statement& next = policy_->statements[statement];
  if (status == Status::kWin) {
    if (next.ends) return Return({});
    verdict_.status = status;
    return Fail({Fault::kGoesOn, 0, next.line, next.action, "the puzzle is already won"}, state);
  }
  if (next.ends) {
    return Fail({Fault::kStopsShort, 0, next.line, "", WhyNotWon(state, observation)}, state);
  }
  if (next.action.empty()) {
    return Fail({Fault::kNeverEnds, 0, next.line, "", "it goes round without acting"}, state);
  }

  State key(state.begin(), state.end());
  key.push_back(statement);
  const auto [place, is_new] = places_.Insert(key);
  if (is_new) return Act(place);
  if (worsts_[place].final) return Return(worsts_[place]);
  Fail({Fault::kNeverEnds, 0, next.line, next.action,
        "the world can bring it back to " + model_->StateText(state) + " for ever"},
       state);
}

// The first statement from this one that acts or ends, or else one of a loop that does neither.
uint32_t PolicyWalk::NextAction(States state, uint32_t statement, const std::string& observation) {
  for (uint32_t steps = 0; steps < policy_->size(); ++steps) {
    budget_->Tick();
    const WrittenPolicy::Statement& current = policy_->statements[statement];
    if (current.ends || !current.action.empty()) break;
    if (current.cases.empty()) {
      statement = current.next;
    } else if (on_states_) {
      statement = on_states_->Choose(statement, model_->StateText(state));
    } else {
      statement = on_observations_.Choose(statement, observation);
    }
  }
  return statement;
}

void PolicyWalk::Act(search::StateId place) {
  worsts_.push_back({});
  const States state = StateOf(place);
  const WrittenPolicy::Statement& statement = policy_->statements[StatementOf(place)];
  const std::vector<MoveReport> offered = model_->Explain(state);
  const WrittenStep step = ReadAction(statement.action, offered, *budget_);
  if (!step.move) {
    return Fail(
        {Fault::kUnknownAction, 0, statement.line, step.text, step.why, 0, step.suggestions},
        state);
  }
  const MoveReport& report = offered[*step.move];
  if (report.illegal) {
    const std::string when = report.illegal_picks.empty() ? "" : " (" + report.illegal_picks + ")";
    return Fail({Fault::kIllegal, 0, statement.line, report.label, report.illegal->why + when,
                 report.illegal->line},
                state, step.move);
  }
  stack_.push_back({place, *step.move, arcs_.size(), arcs_.size()});
  for (const PickReport& outcome : report.outcomes) {
    arcs_.push_back({outcome.cost, outcome.observation});
    arc_states_.append(outcome.state);
    if (model_->traits().observes) {
      on_observations_.Meet(model_->ObservationText(outcome.observation));
    }
  }
}

// Every run along the arc being followed wins, at worst as `below` says.
void PolicyWalk::Return(Worst below) {
  const auto keep_dearest = [&below](double& cost, uint64_t& steps) {
    if (std::pair(cost, steps) >= std::pair(below.cost, below.steps)) return;
    cost = below.cost;
    steps = below.steps;
  };
  if (stack_.empty()) return keep_dearest(verdict_.cost, verdict_.steps);
  Frame& frame = stack_.back();
  below.cost += arcs_[frame.next_arc++].cost;
  ++below.steps;
  keep_dearest(worsts_[frame.place].cost, worsts_[frame.place].steps);
}

std::string PolicyWalk::WhyNotWon(States state, const std::string& observation) {
  if (beliefs_ == nullptr) return "it says nothing more to do in " + model_->StateText(state);
  return "it ends" + (observation.empty() ? "" : " after observing " + Quoted(observation)) +
         " with " + CountOf(beliefs_->MemberCount(state), "state") +
         " still possible: " + model_->StateText(state);
}

// `state` is where the stack leads.
void PolicyWalk::Fail(PlanFailure failure, States state, std::optional<uint32_t> illegal_move) {
  Array<Word> states(*budget_);
  Array<uint32_t> moves(*budget_);
  Array<uint32_t> observations(*budget_);
  verdict_.cost = 0;
  for (const Frame& frame : stack_) {
    states.append(StateOf(frame.place));
    moves.push_back(frame.move);
    observations.push_back(arcs_[frame.next_arc].observation);
    verdict_.cost += arcs_[frame.next_arc].cost;
  }
  states.append(state);
  verdict_.steps = stack_.size();
  failure.step = stack_.size() + (failure.fault == Fault::kLoses ? 0 : 1);
  if (failure.fault == Fault::kLoses && !stack_.empty()) {
    const Frame& last = stack_.back();
    failure.plan_line = policy_->statements[StatementOf(last.place)].line;
    failure.action = model_->Label(StateOf(last.place), last.move);
  }
  const FailedBranch branch{states, moves, observations, illegal_move};
  if (beliefs_ == nullptr) {
    failure.defeat = TraceDefeat(*model_, branch);
  } else if (failure.fault != Fault::kGoesOn && failure.fault != Fault::kUnknownAction) {
    failure.defeat = TraceBlindDefeat(*beliefs_, branch, *budget_);
  }
  verdict_.failure = std::move(failure);
}

}  // namespace puzzled::grading
