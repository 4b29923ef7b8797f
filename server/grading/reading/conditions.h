// Decides which case of a written policy holds.
#pragma once

#include <memory>

#include "grading/reading/written_policy.h"
#include "model/model.h"

namespace puzzled::grading {

class Conditions {
 public:
  virtual ~Conditions() = default;

  // The place to go to from a statement with cases. Throws `BadRequest` for a malformed condition.
  virtual uint32_t Choose(const WrittenPolicy::Statement& statement, States state,
                          std::string_view observation) = 0;

  // Records an observation that can be made.
  virtual void Expect(std::string_view /*observation*/) {}
  // Adds a note for each case that was consulted and names no observation that was recorded.
  virtual void NoteUnobserved(std::vector<std::string>& /*notes*/) const {}
};

// Conditions are on the last observation in a blind puzzle, and else on the state.
std::unique_ptr<Conditions> ConditionsFor(Model& world, Budget& budget);

}  // namespace puzzled::grading
