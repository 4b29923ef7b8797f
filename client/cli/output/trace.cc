#include "cli/output/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "cli/output/terminal.h"

namespace puzzled::cli {
namespace {

constexpr size_t kMaxActionColumns = 32;
constexpr size_t kShortFrontier = 12;

std::string ActionText(const v1::Node& node) {
  if (node.action().empty()) return "start";
  return Printable(node.action() + (node.observation().empty() ? "" : " -> " + node.observation()));
}

bool LeavesFrontier(const v1::Node& node) {
  return node.event() == v1::NODE_EVENT_EXPANDED || node.event() == v1::NODE_EVENT_GOAL;
}

// Replays a trace to find what waited at each moment. Nodes of equal priority are put in the
// order in which they did leave, and those that never left by the rule for ties.
class Frontier {
 public:
  Frontier(const Trace& trace, const v1::Started& started)
      : states_(started.variables()), started_(started) {
    for (size_t i = 0; i < trace.size(); ++i) {
      if (LeavesFrontier(trace[i])) departures_.emplace(trace[i].id(), i);
    }
  }

  void Apply(const v1::Node& node) {
    if (node.event() == v1::NODE_EVENT_ITERATION) waiting_.clear();
    Remove(node.event() == v1::NODE_EVENT_REOPENED ? node.other() : node.id());
    if (node.event() != v1::NODE_EVENT_GENERATED && node.event() != v1::NODE_EVENT_REOPENED) return;
    const auto departure = departures_.find(node.id());
    const Place place{node.priority(),
                      departure == departures_.end() ? SIZE_MAX : departure->second,
                      Lateness(node)};
    places_[node.id()] = place;
    waiting_[place] = Name(node);
  }

  std::string Name(const v1::Node& node) const {
    const std::string state = node.has_possible() ? "{" + states_.Possible(node.possible()) + "}"
                                                  : states_.Brief(node.state());
    const std::optional<double> rank = Rank(node, started_);
    return rank ? state + " " + Number(*rank) : state;
  }

  std::string Text(bool whole) const {
    Lines names;
    for (const auto& [place, name] : waiting_) {
      if (!whole && names.size() == kShortFrontier) {
        names.push_back(fmt::format("and {} more", Grouped(waiting_.size() - names.size())));
        break;
      }
      names.push_back(name);
    }
    return names.empty() ? "(empty)" : Joined(names, ", ");
  }

 private:
  using Place = std::tuple<double, size_t, std::tuple<double, std::string, int64_t>>;

  std::tuple<double, std::string, int64_t> Lateness(const v1::Node& node) const {
    const auto id = static_cast<int64_t>(node.id());
    switch (started_.options().tie_break()) {
      case v1::TIE_BREAK_NEWEST:
        return {0, "", -id};
      case v1::TIE_BREAK_LOWEST_ESTIMATE:
        return {node.estimate(), "", -id};
      case v1::TIE_BREAK_ALPHABETICAL:
        return {0, states_.Line(node), id};
      default:
        return {0, "", id};
    }
  }

  void Remove(uint64_t id) {
    if (const auto place = places_.extract(id)) waiting_.erase(place.mapped());
  }

  StateWriter states_;
  const v1::Started& started_;
  std::unordered_map<uint64_t, size_t> departures_;
  std::unordered_map<uint64_t, Place> places_;
  std::map<Place, std::string> waiting_;
};

}  // namespace

std::optional<double> Rank(const v1::Node& node, const v1::Started& started) {
  if (started.strategy() == "idastar") return node.cost() + node.estimate();
  for (const char* by_depth : {"explore", "bfs", "dfs", "dls", "ids"}) {
    if (started.strategy() == by_depth) return std::nullopt;
  }
  return node.has_priority() ? std::optional(node.priority()) : std::nullopt;
}

std::string NodeFigures(const v1::Node& node, const v1::Started& started) {
  const bool game = started.task() == v1::TASK_GAME;
  const std::optional<double> rank = Rank(node, started);
  Lines figures;
  const auto add = [&](std::string_view name, bool known, double value) {
    if (known) figures.push_back(fmt::format("{}={}", name, Number(value)));
  };
  add("g", !game && node.event() != v1::NODE_EVENT_ILLEGAL, node.cost());
  add("h", node.has_estimate(), node.estimate());
  add("f", node.has_estimate() && rank, rank.value_or(0));
  add("value", node.has_value(), node.value());
  add("alpha", node.has_alpha(), node.alpha());
  add("beta", node.has_beta(), node.beta());
  return Joined(figures, " ");
}

TracePrinter::TracePrinter(const v1::Started& started, bool full)
    : states_(started.variables()), started_(started), full_(full) {}

std::string TracePrinter::Iteration(const v1::Node& node) {
  const std::string& strategy = started_.strategy();
  ++iterations_;
  if (!node.has_bound() || strategy == "hill-climbing")
    return fmt::format("Attempt {}", iterations_);
  const bool depths = started_.task() == v1::TASK_GAME || strategy == "ids" || strategy == "dls";
  return (depths ? "Depth limit " : "Bound ") + Number(node.bound());
}

void TracePrinter::Add(const v1::NodeBatch& batch) {
  for (const v1::Node& node : batch.items()) {
    action_width_ = std::max(action_width_, std::min(Width(ActionText(node)), kMaxActionColumns));
  }
  for (const v1::Node& node : batch.items()) PrintNode(node);
}

void TracePrinter::PrintNode(const v1::Node& node) {
  if (node.event() == v1::NODE_EVENT_ITERATION) return Print(Styled(Style::kBold, Iteration(node)));
  const bool expanded = node.event() == v1::NODE_EVENT_EXPANDED;
  if (!expanded && !full_) return;

  // Not "1.", which would read as a step of the plan.
  Lines parts = {PadLeft(expanded ? fmt::format("#{}", ++expanded_) : "", 5)};
  if (full_) parts.push_back(PadRight(Word(node.event()), 9));
  parts.push_back(fmt::format("depth {:<2}", node.depth()));
  parts.push_back(PadRight(ActionText(node), action_width_));
  if (node.event() != v1::NODE_EVENT_ILLEGAL) parts.push_back(states_.Line(node));
  parts.push_back(NodeFigures(node, started_));
  if (full_ && started_.task() <= v1::TASK_BLIND_PATH)
    parts.push_back(fmt::format("frontier={}", node.frontier()));
  if (!node.why().empty()) parts.push_back("(" + Printable(node.why()) + ")");
  std::erase(parts, "");
  const std::string line = Joined(parts, "  ");
  Print(expanded ? line : Styled(Style::kDim, line));
}

void PrintFrontiers(const Trace& trace, const v1::Started& started, bool whole) {
  Frontier frontier(trace, started);
  Rows rows = {{"Step", "Taken", "Frontier, next first"}};
  uint64_t steps = 0;
  uint64_t taken = 0;
  for (const v1::Node& node : trace) {
    const bool iteration = node.event() == v1::NODE_EVENT_ITERATION;
    if (iteration || (LeavesFrontier(node) && node.id() != taken)) {
      if (rows.back().size() == 2) rows.back().push_back(frontier.Text(whole));
      taken = node.id();
      if (iteration) {
        rows.push_back({"", node.has_bound() ? "limit " + Number(node.bound()) : "again", ""});
      } else {
        rows.push_back({std::to_string(++steps), frontier.Name(node)});
      }
    }
    if (node.event() == v1::NODE_EVENT_GOAL) rows.back()[1] += " (wins)";
    frontier.Apply(node);
  }
  if (rows.back().size() == 2) rows.back().push_back(frontier.Text(whole));
  const Lines lines = Columns(rows, "r");
  for (size_t i = 0; i < lines.size(); ++i)
    Print(i == 0 ? Styled(Style::kBold, lines[i]) : lines[i]);
  Print();
}

}  // namespace puzzled::cli
