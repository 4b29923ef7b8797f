// Expanding a node, as every path strategy does it: counted, put in the order that the request
// asks for, and traced. Nothing is built for the trace unless someone listens.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/memory.h"
#include "search/child.h"
#include "search/random.h"
#include "search/search.h"

namespace puzzled::search {

// What an event says beyond the node itself.
struct Remarks {
  std::optional<double> priority;
  uint64_t other = 0;
  std::string_view why;
  // Besides the priority, these order a node that joins the frontier: `layer` counts before the
  // priority, and `tie` after it.
  std::optional<double> layer;
  std::optional<double> tie;
};

inline constexpr std::string_view kAtDepthLimit = "at the depth limit";

// Fills in the frontier's size, the estimate and the file's "why", and emits the node.
void EmitEvent(Search& search, NodeEvent event, Node node, const Remarks& remarks = {});

// Begins a pass or a restart, with an empty frontier.
void BeginIteration(Search& search, std::optional<double> bound);

inline void JoinFrontier(Progress& progress) {
  progress.peak_frontier = std::max(progress.peak_frontier, ++progress.frontier);
}

inline void LeaveFrontier(Progress& progress, uint64_t depth) {
  --progress.frontier;
  progress.depth = std::max(progress.depth, depth);
}

// When a dear heuristic is asked about a child: with the expansion, or only by `Estimate`.
enum class DearEstimates : uint8_t { kAtOnce, kOnDemand };

// An expander is also a range, over the children of the node that it expanded last.
class Expander {
 public:
  explicit Expander(Search& search, DearEstimates dear = DearEstimates::kAtOnce);

  // The heuristic that is asked about every child as it is generated, or null.
  const Heuristic* eager_heuristic() const { return eager_; }

  // A node without a parent: the start, or the given state.
  Child Root() { return Root(search_.model.Starts()); }
  Child Root(States state);

  // `describe` gives the node for the trace, and is called only if there is a trace. The model is
  // not asked for successors that a batch has `made` already.
  template <typename Describe>
  const Expander& Expand(States state, Describe describe, const Expansion* made = nullptr) {
    search_.budget.CountExpanded();
    if (search_.tracing()) [[unlikely]]
      TraceExpanded(describe());
    if (made == nullptr) ExpandAndEstimate(search_.model, eager_, state, own_);
    last_ = made != nullptr ? *made : Expansion{&own_, 0, own_.size()};
    search_.progress.generated += last_.size;
    if (search_.tracing() || reorders_) [[unlikely]]
      Arrange(state);
    return *this;
  }

  const Successors& successors() const { return own_; }  // In the order of the file.
  size_t size() const { return last_.size; }
  [[gnu::always_inline]] Child operator[](size_t position) const {
    const Successors& all = *last_.successors;
    const size_t i = last_.first + (reorders_ ? order_[position] : position);
    return {all.state(i), all.move(i), all.status(i), all.cost(i),
            eager_ != nullptr ? all.estimate(i) : 0};
  }

  // Gives a child's estimate, and first writes it into the child if it was put off.
  [[gnu::always_inline]] double Estimate(Child& child) {
    if (on_demand_ && child.status == Status::kOpen) [[unlikely]]
      child.estimate = search_.Estimate(child.state);
    if (child.estimate == kInfinity) [[unlikely]]
      search_.met_dead_end = true;
    return child.estimate;
  }

  struct Iterator {
    const Expander* expander;
    size_t position;
    Child operator*() const { return (*expander)[position]; }
    void operator++() { ++position; }
    bool operator!=(const Iterator& other) const { return position != other.position; }
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }

  // Traces a child that joins the frontier, in place of `place.other` if any, and returns its id.
  uint64_t Joined(const Child& child, const Remarks& place) {
    JoinFrontier(search_.progress);
    if (!search_.tracing()) [[likely]]
      return 0;
    const NodeEvent event = place.other == 0 ? NodeEvent::kGenerated : NodeEvent::kReopened;
    if (search_.Wants(event)) TraceChild(event, child, place, search_.last_id + 1);
    return ++search_.last_id;
  }

  // Traces a child that does not join the frontier.
  void Dropped(NodeEvent event, const Child& child, const Remarks& remarks = {}) {
    if (search_.Wants(event)) TraceChild(event, child, remarks, ++search_.last_id);
  }
  void DroppedDeadEnd(const Child& child) {
    Dropped(NodeEvent::kCutOff, child, {.why = "the heuristic says that it is a dead end"});
  }

 private:
  void Arrange(States state);
  void Reorder(States state);
  void TraceExpanded(const Node& node);
  void TraceIllegal(States state);
  void TraceChild(NodeEvent event, const Child& child, const Remarks& remarks, uint64_t id);
  Node BelowParent(uint64_t id, uint32_t move) const;

  Search& search_;
  bool on_demand_;
  const Heuristic* eager_ = on_demand_ ? nullptr : search_.heuristic.get();
  Successors own_{search_.model.traits().words, search_.budget};
  Expansion last_;

  bool reorders_ = search_.options.order != SuccessorOrder::kFile;
  Array<uint32_t> order_{search_.budget};
  Random random_{search_.options.seed};

  State root_;
  Node parent_;  // For the trace; its id is 0 before the first expansion of a pass.
  State parent_state_;
};

}  // namespace puzzled::search
