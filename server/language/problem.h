// Where a search starts, and the goal that a request may put in place of the winning tests.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "language/instance.h"
#include "language/values/value.h"
#include "model/budget.h"
#include "model/state.h"

namespace puzzled::language {

// Holds where `(state[i] & mask[i]) == bits[i]` for every word. It stands where the file's first
// `win` test stands, and is a bell if that is one; every `win` test is dropped.
struct GoalPattern {
  State mask;
  State bits;
  size_t place = 0;       // It is tried just before `Program::tests[place]`, or else last.
  bool together = false;  // It is a blind `win when`: for `WinsTogether`, not for `Test`.

  bool Matches(States state) const {
    for (size_t i = 0; i < mask.size(); ++i) {
      if ((state[i] & mask[i]) != bits[i]) return false;
    }
    return true;
  }
};

struct Problem {
  // What the numbers in these states, and in all that follow from them, stand for. It must not
  // outlive the instance.
  std::shared_ptr<ValueTable> table = std::make_shared<ValueTable>();
  std::vector<Word> starts;  // One or more states, end to end.
  bool any_start = false;    // Some variable was left at `any`.
  std::optional<GoalPattern> goal;
};

// Some or all of a state, in one of two ways; with neither, nothing is said.
struct StateInput {
  // As people type it: `m=2, c=2`, `(3, 3, 1)`, `7 2 4 / 5 0 6 / 8 3 1`, `724506831`,
  // `.X..O.OXX, turn=1`, what `Instance::StateText` prints, or JSON.
  std::string text;
  // A whole decimal does for an integer, and a text is read as if it were typed.
  std::vector<NamedValue> values;

  bool empty() const { return text.empty() && values.empty(); }
};

// Variables that `start` leaves out keep the file's start; those that `goal` leaves out are free.
// Throws `InputError` (a `DiagnosticError` where a top-level `require` refuses), and `Stopped`.
Problem MakeProblem(const Instance& instance, const StateInput& start, const StateInput& goal,
                    Budget& budget);

// One state from anywhere in a search, so held to the domains but to no top-level `require`.
// Variables left out keep the file's start, which must not be `any`. Throws `InputError`.
State PackState(const Instance& instance, const StateInput& input, ValueTable& table);

}  // namespace puzzled::language
