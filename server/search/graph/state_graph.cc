#include "search/graph/state_graph.h"

namespace puzzled::search {

void StateGraph::AddNode(Status status) {
  statuses_.push_back(status);
  if (layout_.in_order) return;
  begins_.push_back(0);
  ends_.push_back(0);
}

void StateGraph::AssignEdges(StateId id) {
  assert(layout_.in_order ? id == frontier_begin() : begin(id) == end(id));
  if (layout_.in_order) {
    ends_.push_back(targets_.size());
  } else {
    begins_[id] = edges_;
    ends_[id] = targets_.size();
  }
  edges_ = targets_.size();
}

void StateGraph::RemoveEdges(StateId id) {
  assert(!layout_.in_order && layout_.branching && end(id) == targets_.size());
  edges_ = ends_[id] = begins_[id];
  targets_.resize(edges_);
  moves_.resize(edges_);
  if (!layout_.unit_costs) costs_.resize(edges_);
  if (layout_.observations) observations_.resize(edges_);
}

void StateGraph::SetOutcome(EdgeId id, const Edge& edge) {
  targets_[id] = edge.target;
  if (!layout_.unit_costs) costs_[id] = edge.cost;
  if (layout_.observations) observations_[id] = edge.observation;
}

IncomingEdges::IncomingEdges(const StateGraph& graph, Keep keep)
    : starts_(graph.budget(), graph.size() + 1),
      sources_(graph.budget(), graph.edges()),
      edges_(graph.budget(), keep == Keep::kEdges ? graph.edges() : 0),
      actions_(graph.budget(), graph.branching() ? edges_.size() : 0) {
  // A counting sort by target. Each start is first set to its range's end, and filled downwards.
  for (EdgeId edge = 0; edge < graph.edges(); ++edge) {
    if (graph.target(edge) != kNoState) ++starts_[graph.target(edge)];
    graph.budget().Tick();
  }
  for (size_t id = 1; id <= graph.size(); ++id) starts_[id] += starts_[id - 1];
  for (StateId id = 0; id < graph.frontier_begin(); ++id) {
    for (EdgeId edge = graph.begin(id), action = edge, end = graph.end(id); edge < end; ++edge) {
      if (!actions_.empty() && graph.move(edge) != graph.move(action)) action = edge;
      if (graph.target(edge) == kNoState) continue;
      const uint32_t place = --starts_[graph.target(edge)];
      sources_[place] = id;
      if (!edges_.empty()) edges_[place] = edge;
      if (!actions_.empty()) actions_[place] = action;
      graph.budget().Tick();
    }
  }
}

}  // namespace puzzled::search
