// The solutions that a path strategy finds, and what may be claimed of them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "search/containers/state_table.h"
#include "search/loops/expander.h"
#include "search/search.h"

namespace puzzled::search {

// A path as its keeper holds it, so that a long one need not be copied.
struct PathView {
  States start;
  size_t length = 0;
  double cost = 0;
  std::function<Step(size_t)> step;
};

// Whether the request is for more cheapest solutions than one, or for their number.
bool WantsSeveralCheapest(const Options& options);

// For `Strategy::lacks`. `cheapest_first` says that with its goal test on expansion the strategy
// finds a cheapest solution before any other.
std::string_view LacksForSeveral(const Search& search, bool cheapest_first);

inline constexpr std::string_view kNeedsHeuristic = "needs a heuristic, and the file has none";

class Answers {
 public:
  Answers(Search& search, bool cheapest_first);

  // Whether the request has all that it asked for.
  bool enough() const { return enough_; }
  uint64_t count() const { return count_; }

  // Reports or counts a solution, unless it is of no interest after those before it.
  void Add(const PathView& path);

  // Notes a node that the depth limit keeps from being expanded, through which no solution would
  // cost less than `least_cost`.
  void CutOff(double least_cost) { least_cut_off_ = std::min(least_cut_off_, least_cost); }
  bool cut_off() const { return least_cut_off_ != kInfinity; }

  // The outcome of a search that has nowhere left to look, or has enough.
  Outcome Finish();

 private:
  bool IsOfInterest(const PathView& path);
  void Claim(double cost);

  Search& search_;
  bool optimal_;
  bool enough_ = false;
  uint64_t count_ = 0;
  double least_cut_off_ = kInfinity;
  std::optional<StateTable> goals_;
};

}  // namespace puzzled::search
