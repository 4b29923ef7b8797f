// Runs a search on a graph, and keeps all that it reports.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "search/search.h"
#include "support/graph_model.h"

namespace puzzled::test {

struct FoundPath {
  double cost = 0;
  std::vector<size_t> vertices;  // The start first.
  std::vector<uint32_t> moves;
  std::vector<double> step_costs;
};

struct TracedNode {
  search::Node node;  // Without its views, which follow.
  std::optional<size_t> vertex;
  std::optional<size_t> parent_vertex;
  std::string why;
  std::string frontier_key;
};

struct Report {
  search::Options options;  // As `ChooseStrategy` settled them.
  search::Result result;
  search::Progress progress;
  uint64_t expanded = 0;
  uint64_t peak_bytes = 0;
  std::vector<FoundPath> paths;
  std::vector<TracedNode> trace;
  std::vector<search::Policy> policies;
};

// These pass on what `ChooseStrategy` and `Run` throw.
Report Solve(const Graph& graph, const search::Options& options, Limits limits = {},
             Host* host = nullptr);
Report SolveWith(const Graph& graph, const std::shared_ptr<const Heuristic>& heuristic,
                 const search::Options& options);
Report Explore(const Graph& graph, const search::Options& options = {}, Limits limits = {},
               Host* host = nullptr);

// The names of a path's vertices, or of those of one event in a trace, with spaces between.
std::string Names(const Graph& graph, const FoundPath& path);
std::string Names(const Graph& graph, const Report& report, search::NodeEvent event);

}  // namespace puzzled::test
