// Bidirectional uniform-cost search, after Russell and Norvig, 4th edition, figure 3.14.
//
//   one frontier holds the start, and another the goal; least = infinity
//   while the lowest g of the two frontiers add up to less than least:
//     expand the node of the lowest g in either
//     for each child that is new to its side, or cheaper than before:
//       if the other side has reached its state: least = min(least, the sum of their costs)
//   return the path that costs least, or failure
//
// A state's successors stand in for its predecessors, as `reversible` promises they may. Every step
// of a solution is checked forwards, and "no solution" is proved forwards alone, so a false promise
// can cost only optimality. Once the promise is seen to be false, the search starts again as ucs.
#include <fmt/format.h>

#include <optional>
#include <string>

#include "search/containers/priority_queue.h"
#include "search/loops/graph_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace {

// The search from one end.
struct Side {
  Side(Search& search, double turn)
      : graph(search, {.priority = {.g = 1},
                       .cheaper_paths = CheaperPaths::kAlways,
                       .first_solution = FirstSolution::kCheapest,
                       .frontier = turn}),
        frontier(search, graph.tree()) {}

  GraphSearch graph;
  PriorityQueue frontier;
  NodeId meeting = kNoNode;  // Its node of the state where the cheapest path so far joins.
};

class BidirectionalSearch {
 public:
  explicit BidirectionalSearch(Search& search)
      : search_(search), forward_(search, 0), backward_(search, 1) {}

  // Returns nothing where the two ends cannot settle the matter; the result's message then says
  // why.
  std::optional<Outcome> Run(States goal) {
    Push(forward_, forward_.graph.AddStart());
    if (search_.model.TestOne(goal) == Status::kWin) Push(backward_, backward_.graph.AddRoot(goal));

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
    const FrontierNode best = side.frontier.Pop();
    if (!side.graph.Take(best)) return true;
    const SearchTree& tree = side.graph.tree();
    auto children = side.graph.Expand(best);
    if (tree[best.id].parent != kNoNode &&
        !Undo(tree.StepTo(best.id), side.graph.expander().successors())) {
      return false;
    }
    for (Candidate& child : children) Push(side, side.graph.AddIfBetter(child));
    return true;
  }

  // Puts a node on its side's frontier, and sees whether it meets the other side.
  void Push(Side& side, const FrontierNode& node) {
    if (!node) return;
    side.frontier.Push(node);
    Side& other = &side == &forward_ ? backward_ : forward_;
    const NodeId met = other.graph.reached().Find(side.graph.tree().state(node.id));
    if (met == kNoNode) return;
    const double cost = side.graph.tree()[node.id].cost + other.graph.tree()[met].cost;
    if (!Cheaper(cost, least_)) return;
    least_ = cost;
    side.meeting = node.id;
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
    if (const auto outcome = BidirectionalSearch(search).Run(*search.model.Goal())) return *outcome;
    BeginIteration(search, std::nullopt);
  }
  return UniformCost(search);
}

std::string_view UnmetForBidirectional(Search& search) {
  if (!search.model.traits().reversible) return "needs a puzzle that is declared `reversible`";
  if (!search.model.Goal()) return "needs a goal, or a winning test, that fixes every variable";
  return UnmetForUniformCost(search);
}

}  // namespace puzzled::search
