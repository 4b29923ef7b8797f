// Decides up to 64 conditions at once, each as one bit of a word.
//
// A condition is a list of *terms* that must all hold. The terms that look at the same few cells,
// whichever conditions they belong to, share a table, which says for each value of those cells
// which conditions can still hold. The answer is the `and` of one entry from each table.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/tables/supports.h"

namespace puzzled::compiler {

// Booleans, in the order of their ids. `Graph::kFalse` may be one.
using Terms = std::vector<NodeId>;

inline constexpr size_t kConditionsInAWord = 64;

// Its calls throw `TooLarge` once they have read too many nodes in all.
class Conditions {
 public:
  struct Split {
    Terms tabulated;
    NodeId rest = Graph::kTrue;  // The terms that read too much of the state for tables.
  };

  explicit Conditions(Supports& supports) : supports_(supports), graph_(supports.graph()) {}

  Split SplitUp(NodeId condition);

  // Bit n says whether all of `rows[n]` hold, which came from `Split::tabulated`.
  NodeId Decide(std::span<const Terms> rows) { return DecideAt(rows, 0); }

 private:
  Terms TermsOf(NodeId condition);
  // If `term` is a negated conjunction, the terms of that conjunction.
  std::optional<Terms> NegatedTerms(NodeId term);
  bool CanTabulate(NodeId term, int depth);
  NodeId DecideAt(std::span<const Terms> rows, int depth);

  Supports& supports_;
  Graph& graph_;
  size_t nodes_read_ = 0;
};

}  // namespace puzzled::compiler
