// A plan of any kind as it was written, which says what to do next in a state.
#pragma once

#include <memory>

#include "grading/reading/plan_reader.h"

namespace puzzled::grading {

struct Instruction {
  enum class Kind : uint8_t { kAct, kEnd, kIdleLoop };
  Kind kind = Kind::kEnd;
  uint32_t place = 0;       // Where it stands in the plan, which begins at 0.
  uint32_t next = 0;        // Where the plan goes on after the action.
  int line = 0;             // Of a policy's statement.
  std::string_view action;  // Of a policy's statement, as it was typed.
};

class WrittenPlan {
 public:
  virtual ~WrittenPlan() = default;

  // Follows branches and jumps from `place`. Throws `BadRequest` for a condition that is malformed.
  virtual Instruction Resolve(uint32_t place, States state, std::string_view observation) = 0;

  // Matches the action of the instruction that was last resolved against a state's actions.
  virtual WrittenStep Read(const Instruction& instruction, std::span<const MoveReport> offered) = 0;

  // Announces each observation that an action can give, before any of them is resolved.
  virtual void Expect(std::string_view /*observation*/) {}

  // What was passed over; and for a plan that is not valid, what may be misspelt.
  virtual std::vector<std::string> Notes(bool valid) const = 0;
};

// Reads the kind of plan that `world` calls for. Throws `BadRequest` for text that cannot be one.
std::unique_ptr<WrittenPlan> ReadPlan(Model& world, std::string_view text, Budget& budget);

}  // namespace puzzled::grading
