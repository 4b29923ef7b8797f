#include "support/run_search.h"

#include <functional>
#include <stdexcept>

namespace puzzled::test {
namespace {

class Recorder final : public search::Observer {
 public:
  Recorder(const GraphModel& model, Report& report) : model_(model), report_(report) {}

  void OnNode(const search::Node& node) override {
    TracedNode traced{.node = node, .why = std::string(node.why)};
    if (!node.state.empty()) traced.vertex = model_.VertexOf(node.state);
    if (!node.parent_state.empty()) traced.parent_vertex = model_.VertexOf(node.parent_state);
    traced.node.state = traced.node.parent_state = {};
    traced.frontier_key = node.frontier_key;
    traced.node.why = traced.node.frontier_key = {};
    report_.trace.push_back(std::move(traced));
  }
  void BeginPath(States start, double cost) override { path_ = {cost, {model_.VertexOf(start)}}; }
  void OnStep(const search::Step& step) override {
    if (model_.VertexOf(step.from) != path_.vertices.back())
      throw std::logic_error("a path has a gap");
    path_.vertices.push_back(model_.VertexOf(step.to));
    path_.moves.push_back(step.move);
    path_.step_costs.push_back(step.cost);
  }
  void EndPath() override { report_.paths.push_back(std::move(path_)); }
  void OnPolicy(const search::Policy& policy) override { report_.policies.push_back(policy); }

 private:
  const GraphModel& model_;
  Report& report_;
  FoundPath path_;
};

Report Record(const std::function<void(search::Search&)>& run, const Graph& graph,
              const search::Options& options, Limits limits, Host* host) {
  Report report;
  GraphModel model(graph);
  Budget budget(limits, host);
  Recorder recorder(model, report);
  search::Search search{model, options, budget, recorder};
  run(search);
  report.options = search.options;
  report.result = search.result;
  report.progress = search.progress;
  report.expanded = budget.expanded();
  report.peak_bytes = budget.peak_bytes();
  return report;
}

void AddName(std::string& names, const Graph& graph, size_t vertex) {
  if (!names.empty()) names += ' ';
  names += graph.vertices[vertex].name;
}

}  // namespace

Report Solve(const Graph& graph, const search::Options& options, Limits limits, Host* host) {
  return Record([](search::Search& search) { Run(ChooseStrategy(search), search); }, graph, options,
                limits, host);
}

Report SolveWith(const Graph& graph, const std::shared_ptr<const Heuristic>& heuristic,
                 const search::Options& options) {
  const auto run = [&](search::Search& search) {
    search.heuristic = heuristic;
    Run(ChooseStrategy(search), search);
  };
  return Record(run, graph, options, {}, nullptr);
}

Report Explore(const Graph& graph, const search::Options& options, Limits limits, Host* host) {
  return Record(search::Explore, graph, options, limits, host);
}

std::string Names(const Graph& graph, const FoundPath& path) {
  std::string names;
  for (const size_t vertex : path.vertices) AddName(names, graph, vertex);
  return names;
}

std::string Names(const Graph& graph, const Report& report, search::NodeEvent event) {
  std::string names;
  for (const TracedNode& traced : report.trace) {
    if (traced.node.event == event && traced.vertex) AddName(names, graph, *traced.vertex);
  }
  return names;
}

}  // namespace puzzled::test
