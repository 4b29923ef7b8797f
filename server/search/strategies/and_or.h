// AND-OR search: the policy, or the branching plan, whose dearest run is cheapest.
//
// These work on a puzzle with `choose` or `any`, and on a `BeliefModel`.
#pragma once

#include "search/search.h"

namespace puzzled::search {

// Reports the answer through `Observer::OnPolicy`; it is a cheapest one from each of its nodes.
// Where none exists but trying until it works does, the result says so, and `Options::cyclic`
// makes that the answer.
Outcome AndOr(Search& search);

}  // namespace puzzled::search
