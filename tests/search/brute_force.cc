#include "search/brute_force.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "search/random.h"

namespace puzzled::test {
namespace {

using search::NodeEvent;

double RandomCost(search::Random& random, Costs costs) {
  const auto roll = static_cast<double>(random.Below(4));
  if (costs == Costs::kUnit) return 1;
  if (costs == Costs::kWhole) return roll + 1;
  return costs == Costs::kWithZeros ? std::floor(roll * 0.7) : (roll + 1) * 0.1;
}

struct PathTrier {
  void From(size_t at, double cost) {
    const Graph::Vertex& vertex = graph.vertices[at];
    if (vertex.status == Status::kWin) Win(at, cost);
    if (vertex.status != Status::kOpen || moves.size() == most_steps) return;
    on_path.insert(at);
    for (const Graph::Edge& edge : vertex.edges) {
      if (on_path.contains(edge.to)) continue;
      moves.push_back(edge.move);
      From(edge.to, cost + edge.cost);
      moves.pop_back();
    }
    on_path.erase(at);
  }

  void Win(size_t goal, double cost) {
    if (!truth.solvable() || cost < truth.cost - 1e-6) {
      truth.cost = cost;
      truth.cheapest.clear();
    }
    if (cost < truth.cost + 1e-6) truth.cheapest.insert(moves);
    double& least = truth.least_cost.try_emplace(goal, cost).first->second;
    least = std::min(least, cost);
    truth.fewest_steps = std::min(truth.fewest_steps, moves.size());
  }

  const Graph& graph;
  uint64_t most_steps;
  Truth truth;
  std::set<size_t> on_path;
  std::vector<uint32_t> moves;
};

// Whether `a` should have left the frontier before `b`.
bool GoesBefore(const Graph& graph, search::TieBreak tie_break, const TracedNode& a,
                const TracedNode& b) {
  const auto key = [&](const TracedNode& traced) {
    const search::Node& node = traced.node;
    const bool by_estimate = tie_break == search::TieBreak::kLowestEstimate;
    const bool newest = by_estimate || tie_break == search::TieBreak::kNewest;
    return std::tuple(
        std::round(*node.priority * 1e6),
        by_estimate ? std::round(node.estimate.value_or(0) * 1e6) : 0,
        tie_break == search::TieBreak::kAlphabetical ? graph.vertices[*traced.vertex].name : "",
        newest ? ~node.id : node.id);
  };
  return key(a) < key(b);
}

}  // namespace

Graph RandomGraph(uint64_t seed, Costs costs, bool reversible) {
  search::Random random(seed);
  Graph graph;
  graph.reversible = reversible;
  graph.words = 1 + seed % 2;
  const size_t size = 2 + random.Below(7);
  for (size_t i = 0; i < size; ++i) graph.Id(std::string(1, static_cast<char>('A' + i * 5 % 8)));
  if (random.Below(3) == 0) graph.vertices[random.Below(size)].status = Status::kLose;
  for (uint64_t goals = reversible ? 1 : 1 + random.Below(2); goals > 0; --goals) {
    graph.vertices[size - 1 - random.Below(size / 2 + 1) % size].status = Status::kWin;
  }
  for (size_t edges = size + random.Below(size * (reversible ? 1 : 2)); edges > 0; --edges) {
    // Most edges are short, so that paths are long.
    const size_t from = random.Below(size);
    const size_t to =
        random.Below(4) == 0 ? random.Below(size) : std::min(size - 1, from + 1 + random.Below(2));
    const double cost = RandomCost(random, costs);
    graph.AddEdge(from, to, cost);
    if (reversible) graph.AddEdge(to, from, cost);
  }
  for (size_t i = 0; i < size; ++i) {
    const Truth truth = BruteForce(graph, i);
    graph.vertices[i].estimate =
        (truth.solvable() ? truth.cost : 3) * static_cast<double>(random.Below(3)) / 2;
  }
  return graph;
}

Truth BruteForce(const Graph& graph, size_t start, uint64_t most_steps) {
  PathTrier trier{graph, most_steps};
  trier.From(start, 0);
  return trier.truth;
}

std::string FaultInPath(const Graph& graph, const FoundPath& path) {
  if (path.vertices.front() != graph.starts[0]) return "it begins elsewhere";
  double cost = 0;
  for (size_t i = 0; i < path.moves.size(); ++i) {
    const Graph::Vertex& from = graph.vertices[path.vertices[i]];
    if (from.status != Status::kOpen) return "it goes on from " + from.name;
    const Graph::Edge& edge = from.edges.at(path.moves[i]);
    if (edge.to != path.vertices[i + 1] || edge.cost != path.step_costs[i])
      return "a wrong step from " + from.name;
    cost += edge.cost;
  }
  if (graph.vertices[path.vertices.back()].status != Status::kWin) return "it does not win";
  return std::abs(cost - path.cost) > 1e-9 ? "its cost is not the sum of its steps" : "";
}

// Rebuilds the frontier as docs/strategies.md tells a client to.
std::string FaultInFullTrace(const Graph& graph, const Report& report) {
  const std::set<std::string> unordered = {"rbfs", "beam", "bidirectional"};
  std::map<uint64_t, TracedNode> known;
  std::set<uint64_t> frontier;
  uint64_t expanded = 0;
  for (const TracedNode& traced : report.trace) {
    const search::Node& node = traced.node;
    if (node.event == NodeEvent::kIteration) frontier.clear();
    if (node.event == NodeEvent::kExpanded) {
      ++expanded;
      if (!frontier.contains(node.id)) return fmt::format("{} was not in the frontier", node.id);
      for (const uint64_t other : frontier) {
        if (!unordered.contains(report.options.strategy) &&
            GoesBefore(graph, report.options.tie_break, known[other], known[node.id])) {
          return fmt::format("{} was expanded before {}", node.id, other);
        }
        if (known[other].frontier_key < known[node.id].frontier_key) {
          return fmt::format("{} was expanded before {}, against their keys", node.id, other);
        }
      }
    }
    if (node.event == NodeEvent::kGenerated || node.event == NodeEvent::kReopened) {
      if (!known.emplace(node.id, traced).second) return fmt::format("{} was used twice", node.id);
      frontier.erase(node.other);
      frontier.insert(node.id);
    } else {
      frontier.erase(node.id);
    }
    if (node.frontier != frontier.size()) return fmt::format("a wrong frontier at {}", node.id);
    if (node.other != 0 && known.at(node.other).vertex != traced.vertex)
      return fmt::format("{} repeats another state", node.id);
    if (node.parent == 0 || node.event == NodeEvent::kIllegal) continue;
    const TracedNode& parent = known.at(node.parent);
    const Graph::Edge& edge = graph.vertices[*parent.vertex].edges.at(node.move);
    if (parent.vertex != traced.parent_vertex || edge.to != traced.vertex ||
        node.depth != parent.node.depth + 1 || node.cost != parent.node.cost + edge.cost) {
      return fmt::format("{} does not follow from its parent", node.id);
    }
  }
  return expanded == report.expanded ? "" : "expanded nodes are missing";
}

std::string Summary(const Report& report) {
  const search::Progress& progress = report.progress;
  std::string summary = fmt::format(
      "outcome {} optimal {} count {} expanded {} generated {} reopened {} states {} peak {} depth "
      "{} bound {} layers {}",
      static_cast<int>(report.result.outcome), report.result.optimal, report.result.solution_count,
      report.expanded, progress.generated, progress.reopened, progress.states,
      progress.peak_frontier, progress.depth, progress.bound.value_or(-1), report.result.layers);
  for (const FoundPath& path : report.paths) summary += fmt::format(" {}", path.moves);
  return summary;
}

}  // namespace puzzled::test
