#include "grading/wording.h"

#include <fmt/format.h>

#include "search/games/score.h"

namespace puzzled::grading {

std::string CountOf(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string NumberText(double number) {
  return number < 1e9 ? fmt::format("{:.10g}", number) : fmt::format("{}", number);
}

std::string_view LimitName(search::Outcome outcome) {
  switch (outcome) {
    case search::Outcome::kNodeLimit:
      return "the node limit";
    case search::Outcome::kDepthLimit:
      return "the depth limit";
    case search::Outcome::kTimeLimit:
      return "the time limit";
    case search::Outcome::kMemoryLimit:
      return "the memory limit";
    default:
      return "an error in the rules";
  }
}

Standing StandingOf(Model& model, States state, Successors& scratch) {
  if (const Status status = model.TestOne(state); status != Status::kOpen) {
    return {status, model.WhyStatus(state)};
  }
  if (model.traits().kind != Kind::kGame || !search::games::CannotMove(model, state, scratch))
    return {};
  const int player = model.Turn(state);
  return {player == 0 ? Status::kPlayer1Wins : Status::kPlayer0Wins,
          {0, fmt::format("player {} has no legal move", player)}};
}

}  // namespace puzzled::grading
