// Words of the state, seen as what was stored in each of their cells.
#pragma once

#include <map>

#include "compiler/ir/graph.h"

namespace puzzled::compiler {

struct Store {
  NodeId value;
  int width;
  int64_t greatest;

  uint64_t Mask(int shift) const { return ~uint64_t{0} >> (64 - width) << shift; }
};

// The word is `base` with these cells replaced. A store that changes nothing is left out.
struct Stores {
  NodeId base;
  std::map<int, Store> by_shift;
};

Stores StoresOf(const Graph& graph, NodeId word);

// Like `Graph::Select`, but two words with one base are chosen between cell by cell, so that what
// reads a cell later depends on no other.
NodeId SelectByCell(Graph& graph, NodeId condition, NodeId a, NodeId b);

// The same value in fewer operations: constants are stored at once, and so are cells that move by
// the same distance. Its cells can no longer be told apart.
NodeId Assemble(Graph& graph, NodeId word);

}  // namespace puzzled::compiler
