// Follows a written policy down every branch that the world can take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/reading/conditions.h"
#include "grading/verify.h"
#include "search/containers/state_table.h"
#include "search/uncertainty/belief_model.h"

namespace puzzled::grading {

// A branch ends as soon as it wins, whatever the policy goes on to say; but a blind puzzle's one
// sequence of actions must stop there, as any other sequence must.
class PolicyWalk {
 public:
  // Where the puzzle is blind, `model` is `beliefs` or wraps it. Otherwise `beliefs` is null.
  PolicyWalk(Model& model, search::BeliefModel* beliefs, const WrittenPolicy& policy,
             Budget& budget);

  // Sets whether it is valid, its cost and steps, and its failure and notes. Call it once.
  Verdict Run();

 private:
  struct Worst {
    double cost;
    uint64_t steps;
    bool final;  // Else its place is on the stack.
  };
  struct Arc {
    double cost;
    uint32_t observation;
  };
  // A state, the statement that acts in it, and the outcomes still to be followed.
  struct Frame {
    search::StateId place;
    uint32_t move;
    size_t first_arc;
    size_t next_arc;
  };

  void Arrive(States state, uint32_t statement, const std::string& observation);
  uint32_t NextAction(States state, uint32_t statement, const std::string& observation);
  void Act(search::StateId place);
  void Return(Worst below);
  std::string WhyNotWon(States state, const std::string& observation);
  void Fail(PlanFailure failure, States state, std::optional<uint32_t> illegal_move = {});

  States StateOf(search::StateId place) const { return places_[place].first(words_); }
  uint32_t StatementOf(search::StateId place) const {
    return static_cast<uint32_t>(places_[place].back());
  }

  Model* model_;
  search::BeliefModel* beliefs_;
  const WrittenPolicy* policy_;
  Budget* budget_;
  size_t words_;
  ObservationConditions on_observations_;
  std::optional<StateConditions> on_states_;
  search::StateTable places_;  // A state followed by a statement.
  Array<Worst> worsts_;
  Array<Frame> stack_;
  Array<Arc> arcs_;
  Array<Word> arc_states_;
  Verdict verdict_;
};

}  // namespace puzzled::grading
