// Every action of one state: where it leads or why it may not, and on request how good it is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grading/findings.h"
#include "model/budget.h"
#include "model/model.h"
#include "search/events.h"

namespace puzzled::grading {

// How things stand under best play from here on. What a limit left unproved is unknown or unset.
struct Rating {
  search::GameValue value =
      search::GameValue::kUnknown;  // In a game, for the player who is to move now.
  std::optional<uint64_t> moves;    // To that win or loss; a rated move counts itself.

  Answer solvable = Answer::kUnknown;    // In a puzzle.
  std::optional<double> remaining_cost;  // After the move; under uncertainty, in the worst case.
  std::optional<double> total_cost;      // The same with the move's own cost.

  bool best = false;  // Proved to be as good as any other move, and in a puzzle to lead to a win.
};

struct ListedOutcome {
  PickReport pick;
  Status status = Status::kOpen;  // In a game, a player who cannot move has lost.
  std::optional<Reason> reason;   // Of a status other than `kOpen`.
};

struct ListedMove {
  std::string label;
  std::optional<Reason> illegal;
  std::string illegal_picks;
  std::optional<Reason> loses;          // In a puzzle: some outcome is a losing state.
  std::vector<ListedOutcome> outcomes;  // One, but for `choose` and `observe`; none if illegal.
  std::optional<Rating> rating;         // Of a legal move, on request.
};

struct MoveList {
  Status status = Status::kOpen;
  std::optional<Reason> reason;
  int player = 0;                 // To move, in a game.
  std::vector<ListedMove> moves;  // In action order; none where a test has ended the play.
  std::optional<Rating> rating;   // Of the state itself, on request.
  search::Outcome outcome =
      search::Outcome::kSolved;  // Else the limit that left some rating unknown.
};

// `model` is the one that a search would get: a `BeliefModel` for a blind puzzle. Throws
// `RuleError`, and `Stopped` unless a limit only cuts the rating short.
MoveList ListMoves(Model& model, States state, bool rate, Budget& budget);

}  // namespace puzzled::grading
