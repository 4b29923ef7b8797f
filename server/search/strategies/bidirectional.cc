#include "search/strategies/bidirectional.h"

#include <fmt/format.h>

#include <optional>
#include <string>

#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"
#include "search/strategies/astar.h"

namespace puzzled::search {
namespace {

// The search from one end.
struct Side {
  explicit Side(Search& search)
      : graph(search, {.g = 1}, CheaperPaths::kAlways, true), frontier(search, graph.tree()) {}

  GraphSearch graph;
  PriorityQueue frontier;
  NodeId meeting = kNoNode;  // Its node of the state where the cheapest path so far joins.
};

class TwoEndedSearch {
 public:
  explicit TwoEndedSearch(Search& search) : search_(search), forward_(search), backward_(search) {}

  // Nothing where the two ends cannot settle the matter; the result's message then says why.
  std::optional<Outcome> Run(States goal) {
    Admit(forward_, kNoNode, forward_.graph.Start());
    if (const Child end = backward_.graph.Root(goal); end.wins()) Admit(backward_, kNoNode, end);

    while (!forward_.frontier.empty()) {
      const double ahead = forward_.frontier.lowest_priority();
      // Once the backward side is spent, the forward one goes on alone to prove what it suggests.
      const bool spent = backward_.frontier.empty();
      const double behind = spent ? 0 : backward_.frontier.lowest_priority();
      if (!Cheaper(ahead + behind, least_)) break;
      if (!Advance(spent || ahead <= behind ? forward_ : backward_)) return std::nullopt;
    }
    search_.progress.states =
        forward_.graph.reached().states() + backward_.graph.reached().states();

    const bool cut_off = forward_.graph.answers().cut_off() || backward_.graph.answers().cut_off();
    if (least_ == kInfinity) return forward_.graph.Finish();
    if (cut_off ||
        MeetingDepth(forward_) + MeetingDepth(backward_) > search_.budget.limits().depth) {
      search_.Note("The depth limit was in the way, so the search began again as ucs.");
      return std::nullopt;
    }
    return Join();
  }

 private:
  static uint64_t MeetingDepth(Side& side) { return side.graph.tree()[side.meeting].depth; }

  // Expands one node. False if that shows `reversible` to be false.
  bool Advance(Side& side) {
    const Ranked best = side.frontier.Pop();
    if (!side.graph.Take(best)) return true;
    const SearchTree& tree = side.graph.tree();
    const Expander& children = side.graph.Expand(best.node);
    if (tree[best.node].parent != kNoNode && !Undo(tree.StepTo(best.node), children.successors()))
      return false;
    for (const Child& child : children) Admit(side, best.node, child);
    return true;
  }

  void Admit(Side& side, NodeId parent, const Child& child) {
    const Ranked ranked = side.graph.Admit(parent, child);
    if (!ranked) return;
    side.frontier.Push(ranked);
    Side& other = &side == &forward_ ? backward_ : forward_;
    const NodeId met = other.graph.reached().Find(child.state);
    if (met == kNoNode) return;
    const double cost = side.graph.tree()[ranked.node].cost + other.graph.tree()[met].cost;
    if (!Cheaper(cost, least_)) return;
    least_ = cost;
    side.meeting = ranked.node;
    other.meeting = met;
  }

  // The move among `next` that takes `step` back at the same cost.
  std::optional<uint32_t> Undo(const Step& step, const Successors& next) {
    for (size_t i = 0; i < next.size(); ++i) {
      if (SameState(next.state(i), step.from) && SameCost(next.cost(i), step.cost))
        return next.move(i);
    }
    Model& model = search_.model;
    search_.Note(
        fmt::format("`reversible` is false: no action of the same cost undoes {} from {}. The "
                    "search began again as ucs.",
                    model.Label(step.from, step.move), model.StateText(step.from)));
    return std::nullopt;
  }

  std::optional<Outcome> Join() {
    // Looking up the moves of a path that is already found is neither counted nor traced.
    Budget& budget = search_.budget;
    Successors successors(search_.model.traits().words, budget);
    const SearchTree& tree = backward_.graph.tree();
    Array<Step> tail(budget);
    for (NodeId node = backward_.meeting; tree[node].parent != kNoNode; node = tree[node].parent) {
      const Step step = tree.StepTo(node);
      search_.model.Expand(step.to, {}, successors);
      const std::optional<uint32_t> move = Undo(step, successors);
      if (!move) return std::nullopt;
      tail.push_back({step.to, *move, step.from, step.cost});
      budget.Tick();
    }

    const PathView head = forward_.graph.tree().PathTo(forward_.meeting);
    forward_.graph.answers().Add({head.start, head.length + tail.size(), least_, [&](size_t i) {
                                    return i < head.length ? head.step(i) : tail[i - head.length];
                                  }});
    search_.result.assumes_reversible = true;
    search_.Note(
        "That no solution is cheaper rests on the file's `reversible`, which an audit can check.");
    return Outcome::kSolved;
  }

  Search& search_;
  Side forward_;
  Side backward_;
  double least_ = kInfinity;
};

}  // namespace

Outcome Bidirectional(Search& search) {
  if (WantsSeveralCheapest(search.options)) {
    search.Note("Several solutions are found from the start alone, as by ucs.");
  } else {
    if (const auto outcome = TwoEndedSearch(search).Run(*search.model.Goal())) return *outcome;
    BeginIteration(search, std::nullopt);
  }
  return UniformCost(search);
}

std::string_view BidirectionalLacks(Search& search) {
  if (!search.model.traits().reversible) return "needs a puzzle that is declared `reversible`";
  if (!search.model.Goal()) return "needs a goal, or a winning test, that fixes every variable";
  return UniformCostLacks(search);
}

}  // namespace puzzled::search
