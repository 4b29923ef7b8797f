// All that bfs, dfs, ucs, greedy, astar, bidirectional and beam have in common. A strategy keeps
// the frontier and writes the loop; this keeps the nodes and applies the request's conventions.
//
//   frontier.Push(graph.Admit(kNoNode, graph.Start()))
//   while (!graph.done() && !frontier.empty())
//     node = frontier.Pop()
//     if (!graph.Take(node)) continue
//     if (graph.Wins(node)) graph.Accept(node)
//     else graph.Expand(node, frontier.Push)
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "search/containers/reached.h"
#include "search/containers/search_tree.h"
#include "search/loops/answers.h"
#include "search/loops/cheapest_paths.h"
#include "search/loops/expander.h"
#include "search/search.h"
#include "search/speed/batch_expansion.h"

namespace puzzled::search {

// A node as the frontier holds it. False for a child that was turned away.
struct Ranked {
  NodeId node = kNoNode;
  double priority = 0;
  double estimate = 0;

  explicit operator bool() const { return node != kNoNode; }
};

// For `Strategy::lacks`, as `LacksForSeveral`.
std::string_view GraphSearchLacks(const Search& search, bool cheapest_first);

class GraphSearch {
 public:
  GraphSearch(Search& search, Ranking ranking, CheaperPaths cheaper_paths, bool cheapest_first);

  bool done() const { return answers_.enough() || past_cheapest_; }
  SearchTree& tree() { return tree_; }
  const Reached& reached() const { return reached_; }
  Answers& answers() { return answers_; }

  Child Start() { return expander_.Root(); }
  Child Root(States state) { return expander_.Root(state); }

  // Makes a node of a child, unless it loses or repeats a state that the conventions drop. With
  // the goal test on generation, a child that wins is accepted here and now.
  Ranked Admit(NodeId parent, const Child& child);

  // Takes a node out of the frontier. False if it is to be passed over: a better one has come
  // since, or it lies at the depth limit and does not win.
  bool Take(const Ranked& ranked);

  bool Wins(NodeId node) const { return tree_[node].wins != 0; }
  void Accept(NodeId node);
  const Expander& Expand(NodeId node);

  // Expands a node, admits its children in turn, and calls `keep` with each that becomes a node.
  template <typename Keep>
  void Expand(NodeId node, Keep keep) {
    const Expander& children = Expand(node);
    if (MayAdmitPlainly(node))
      return WithWords(tree_.words(), [&](auto words) { AdmitPlainly(node, words, keep); });
    for (const Child& child : children) {
      if (const Ranked ranked = Admit(node, child)) keep(ranked);
    }
  }

  // For speed alone, before a node is expanded. `upcoming` may be asked to fill a span with the
  // nodes that are likely to be taken after it, and returns how many it wrote.
  template <typename Upcoming>
  void LookAhead(NodeId node, Upcoming upcoming) {
    if (!forecast_ && !StartForecasts()) return;
    made_ = forecast_->Take(tree_.state(node));
    if (made_ != nullptr || !forecast_->is_due()) return;
    std::array<NodeId, Forecast::kMostNodes> nodes{node};
    const size_t more = upcoming(std::span(nodes).subspan(1, forecast_->nodes_wanted() - 1));
    forecast_->Make(std::span(nodes).first(1 + more), priority_);
    made_ = forecast_->Take(tree_.state(node));
  }

  // Drops a waiting node and forgets that its state was reached.
  void Discard(const Ranked& ranked, std::string_view why);

  // Lists or counts the further cheapest solutions, if they were asked for.
  Outcome Finish();

 private:
  bool MayAdmitPlainly(NodeId parent);
  template <typename Words, typename Keep>
  void AdmitPlainly(NodeId parent, Words words, Keep keep);
  bool StartForecasts();
  bool IsMoveBack(NodeId parent, const Child& child) const;
  bool Close(NodeId node);
  void Replace(NodeId node);
  void NoteRepeat(NodeId old, SearchTree::Record record, uint32_t move, double step_cost);
  bool MayLeadToCheapest(NodeId node);
  void Trace(NodeEvent event, NodeId node, const Remarks& remarks = {});
  Node Describe(NodeId node) const;

  Search& search_;
  Ranking ranking_;
  bool closes_;         // States count as reached once expanded, not once generated.
  bool tests_early_;    // The goal test is on generation.
  bool drops_repeats_;  // This is no tree search.
  SearchTree tree_;
  Reached reached_;
  Expander expander_;
  Answers answers_;
  std::optional<CheapestPaths> cheapest_;
  std::optional<Forecast> forecast_;
  const Expansion* made_ = nullptr;  // Of the node that is about to be expanded.
  bool plain_;                       // The conventions suit `AdmitPlainly`.
  bool past_cheapest_ = false;
  double priority_ = 0;  // Of the node that was taken last.
};

inline bool GraphSearch::MayAdmitPlainly(NodeId parent) {
  const SearchTree::Record& record = tree_[parent];
  return plain_ && search_.options.trace != TraceLevel::kFull && record.parent != kNoNode &&
         record.depth < SearchTree::kDeepest && tree_.HasRoomFor(expander_.size()) &&
         reached_.HasRoomFor(expander_.size());
}

// Nearly every child goes back, plainly repeats a node, or is open and new. This is all that
// `Admit` would do for those.
template <typename Words, typename Keep>
void GraphSearch::AdmitPlainly(NodeId parent, Words words, Keep keep) {
  const auto [successors, first, size] = expander_.last();
  const Successors::Columns& next = successors->columns();
  const SearchTree::Record above = tree_[parent];
  const States previous(tree_.states(0, 0).data() + above.parent * words, words);
  SearchTree::Record record{.parent = parent, .depth = above.depth + 1U, .indexed = true};
  for (size_t i = first; i < first + size; ++i) {
    const States state(next.states + i * words, words);
    if (SameState(state, previous)) continue;
    record.cost = above.cost + next.costs[i];
    const Reached::Glance glance = next.statuses[i] == Status::kOpen
                                       ? reached_.EnterIfNew(state, record.cost)
                                       : Reached::Glance::kUnsure;
    if (glance == Reached::Glance::kRepeats) continue;
    if (glance == Reached::Glance::kUnsure) [[unlikely]] {
      if (const Ranked ranked = Admit(parent, expander_[i - first])) keep(ranked);
      continue;
    }
    const double estimate = search_.heuristic == nullptr ? 0 : next.estimates[i];
    if (search_.tracing()) [[unlikely]]
      tree_.AddTraceId(++search_.last_id);
    const NodeId node = tree_.AddInRoom(record, state, next.moves[i], next.costs[i]);
    JoinFrontier(search_.progress);
    keep(Ranked{node, ranking_.Of(record.depth, record.cost, estimate), estimate});
  }
  search_.progress.states = reached_.states();
}

}  // namespace puzzled::search
