// What a puzzle's actions do over many states: which are never legal, which always do the same,
// and which lines of the file rule them out.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <string>
#include <unordered_map>
#include <utility>

#include "grading/audit.h"

namespace puzzled::grading {

class ActionTally {
 public:
  ActionTally(Model& model, Budget& budget) : model_(model), budget_(budget) {}

  uint64_t actions_tried() const { return actions_tried_; }

  void Add(States state);  // Call it once for each open state.
  void Report(AuditReport& report) const;

 private:
  struct Record {
    std::pmr::string name;
    size_t order = 0;
    bool ever_legal = false;
    uint64_t effects = 0;  // A sum of hashes, one for each state where it is legal.
  };
  using Records = std::pmr::unordered_map<std::pmr::string, Record>;

  void Count(const Reason& reason, bool loses);
  void AddLegal(const MoveReport& action, uint64_t state_hash, Record& record);

  Model& model_;
  Budget& budget_;
  Records records_{&budget_};                        // By label.
  std::map<std::pair<int, bool>, LineCount> lines_;  // By line, and whether it loses.
  uint64_t actions_tried_ = 0;
};

}  // namespace puzzled::grading
