// A cone of influence: some nodes and all that they are computed from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/ir/graph.h"
#include "model/state.h"

namespace puzzled::compiler {

class Cone {
 public:
  // The graph must outlive it, and may grow meanwhile. `kNoNode` among the roots is passed over.
  Cone(const Graph& graph, std::span<const NodeId> roots);

  size_t weight() const { return weight_; }  // Roughly how many instructions the nodes come to.

  // The nodes must read nothing but the state. Bits that no cell can hold count as its greatest.
  void Evaluate(States states, size_t words);
  // A node's value in each of those states.
  std::span<const int64_t> operator[](NodeId id) const;

 private:
  const Graph* graph_;
  std::vector<NodeId> nodes_;    // In order, so that each comes after its inputs.
  std::vector<int64_t> values_;  // By node, then by state.
  size_t states_ = 0;
  size_t weight_ = 0;
};

}  // namespace puzzled::compiler
