// Phrases, and the status of a state, as `Verify`, `Audit` and `ListMoves` report them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/model.h"
#include "search/events.h"

namespace puzzled::grading {

std::string CountOf(uint64_t count, std::string_view noun);  // "1 step", "3 steps"
std::string NumberText(double number);                       // "3", "1.414213562"
std::string_view LimitName(search::Outcome outcome);         // "the time limit"

// The status of a state, where in a game a player who has no legal move has lost.
struct Standing {
  Status status = Status::kOpen;
  Reason reason;
};
Standing StandingOf(Model& model, States state, Successors& scratch);

}  // namespace puzzled::grading
