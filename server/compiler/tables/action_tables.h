// Actions by table: for puzzles that have many actions, few of which are legal in any one state.
//
// Each ground action is a *row*. A few look-ups decide 64 rows at once (conditions.h), and a loop
// over the legal ones makes their successors (effects.h). What does not fit a table keeps its own
// code, which runs only where the tables have not ruled the row out.
#pragma once

#include <optional>

#include "compiler/ir/flow.h"
#include "compiler/ir/graph.h"
#include "model/state.h"

namespace puzzled::compiler {

// A function that does what `flat` does, which holds only offers, emits and bails. Nothing if there
// can be none; or, unless it is `forced`, if it would not be clearly quicker on a short walk from
// `start`. Throws `TooLarge`.
std::optional<Function> TabulateActions(Graph& graph, const Function& flat, States start,
                                        bool forced);

}  // namespace puzzled::compiler
