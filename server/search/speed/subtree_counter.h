// Makes a long pass of IDA* fast, and lets threads share it, without changing anything it reports.
//
// A subtree need only be counted, unless something happens in it: a goal, an error, a limit. So the
// subtrees below one depth are searched ahead of time, and the plain loop skips each in which
// nothing happened, adding its counts. It searches the others itself.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "model/memory.h"
#include "search/search.h"
#include "search/speed/subtree_search.h"
#include "search/speed/thread_pool.h"
#include "search/speed/work_split.h"

namespace puzzled::search {

class SubtreeCounter {
 public:
  explicit SubtreeCounter(Search& search)
      : search_(search), pool_(search), subtrees_(search.budget) {}

  // Splits the next pass into subtrees, if the last pass was long enough for that to pay and the
  // request allows it. A search that `notes_states` must see every node itself.
  void BeginPass(double bound, bool notes_states);

  // To be called for each node, in order, as the plain loop is about to expand it. True if the
  // node's subtree has been counted, so that the loop is to pass over it.
  bool CountInstead(uint32_t depth) { return split_ && depth == split_->depth() && CountNext(); }

  // The least g + h over the bound in the subtrees that were counted, and perhaps in later ones.
  double next_bound() const;

 private:
  bool SuitsRequest() const;
  bool CountNext();
  void RunTimeSlice();

  Search& search_;
  ThreadPool pool_;
  uint64_t expanded_before_pass_ = 0;
  double bound_ = 0;
  std::optional<WorkSplit> split_;
  Array<Subtree> subtrees_;
  size_t counted_ = 0;
  size_t begun_ = 0;
  std::vector<std::unique_ptr<SubtreeSearch>> searches_;  // One for each worker.
};

}  // namespace puzzled::search
