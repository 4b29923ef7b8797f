// Takes the steps out of what the solver printed: its JSON messages, or its readable listing.
#pragma once

#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/budget.h"

namespace puzzled::grading {

struct PrintedStep {
  std::pmr::string text;  // A label. In a listing, its cost and its picture may follow.
  int line = 0;
};
using PrintedSteps = std::pmr::vector<PrintedStep>;

// The first solution in `text`, or nothing if the solver did not write it. Throws `BadRequest` if
// it is broken, shortened or a policy.
std::optional<PrintedSteps> ReadSolverOutput(std::string_view text, std::vector<std::string>& notes,
                                             Budget& budget);

}  // namespace puzzled::grading
