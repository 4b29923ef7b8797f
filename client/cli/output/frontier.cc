// The table of --frontier: each node that is taken, and the nodes that then wait.
#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "cli/output/terminal.h"
#include "cli/output/trace.h"

namespace puzzled::cli {
namespace {

constexpr size_t kShortFrontier = 12;

bool LeavesFrontier(const v1::Node& node) {
  return node.event() == v1::NODE_EVENT_EXPANDED || node.event() == v1::NODE_EVENT_GOAL;
}

// Replays a trace to find which nodes waited at each moment.
class Frontier {
 public:
  explicit Frontier(const v1::Started& started) : states_(started.variables()), started_(started) {}

  void Apply(const v1::Node& node) {
    if (node.event() == v1::NODE_EVENT_ITERATION) waiting_.clear();
    const uint64_t leaving = node.event() == v1::NODE_EVENT_REOPENED ? node.other() : node.id();
    if (const auto key = keys_.extract(leaving)) waiting_.erase(key.mapped());
    if (node.event() != v1::NODE_EVENT_GENERATED && node.event() != v1::NODE_EVENT_REOPENED) return;
    const Key& key = keys_[node.id()] = {node.frontier_key(), node.id()};
    waiting_[key] = Name(node);
  }

  std::string Name(const v1::Node& node) const {
    const std::string state = node.has_possible() ? "{" + states_.Possible(node.possible()) + "}"
                              : node.has_state_text() ? "(" + states_.Line(node) + ")"
                                                      : states_.Brief(node.state());
    const std::optional<double> f = EvaluationOf(node, started_);
    return f ? state + " " + Number(*f) : state;
  }

  std::string Text(bool whole) const {
    Lines names;
    for (const auto& [key, name] : waiting_) {
      if (!whole && names.size() == kShortFrontier) {
        names.push_back(fmt::format("and {} more", Grouped(waiting_.size() - names.size())));
        break;
      }
      names.push_back(name);
    }
    return names.empty() ? "(empty)" : Joined(names, ", ");
  }

 private:
  using Key = std::pair<std::string, uint64_t>;  // The lowest leaves first.

  StateWriter states_;
  const v1::Started& started_;
  std::unordered_map<uint64_t, Key> keys_;
  std::map<Key, std::string> waiting_;
};

}  // namespace

void PrintFrontiers(const Trace& trace, const v1::Started& started, bool whole) {
  Frontier frontier(started);
  const bool ordered = started.frontier_kind() != v1::FRONTIER_KIND_UNSPECIFIED;
  Rows rows = {{"Step", "Taken", ordered ? "Frontier, next first" : "Frontier"}};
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
