// Expands the nodes that a graph search is likely to take next, before it takes them.
//
// A large search mostly waits for memory: each child is looked up in a table far larger than the
// cache. Knowing many children early lets those waits overlap, and lets one call to the model serve
// many nodes. A wrong guess wastes some work and changes nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>

#include "model/memory.h"
#include "search/child.h"
#include "search/containers/reached.h"
#include "search/containers/search_tree.h"

namespace puzzled::search {

class BatchExpander {
 public:
  static constexpr size_t kMostNodes = 64;

  BatchExpander(Search& search, const SearchTree& tree, const Reached& reached,
                PriorityWeights weights, const Heuristic* heuristic);

  // How many nodes `Expand` has use for. Under a heuristic each brings several descendants, and all
  // that they fetch is to fit in the nearest cache.
  size_t nodes_wanted() const { return weights_.h == 0 ? kMostNodes : 24; }

  // Whether the last batch has repaid its cost, so that another may be made.
  bool is_due() const { return credit_ >= 0; }

  // Expands these nodes; then those of their children that seem new and rank no worse than
  // `priority`, since they will come sooner still; and so on.
  void Expand(std::span<const NodeId> nodes, double priority);

  // The successors of a state that is now to be expanded, or null if they are not here.
  const Expansion* Find(States state);

 private:
  static constexpr size_t kMostEntries = 1024;
  static constexpr int kSlotBits = 11;

  struct Entry {
    double cost;
    uint32_t depth;
    uint64_t hash;
    uint64_t parent_hash;
    Expansion expansion;
    NodeId repeats;  // The node that it probably repeats.
  };

  uint16_t& SlotOf(States sought, uint64_t hash);
  void Add(States added, const Entry& entry);
  size_t ExpandWave(size_t first, Successors& wave);
  template <typename Words>
  void PrefetchChildren(size_t first, size_t end, double priority, Words words);

  Search& search_;
  const SearchTree& tree_;
  const Reached& reached_;
  PriorityWeights weights_;
  const Heuristic* heuristic_;
  size_t words_ = tree_.words();
  Array<Entry> entries_{search_.budget};
  Array<Word> states_{search_.budget};
  size_t roots_ = 0;                        // The first entries, which are nodes already.
  Array<uint64_t> hashes_{search_.budget};  // Of the successors that the search will look up.
  std::deque<Successors> waves_;
  std::array<uint16_t, 1 << kSlotBits> slots_{};  // By the hash of a state, its entry plus one.
  int64_t credit_ = 0;                            // What the last batch has repaid of its cost.
};

}  // namespace puzzled::search
