// Reads a sequence of actions as people type it, or as the solver prints it.
//
// What a piece of text means depends on the actions that the state offers (`Old Town` may be one
// step or two), so a plan is read one step at a time, beside its replay.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/budget.h"
#include "model/model.h"

namespace puzzled::grading {

struct WrittenStep {
  std::string text;              // As it was typed; shortened if it is very long.
  int line = 0;                  // From 1.
  std::optional<uint32_t> move;  // The offered action that it names, legal or not.
  std::string why;               // Without a move: why it names none.
  std::vector<std::string> suggestions;
};

class PlanReader {
 public:
  // `action_names` are the model's. Throws `BadRequest` for text that cannot be a sequence of
  // actions, such as broken JSON or a policy.
  PlanReader(std::string_view text, const std::vector<std::string>& action_names, Budget& budget);
  ~PlanReader();

  // Passes over a title, or the start's own name in "Arad -> Sibiu", given the start's actions and
  // its `StateText`. Call it first. If it is not called, the first `Next` looks for a title.
  void SkipHeading(std::span<const MoveReport> offered, std::string_view start_text);

  bool done() const;

  // Takes the next step, which must exist. Only the names and labels of `offered` are read.
  WrittenStep Next(std::span<const MoveReport> offered);

  // What was passed over that a grader may want to know of, such as a title.
  const std::vector<std::string>& notes() const;

 private:
  class Cursor;
  std::unique_ptr<Cursor> cursor_;
};

// Reads the whole of `text` as one action, as leniently as a step of a plan. `line` is left at 0.
WrittenStep ReadAction(std::string_view text, std::span<const MoveReport> offered, Budget& budget);

}  // namespace puzzled::grading
