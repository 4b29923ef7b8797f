#include "search/uncertainty/and_or_graph.h"

#include <algorithm>
#include <utility>

namespace puzzled::search {

AndOrGraph::AndOrGraph(Search& search, uint64_t depth_limit)
    : search_(&search),
      beliefs_(search.model.beliefs()),
      words_(search.model.traits().words),
      depth_limit_(depth_limit),
      states_(words_ + (depth_limit == kUnlimited ? 0 : 1), search.budget),
      vertices_(search.budget),
      origins_(search.budget),
      actions_(search.budget),
      arcs_(search.budget),
      successors_(words_, search.budget) {}

double AndOrGraph::Value(const Action& action) {
  budget().Tick(1 + action.arcs / 8);
  double worst = 0;
  for (const Arc& arc : ArcsOf(action)) worst = std::max(worst, arc.cost + vertices_[arc.to].value);
  return worst;
}

StateId AndOrGraph::AddRoot(States state) {
  Model& model = search_->model;
  const Status status = model.TestOne(state);
  const bool estimates = status == Status::kOpen && search_->heuristic != nullptr;
  return Reach(state, status, estimates ? search_->Estimate(state) : 0,
               {.trace_id = ++search_->last_id, .parent = kNoState});
}

StateId AndOrGraph::Reach(States state, Status status, double estimate, const Origin& origin) {
  budget().Tick();
  key_.assign(state.begin(), state.end());
  if (depth_limit_ != kUnlimited) key_.push_back(origin.depth);
  const auto [id, is_new] = states_.Insert(key_);
  NodeEvent event = NodeEvent::kDuplicate;
  if (is_new) {
    Vertex vertex{.value = kNeverWins};
    if (status == Status::kWin) {
      event = NodeEvent::kGoal;
      vertex = {.won = true, .solved = true};
    } else if (status != Status::kOpen) {
      event = NodeEvent::kLosing;
    } else if (origin.depth >= depth_limit_) {
      event = NodeEvent::kCutOff;
      cut_off_ = true;
    } else {
      event = NodeEvent::kGenerated;
      vertex = {.value = std::max(estimate, search_->model.traits().unit_costs ? 1.0 : 0.0),
                .expandable = true};
      if (counting_) vertex.value = std::max(vertex.value, beliefs_->LowerBound(this->state(id)));
      ++search_->progress.frontier;
    }
    origins_.push_back(origin);
    vertices_.push_back(vertex);
    search_->progress.states = size();
  }
  ++vertices_[id].uses;
  if (search_->Wants(event)) {
    Node node = Describe(event, origin, state);
    if (!is_new) node.other = origins_[id].trace_id;
    if (vertices_[id].value != kNeverWins) node.estimate = vertices_[id].value;
    search_->Emit(node);
  }
  return id;
}

void AndOrGraph::Expand(StateId id) {
  Model& model = search_->model;
  Progress& progress = search_->progress;
  budget().CountExpanded();
  --progress.frontier;
  progress.depth = std::max(progress.depth, origins_[id].depth);
  if (search_->Wants(NodeEvent::kExpanded)) {
    Node node = Describe(NodeEvent::kExpanded, origins_[id], state(id));
    if (vertices_[id].value != kNeverWins) node.estimate = vertices_[id].value;
    search_->Emit(node);
  }

  const Extras extras{
      .status = true,
      .heuristic = search_->heuristic ? search_->heuristic->properties().in_rules : kNoHeuristic,
      .distinct = true};
  model.Expand(state(id), extras, successors_);
  counting_ = beliefs_ != nullptr;
  progress.generated += successors_.size();

  const size_t first = actions_.size();
  for (size_t begin = 0, end = 0; begin < successors_.size(); begin = end) {
    while (end < successors_.size() && successors_.move(end) == successors_.move(begin)) ++end;
    AddAction(id, begin, end);
  }
  std::sort(actions_.begin() + first, actions_.end(), [](const Action& a, const Action& b) {
    return std::pair(a.largest, a.move) < std::pair(b.largest, b.move);
  });
  Vertex& vertex = vertices_[id];
  vertex.first_action = first;
  vertex.actions = static_cast<uint32_t>(actions_.size() - first);
  vertex.expandable = false;
  if (counting_) vertex.value = std::max(vertex.value, beliefs_->LowerBound(this->state(id)));
  progress.peak_frontier = std::max(progress.peak_frontier, progress.frontier);

  if (!search_->Wants(NodeEvent::kIllegal)) return;
  const std::vector<MoveReport> reports = model.Explain(state(id));
  for (uint32_t move = 0; move < reports.size(); ++move) {
    if (!reports[move].illegal || !search_->Wants(NodeEvent::kIllegal)) continue;
    TraceRejected(NodeEvent::kIllegal, Follow(id, move, 0, 0), {}, reports[move].illegal->why);
  }
}

void AndOrGraph::AddAction(StateId from, size_t begin, size_t end) {
  Model& model = search_->model;
  const auto follow = [&](size_t i) {
    return Follow(from, successors_.move(i), successors_.cost(i),
                  model.traits().observes ? successors_.observation(i) : 0);
  };
  for (size_t i = begin; i < end; ++i) {
    if (successors_.status(i) != Status::kLose) continue;
    if (search_->Wants(NodeEvent::kLosing)) {
      const States lost = successors_.state(i);
      TraceRejected(NodeEvent::kLosing, follow(i), lost, model.WhyStatus(lost).why);
    }
    return;
  }
  Action action{.first_arc = arcs_.size(),
                .arcs = static_cast<uint32_t>(end - begin),
                .move = successors_.move(begin),
                .from = from};
  for (size_t i = begin; i < end; ++i) {
    const double estimate = search_->heuristic == nullptr ? 0 : successors_.estimate(i);
    const Origin origin = follow(i);
    const StateId to = Reach(successors_.state(i), successors_.status(i), estimate, origin);
    arcs_.push_back({successors_.cost(i), to, origin.observation});
    action.largest = std::max(action.largest, static_cast<uint32_t>(SetSize(to)));
  }
  actions_.push_back(action);
}

void AndOrGraph::Retract(StateId id) {
  Vertex& vertex = vertices_[id];
  for (const Action& action : ActionsOf(id)) arcs_.resize(arcs_.size() - action.arcs);
  actions_.resize(vertex.first_action);
  vertex.first_action = 0;
  vertex.actions = 0;
  vertex.expandable = true;
  ++search_->progress.frontier;
}

AndOrGraph::Origin AndOrGraph::Follow(StateId from, uint32_t move, double cost,
                                      uint32_t observation) {
  const Origin& parent = origins_[from];
  return {++search_->last_id, parent.depth + 1, parent.cost + cost, from, move, observation};
}

Node AndOrGraph::Describe(NodeEvent event, const Origin& origin, States state) const {
  Node node{.event = event,
            .id = origin.trace_id,
            .depth = origin.depth,
            .cost = origin.cost,
            .state = state,
            .frontier = search_->progress.frontier};
  if (origin.parent == kNoState) return node;
  node.parent = origins_[origin.parent].trace_id;
  node.parent_state = this->state(origin.parent);
  node.move = origin.move;
  if (search_->model.traits().observes && !state.empty()) node.observation = origin.observation;
  return node;
}

void AndOrGraph::TraceRejected(NodeEvent event, const Origin& origin, States state,
                               std::string_view why) {
  Node node = Describe(event, origin, state);
  node.why = why;
  search_->Emit(node);
}

void AndOrGraph::TraceValue(StateId id) {
  if (!search_->Wants(NodeEvent::kValue)) return;
  Node node = Describe(NodeEvent::kValue, origins_[id], state(id));
  const Vertex& vertex = vertices_[id];
  if (vertex.value == kNeverWins) {
    node.why = "no sure win";
  } else {
    node.value = vertex.value;
    node.why = vertex.solved ? "solved" : "at least";
  }
  search_->Emit(node);
}

AndOrUses::AndOrUses(AndOrGraph& graph)
    : starts_(graph.budget(), graph.size() + 1), actions_(graph.budget()) {
  const auto for_each_arc = [&graph](auto visit) {
    for (size_t action = graph.actions().size(); action-- > 0;) {
      for (const AndOrGraph::Arc& arc : graph.ArcsOf(graph.actions()[action])) {
        graph.budget().Tick();
        visit(action, arc.to);
      }
    }
  };
  for_each_arc([this](size_t /*action*/, StateId to) { ++starts_[to]; });
  for (size_t id = 1; id < starts_.size(); ++id) starts_[id] += starts_[id - 1];
  actions_.resize(starts_.back());
  for_each_arc([this](size_t action, StateId to) { actions_[--starts_[to]] = action; });
}

}  // namespace puzzled::search
