// Finds the exact value of a node of an AND-OR graph, generating as little of it as it can.
//
// Every node holds a lower bound. A *pass* goes depth first, and at each node tries only actions
// whose worst case, by those bounds, is within the node's own. If all the nodes that one such
// action leads to get solved, the node is solved, at its bound and so at least cost; otherwise its
// bound rises. A node is solved only after those below it, so a solution never goes round.
//
// Passes alone would circle for ever in a dead end or a cycle of free actions, and would walk a
// long corridor once for each step. So when they make no headway, or go over old ground too much,
// the whole graph is *settled* from the wins backwards, by Knuth's form of Dijkstra's algorithm;
// in the second case the graph is first doubled. Settling a finished graph solves it outright.
#pragma once

#include <cstdint>
#include <optional>

#include "search/uncertainty/and_or_graph.h"

namespace puzzled::search {

class AndOrSolver {
 public:
  AndOrSolver(Search& search, AndOrGraph& graph);

  // Returns the node's value, which is `kNeverWins` unless it is then solved.
  double Solve(StateId root);

 private:
  struct Frame {
    StateId id;
    uint32_t action;
    uint32_t arc;
    bool trying;  // Whether `action` has been found to be within the bound.
  };

  void Pass(StateId root);
  void Enter(StateId id);
  void Advance();
  void BackUp(StateId id);
  void MarkSolved(StateId id, uint32_t action);
  void OrderArcs(const AndOrGraph::Action& action);
  bool Wasteful() const;
  void Widen();
  void Settle();

  Search* search_;
  AndOrGraph* graph_;
  Array<Frame> stack_;
  uint32_t pass_ = 0;
  uint64_t arcs_read_ = 0;            // Since the graph was last doubled.
  StateId last_expanded_ = kNoState;  // While nothing has been tried below it.
};

// Rates states by what is still to pay, trusting no heuristic. Later calls reuse earlier work.
// Any call may throw `Stopped` or `RuleError`, after which no more may be made.
class WorstCaseCosts {
 public:
  WorstCaseCosts(Model& model, Budget& budget) : search_{model, {}, budget, observer_} {}

  // The least worst-case cost of winning from `state`; none where a win cannot be made sure of.
  std::optional<double> From(States state) {
    const double cost = solver_.Solve(graph_.AddRoot(state));
    return cost == kNeverWins ? std::nullopt : std::optional(cost);
  }

 private:
  Observer observer_;
  Search search_;
  AndOrGraph graph_{search_, kUnlimited};
  AndOrSolver solver_{search_, graph_};
};

}  // namespace puzzled::search
