// AND-OR search: the policy, or the branching plan, whose dearest run is cheapest.
//
// These work on a puzzle with `choose` or `any`, and on a `BeliefModel`.
#pragma once

#include <memory>
#include <optional>

#include "search/search.h"

namespace puzzled::search {

// Reports the answer through `Observer::OnPolicy`; it is a cheapest one from each of its nodes.
// Where none exists but trying until it works does, the result says so, and `Options::cyclic`
// makes that the answer.
Outcome AndOr(Search& search);

// Rates states by what is still to pay, trusting no heuristic. Later calls reuse earlier work.
// Any call may throw `Stopped` or `RuleError`, after which no more may be made.
class WorstCaseCosts {
 public:
  WorstCaseCosts(Model& model, Budget& budget);
  ~WorstCaseCosts();

  // The least worst-case cost of winning from `state`; none where a win cannot be made sure of.
  std::optional<double> From(States state);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace puzzled::search
