// The bits of the state that a node depends on, where they are few enough to index a table.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/cone.h"
#include "compiler/ir/graph.h"

namespace puzzled::compiler {

// Places of bits, rising, counted through the state's words. Side by side they make a *key*.
using Support = std::vector<int>;

// A table of this many words takes 8 KiB, so a puzzle's tables can all stay in the cache.
inline constexpr size_t kMostKeyBits = 10;

Support Together(const Support& a, const Support& b);

class Supports {
 public:
  // The nodes must read nothing but a state of `words` words.
  Supports(Graph& graph, size_t words) : graph_(graph), words_(words) {}

  Graph& graph() const { return graph_; }

  // Returns none if the node depends on more than `kMostKeyBits` bits.
  const std::optional<Support>& Of(NodeId id);

  NodeId Key(const Support& support);

  // `nodes`, which depend on no other bits, evaluated for each key from 0 up. Throws `TooLarge`
  // if this call, or all calls together, would take too long.
  Cone ByKey(const Support& support, std::span<const NodeId> nodes);

 private:
  std::optional<Support> Find(const Node& node) const;

  Graph& graph_;
  size_t words_;
  std::deque<std::optional<Support>> found_;  // By node.
  uint64_t values_ = 0;
  size_t keys_ = 0;
};

}  // namespace puzzled::compiler
