// A policy or a branching plan as it was written: a small program of actions and branches.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace puzzled::grading {

struct WrittenPolicy {
  struct Case {
    std::string condition;  // On the state, or in a blind puzzle on the last observation.
    uint32_t target = 0;
    int line = 0;
  };
  // Takes its action, if it has one. Otherwise it goes to the first case that holds, or to `next`.
  struct Statement {
    std::string action;
    std::vector<Case> cases;
    uint32_t next = 0;
    int line = 0;
    bool ends = false;
  };

  std::vector<Statement> statements;  // A run begins at the first. The last is an end.
  std::vector<std::string> notes;     // On what was passed over.

  uint32_t size() const { return static_cast<uint32_t>(statements.size()); }

  // Adds a statement that goes on to the one after it, and returns its place.
  uint32_t Add(int line, std::string_view action = {}) {
    statements.push_back({.action = std::string(action), .next = size() + 1, .line = line});
    return size() - 1;
  }
  void AddEnd(int line) { statements[Add(line)].ends = true; }
};

// Reads the indented form or a table of states and actions (see docs/uncertainty.md), the solver's
// JSON, or a blind puzzle's sequence of actions. Throws `BadRequest`.
WrittenPolicy ReadPolicy(Model& world, std::string_view text, Budget& budget);

// Decides which case of a statement holds.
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
