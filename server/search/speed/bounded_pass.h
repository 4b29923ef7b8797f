// Makes a long pass of IDA* fast, and lets threads share it, without changing anything it reports.
//
// A subtree need only be counted, unless something happens in it: a goal, an error, a limit. So the
// subtrees below one depth are walked ahead of time, and the plain loop skips each in which nothing
// happened, adding its counts. It searches the others itself.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/memory.h"
#include "search/search.h"
#include "search/speed/subtree_search.h"
#include "search/speed/thread_pool.h"
#include "search/speed/work_split.h"

namespace puzzled::search {

class Survey {
 public:
  // Whether the request's conventions, and its memory, allow one.
  static bool Suits(const Search& search);

  // `last_pass` is how many nodes the pass before this one expanded.
  Survey(Search& search, Crew& crew, States start, double bound, uint64_t last_pass);

  // To be called for each node of this depth, in order, as the plain loop is about to expand it.
  // If it returns true, the node's subtree has been counted and is done with.
  uint32_t depth() const { return top_.depth(); }
  bool SkipNext();

  // The least g + h over the bound in the subtrees that were skipped, and perhaps in later ones.
  double next_bound() const;

 private:
  void WorkShift();

  Search& search_;
  Crew& crew_;
  double bound_;
  TreeTop top_;
  Array<Subtree> subtrees_;
  size_t skipped_ = 0;
  size_t begun_ = 0;
  std::vector<std::unique_ptr<Walk>> walks_;  // One for each hand.
};

}  // namespace puzzled::search
