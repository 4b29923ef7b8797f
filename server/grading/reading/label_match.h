// Finds the action that some typed text begins with, or the ones that it may have been meant for.
//
// For the label `ride([Old Town, 0])` all of these do, in any letter case, with any spacing,
// quotes and kind of bracket: `ride([Old Town, 0])`, `ride(Old Town, 0)`, `ride Old Town 0`,
// `(ride Old Town 0)`, `(Old Town, 0)` and `Old Town, 0`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/budget.h"
#include "model/model.h"

namespace puzzled::grading {

struct LabelMatch {
  std::vector<uint32_t> moves;  // Several where the text fits them equally well.
  size_t length = 0;
  bool named = false;         // The text gives the action's name, not only its arguments.
  bool case_ignored = false;  // The arguments match only if their letter case is ignored.
};

// The longest match wins, and then the most faithful. Letter case is never ignored in a word that
// is one of `action_names` as it stands.
LabelMatch MatchLabel(std::string_view text, std::span<const MoveReport> offered,
                      std::span<const std::string> action_names, Budget& budget);

// The longest label that `text` begins with exactly, or with its control characters escaped as a
// terminal shows them. Nothing may follow it but another column, after two spaces.
LabelMatch MatchPrintedLabel(std::string_view text, std::span<const MoveReport> offered,
                             Budget& budget);

// A few labels that are spelt much like `typed`; only legal ones, if any of them is.
std::vector<std::string> SimilarLabels(std::string_view typed, std::span<const MoveReport> offered,
                                       Budget& budget);

}  // namespace puzzled::grading
