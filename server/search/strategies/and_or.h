// AND-OR search: the policy, or the branching plan, whose dearest run is cheapest.
#pragma once

#include "search/search.h"

namespace puzzled::search {

// For a puzzle with `choose` or `any`, or a model of beliefs. An infinite estimate is a dead end.
// The policy goes to `Observer::OnPolicy`, and is a cheapest one from each of its nodes.
// Where none exists but trying until it works does, the result says so, and `Options::cyclic`
// makes that the answer.
Outcome AndOr(Search& search);

}  // namespace puzzled::search
