// Runs AND-OR search and keeps what it reports.
#pragma once

#include <optional>
#include <vector>

#include "search/strategies/strategies.h"

namespace puzzled::search {

struct Solved : Observer {
  void OnNode(const Node& node) override { nodes.push_back(node); }
  void OnPolicy(const Policy& found) override { policy = found; }

  Result result;
  std::optional<Policy> policy;
  std::vector<Node> nodes;  // Their views are stale.
};

inline Solved SolveAndOr(Model& model, Budget& budget, const Options& options = {}) {
  Solved solved;
  Search search{model, options, budget, solved};
  if (!model.traits().heuristics.empty())
    search.heuristic = std::make_shared<WrittenHeuristic>(model.traits(), 0);
  search.result.outcome = AndOr(search);
  solved.result = search.result;
  return solved;
}

}  // namespace puzzled::search
