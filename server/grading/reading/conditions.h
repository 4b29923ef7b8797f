// Decides which case of a written policy holds.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "grading/reading/written_policy.h"
#include "model/budget.h"

namespace puzzled::grading {

// Each `Choose` returns the place of the statement to go to from the one at `place`.
class ObservationConditions {
 public:
  explicit ObservationConditions(const WrittenPolicy& policy);

  // Tells of an observation that can be made. Letter case counts once two differ in it alone.
  void Meet(std::string_view observation);
  uint32_t Choose(uint32_t place, std::string_view observation);

  // On the cases that were consulted and name nothing that was met, being perhaps misspelt.
  std::vector<std::string> Notes() const;

 private:
  using Index = std::unordered_map<std::string, size_t>;  // To the first case that names it.

  const WrittenPolicy* policy_;
  std::map<uint32_t, std::pair<Index, Index>> indexes_;  // As written, and with case folded.
  std::unordered_map<std::string, std::unordered_set<std::string>> spellings_;
};

class StateConditions {
 public:
  // `sample` is any state's text, to learn the variables from.
  StateConditions(const WrittenPolicy& policy, std::string_view sample, Budget& budget);

  // Throws `BadRequest` for a condition that cannot be about these variables.
  uint32_t Choose(uint32_t place, std::string_view state_text);

 private:
  struct Comparison {
    size_t variable = 0;
    std::vector<size_t> indexes;
    std::string value;
    bool negated = false;
  };
  struct Alternative {
    size_t which_case;
    std::vector<Comparison> comparisons;  // All must hold.
  };
  struct Index {
    std::unordered_map<std::string, size_t> whole_states;  // To the first case that names it.
    std::vector<Alternative> others;
  };

  Index Build(uint32_t place) const;
  void Add(std::string_view text, size_t which_case, int line, Index& index) const;
  std::vector<std::string_view> Split(std::string_view text, std::string_view separator) const;
  bool BeginsComparison(std::string_view text) const;
  Comparison ReadComparison(std::string_view text, int line) const;

  const WrittenPolicy* policy_;
  Budget* budget_;
  std::string sample_;
  std::vector<std::string> sample_values_;
  std::vector<std::string> names_;
  std::unordered_map<uint32_t, Index> indexes_;
};

}  // namespace puzzled::grading
