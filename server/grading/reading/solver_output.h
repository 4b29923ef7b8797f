// Reads what the solver printed: its JSON messages, or its listing of a sequence of actions.
#pragma once

#include <memory_resource>
#include <optional>

#include "grading/reading/written_policy.h"
#include "model/model.h"

namespace puzzled::grading {

inline constexpr std::string_view kSeveralSolutions =
    "There are several solutions; the first was marked.";

struct PrintedStep {
  std::pmr::string text;  // A label. In a listing, its cost and its picture may follow.
  int line = 0;
};
using PrintedSteps = std::pmr::vector<PrintedStep>;

// These return the first solution in `text`, or nothing if the text has another form. They throw
// `BadRequest` if it is broken, shortened or a policy.
std::optional<PrintedSteps> ReadSequenceJson(std::string_view text, std::vector<std::string>& notes,
                                             Budget& budget);
std::optional<PrintedSteps> ReadListing(std::string_view text, std::vector<std::string>& notes,
                                        Budget& budget);

// Reads the solver's messages, or just the solution or the policy from them, or a list of actions.
// Throws `BadRequest`.
WrittenPolicy ReadPolicyJson(std::string_view text, Kind kind, Budget& budget);
bool LooksLikeJson(std::string_view text);

}  // namespace puzzled::grading
