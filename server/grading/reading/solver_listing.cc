// A listing has a line for the start, and then lines such as "  3. cross(1, 1)", with pictures.
// People keep such files, so this form stays readable whatever a client prints.
#include <fmt/format.h>

#include "base/text.h"
#include "grading/reading/characters.h"
#include "grading/reading/solver_output.h"
#include "search/search.h"

namespace puzzled::grading {

std::optional<PrintedSteps> ReadListing(std::string_view text, std::vector<std::string>& notes,
                                        Budget& budget) {
  constexpr std::string_view kMargin = "     ";
  // A start whose picture begins with a blank line could also be a typed action called `start`.
  const bool printed = text.find("\n  1. ") != text.npos || text.find("\nSolved: ") != text.npos;
  std::optional<PrintedSteps> steps;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = TakeLine(text);
    line = line.substr(0, LineLength(line));
    budget.Tick();
    const std::string_view indented = line.starts_with(kMargin) ? line.substr(kMargin.size()) : "";
    if (indented.starts_with("start  ") || (printed && indented == "start")) {
      if (steps) {
        notes.emplace_back(kSeveralSolutions);
        break;
      }
      steps.emplace(&budget);
    }
    if (!steps) continue;
    if (indented.starts_with("... ")) {
      throw search::BadRequest(fmt::format(
          "line {} of the plan says that steps were left out; solve with --full or --json",
          number));
    }
    const size_t digits = line.find_first_not_of(' ');
    const size_t stop = line.find_first_not_of("0123456789", digits);
    if (digits < kMargin.size() && stop > digits && stop < line.size() && line[stop] == '.') {
      steps->push_back({std::pmr::string(AfterBlanks(line.substr(stop + 1)), &budget), number});
    }
  }
  return steps;
}

}  // namespace puzzled::grading
