// Sums whose terms each depend on one cell of the state.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "compiler/ir/graph.h"

namespace puzzled::compiler {

struct CellTerm {
  NodeId term;
  NodeId cell;
  int shift;
  int width;

  int64_t ValueAt(const Graph& graph, uint64_t bits) const;  // `bits` may exceed the cell's range.
};

struct SplitSum {
  std::map<NodeId, std::vector<CellTerm>> by_word;
  std::vector<NodeId> others;
};

// Returns none if the terms are very many or very large.
std::optional<SplitSum> SplitIntoTerms(const Graph& graph, NodeId sum);

// The same value as `sum`, with those terms gathered into tables that cover several neighbouring
// cells at once.
NodeId GatherSum(Graph& graph, NodeId sum);

}  // namespace puzzled::compiler
