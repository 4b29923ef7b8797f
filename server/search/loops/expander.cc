#include "search/loops/expander.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <string>
#include <vector>

#include "search/containers/priority_queue.h"

namespace puzzled::search {
namespace {

// Hexadecimal digits that sort as the numbers do.
std::string SortableDigits(double number) {
  const auto bits = std::bit_cast<uint64_t>(number + 0.0);
  return fmt::format("{:016x}", number < 0 ? ~bits : bits | uint64_t{1} << 63);
}

// `Node::frontier_key`. Only the strategies with a `PriorityQueue` have a rule for ties.
std::string FrontierKey(Search& search, const Node& node, const Remarks& remarks) {
  const TieBreak rule = search.options.tie_break;
  const double priority = node.priority.value_or(0);
  std::string key = remarks.layer ? SortableDigits(*remarks.layer) : "";
  key += SortableDigits(rule == TieBreak::kDefault ? priority : WithoutNoise(priority));
  if (remarks.tie) key += SortableDigits(*remarks.tie);
  if (rule == TieBreak::kLowestEstimate) {
    key += SortableDigits(WithoutNoise(node.estimate.value_or(0)));
  } else if (rule == TieBreak::kAlphabetical) {
    for (const unsigned char byte : search.model.StateText(node.state)) {
      key += fmt::format("{:02x}", byte);
    }
    key += '-';  // It sorts before any digit, so a name goes before those that it begins.
  }
  return key + fmt::format("{:016x}", NewestGoesFirst(rule) ? ~node.id : node.id);
}

}  // namespace

void EmitEvent(Search& search, NodeEvent event, Node node, const Remarks& remarks) {
  node.event = event;
  node.frontier = search.progress.frontier;
  node.bound = search.progress.bound;
  node.other = remarks.other;
  node.why = remarks.why;
  if (remarks.priority) node.priority = remarks.priority;
  Reason reason;
  if (event == NodeEvent::kLosing || event == NodeEvent::kGoal) {
    reason = search.model.WhyStatus(node.state);
    node.why = reason.why;
  }
  if (search.heuristic != nullptr && !node.estimate && !node.state.empty()) {
    const bool open = search.model.TestOne(node.state) == Status::kOpen;
    node.estimate = open ? search.Estimate(node.state) : 0;
  }
  std::string key;
  if (event == NodeEvent::kGenerated || event == NodeEvent::kReopened) {
    key = FrontierKey(search, node, remarks);
    node.frontier_key = key;
  }
  search.Emit(node);
}

void BeginIteration(Search& search, std::optional<double> bound) {
  search.progress.frontier = 0;
  search.progress.bound = bound;
  if (search.Wants(NodeEvent::kIteration)) EmitEvent(search, NodeEvent::kIteration, {});
}

Expander::Expander(Search& search, DearEstimates dear)
    : search_(search),
      on_demand_(dear == DearEstimates::kOnDemand && search.heuristic &&
                 search.heuristic->properties().dear) {}

Child Expander::Root(States state) {
  root_.assign(state.begin(), state.end());
  parent_ = {};
  Child root{.state = root_, .status = search_.model.TestOne(root_)};
  if (root.status == Status::kOpen) root.estimate = search_.Estimate(root_);
  search_.met_dead_end |= root.estimate == kInfinity;
  return root;
}

void Expander::Arrange(States state) {
  if (reorders_) Reorder(state);
  if (search_.options.trace == TraceLevel::kFull) TraceIllegal(state);
}

void Expander::Reorder(States state) {
  order_.resize(size());
  std::iota(order_.begin(), order_.end(), 0);
  if (search_.options.order == SuccessorOrder::kReversed) {
    std::reverse(order_.begin(), order_.end());
  } else if (search_.options.order == SuccessorOrder::kRandom) {
    for (size_t left = size(); left > 1; --left)
      std::swap(order_[left - 1], order_[random_.Below(left)]);
  } else {
    std::pmr::vector<std::pmr::string> labels(&search_.budget);
    for (size_t i = 0; i < size(); ++i) {
      labels.emplace_back(search_.model.Label(state, last_.successors->move(last_.first + i)));
      search_.budget.Tick(labels.back().size());
    }
    std::ranges::sort(order_, {}, [&](uint32_t i) {
      return std::pair<std::string_view, uint32_t>(labels[i], i);
    });
  }
}

void Expander::TraceExpanded(const Node& node) {
  parent_ = node;
  parent_state_.assign(node.state.begin(), node.state.end());
  if (search_.Wants(NodeEvent::kExpanded)) EmitEvent(search_, NodeEvent::kExpanded, node);
}

void Expander::TraceIllegal(States state) {
  const std::vector<MoveReport> reports = search_.model.Explain(state);
  for (uint32_t move = 0; move < reports.size(); ++move) {
    if (!reports[move].illegal || !search_.Wants(NodeEvent::kIllegal)) continue;
    EmitEvent(search_, NodeEvent::kIllegal, BelowParent(++search_.last_id, move),
              {.why = reports[move].illegal->why});
  }
}

void Expander::TraceChild(NodeEvent event, const Child& child, const Remarks& remarks,
                          uint64_t id) {
  Node node = BelowParent(id, child.move);
  node.cost += child.step_cost;
  node.state = child.state;
  if (eager_ != nullptr) node.estimate = child.estimate;
  EmitEvent(search_, event, node, remarks);
}

Node Expander::BelowParent(uint64_t id, uint32_t move) const {
  if (parent_.id == 0) return {.id = id};
  return {.id = id,
          .parent = parent_.id,
          .depth = parent_.depth + 1,
          .cost = parent_.cost,
          .parent_state = parent_state_,
          .move = move};
}

}  // namespace puzzled::search
