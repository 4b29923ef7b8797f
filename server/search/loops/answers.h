// The solutions that a path strategy finds, and what may be claimed of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "search/child.h"
#include "search/containers/state_table.h"
#include "search/search.h"

namespace puzzled::search {

// Whether the request is for more cheapest solutions than one, or for their number.
bool WantsSeveralCheapest(const Options& options);

// What a strategy guarantees of the first solution that it finds, given an admissible heuristic.
enum class FirstSolution : uint8_t { kAny, kCheapest };

// The guarantee of a strategy that finds a shallowest solution first.
inline FirstSolution Shallowest(const Search& search) {
  return search.model.traits().unit_costs ? FirstSolution::kCheapest : FirstSolution::kAny;
}

// The guarantee of a strategy that goes by cost: a goal may be generated before a cheaper one.
inline FirstSolution CheapestIfTestedOnExpansion(const Search& search) {
  return search.options.goal_test == GoalTest::kOnExpansion ? FirstSolution::kCheapest
                                                            : FirstSolution::kAny;
}

// Why a strategy cannot list or count the cheapest solutions, if that is asked; or else empty.
std::string_view UnmetForSeveralSolutions(const Search& search, FirstSolution first);

inline bool HasHeuristic(const Search& search) {
  return search.heuristic || !search.model.traits().heuristics.empty();
}
inline constexpr std::string_view kNeedsHeuristic = "needs a heuristic, and the file has none";

class Answers {
 public:
  Answers(Search& search, FirstSolution first);

  // Whether the request has all that it asked for.
  bool enough() const { return enough_; }
  uint64_t count() const { return count_; }

  // Reports or counts a solution, unless it is dearer than an earlier one or repeats its goal.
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
  bool TrustsHeuristic() const;

  Search& search_;
  bool optimal_;
  bool enough_ = false;
  uint64_t count_ = 0;
  double least_cut_off_ = kInfinity;
  std::optional<StateTable> goals_;
};

}  // namespace puzzled::search
