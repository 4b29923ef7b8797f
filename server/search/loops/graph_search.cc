#include "search/loops/graph_search.h"

#include <algorithm>

namespace puzzled::search {

std::string_view GraphSearchLacks(const Search& search, bool cheapest_first) {
  const std::string_view lack = LacksForSeveral(search, cheapest_first);
  if (lack.empty() && WantsSeveralCheapest(search.options) && !search.model.traits().unit_costs &&
      search.budget.limits().depth != kUnlimited) {
    return "lists or counts solutions within a depth limit only where every action costs 1";
  }
  return lack;
}

GraphSearch::GraphSearch(Search& search, Ranking ranking, CheaperPaths cheaper_paths,
                         bool cheapest_first)
    : search_(search),
      ranking_(ranking),
      closes_(search.options.duplicates == Duplicates::kClosed),
      tests_early_(search.options.goal_test == GoalTest::kOnGeneration),
      drops_repeats_(search.options.duplicates != Duplicates::kTree),
      tree_(search),
      reached_(search, tree_, cheaper_paths),
      expander_(search),
      answers_(search, cheapest_first),
      plain_(search.options.duplicates == Duplicates::kGraph &&
             search.options.order == SuccessorOrder::kFile && !tests_early_ &&
             !WantsSeveralCheapest(search.options) && search.budget.limits().depth == kUnlimited) {
  if (WantsSeveralCheapest(search.options)) cheapest_.emplace(search, tree_);
}

[[gnu::noinline]] Ranked GraphSearch::Admit(NodeId parent, const Child& child) {
  if (done()) return {};
  if (child.loses()) {
    expander_.Dropped(NodeEvent::kLosing, child);
    return {};
  }
  if (IsMoveBack(parent, child)) return {};

  const SearchTree::Record record = tree_.Below(parent, child);
  const Reached::Verdict verdict = reached_.Judge(child.state, record);
  if (verdict.repeats != kNoNode) {
    NoteRepeat(verdict.repeats, record, child.move, child.step_cost);
    expander_.Dropped(NodeEvent::kDuplicate, child, {.other = tree_.trace_id(verdict.repeats)});
    return {};
  }

  if (verdict.replaces != kNoNode && !closes_) Replace(verdict.replaces);
  const double priority = ranking_.Of(record.depth, record.cost, child.estimate);
  const uint64_t id = expander_.Joined(child, priority, tree_.trace_id(verdict.replaces));
  const NodeId node = tree_.Add(record, child, id);
  if (!closes_) reached_.Enter(node);
  search_.progress.states = reached_.states();

  if (!tests_early_ || !child.wins()) return {node, priority, child.estimate};
  if (Take({node, priority})) Accept(node);
  return {};
}

// The commonest duplicate is known without a look in the table, unless its details are wanted.
inline bool GraphSearch::IsMoveBack(NodeId parent, const Child& child) const {
  if (parent == kNoNode || !drops_repeats_ || cheapest_ || search_.tracing()) return false;
  const NodeId grandparent = tree_[parent].parent;
  return grandparent != kNoNode && SameState(child.state, tree_.state(grandparent));
}

void GraphSearch::Replace(NodeId node) {
  if (tree_[node].stage == Stage::kWaiting) {
    tree_[node].stage = Stage::kDiscarded;
    --search_.progress.frontier;
  } else {
    ++search_.progress.reopened;
  }
}

void GraphSearch::NoteRepeat(NodeId old, SearchTree::Record record, uint32_t move,
                             double step_cost) {
  if (cheapest_ && search_.options.duplicates != Duplicates::kPath &&
      SameCost(tree_[old].cost, record.cost)) {
    cheapest_->AddStep(record.parent, move, step_cost, old);
  }
}

bool GraphSearch::Take(const Ranked& ranked) {
  search_.budget.Tick();
  const NodeId node = ranked.node;
  if (tree_[node].stage != Stage::kWaiting) return false;
  priority_ = ranked.priority;
  if (cheapest_ && !MayLeadToCheapest(node)) return false;
  LeaveFrontier(search_.progress, tree_[node].depth);
  if (closes_ && !Close(node)) return false;
  tree_[node].stage = Stage::kTaken;
  if (Wins(node) || tree_[node].depth < search_.budget.limits().depth) return true;
  answers_.CutOff(std::max(tree_[node].cost, ranking_.g * priority_));
  Trace(NodeEvent::kCutOff, node, {.why = kAtDepthLimit});
  return false;
}

// Once a solution is known, others as cheap are still to be found at the same priority.
bool GraphSearch::MayLeadToCheapest(NodeId node) {
  if (answers_.count() == 0) return true;
  const double least = *search_.result.cost;
  past_cheapest_ = Cheaper(least, priority_);
  if (past_cheapest_) return false;
  if (Wins(node) || !search_.model.traits().unit_costs || tree_[node].cost < least) return true;
  Discard({node, priority_}, "no solution through it is as cheap");
  return false;
}

bool GraphSearch::Close(NodeId node) {
  const Reached::Verdict verdict = reached_.Judge(tree_.state(node), tree_[node]);
  if (verdict.repeats != kNoNode) {
    NoteRepeat(verdict.repeats, tree_[node], tree_.move(node), tree_.step_cost(node));
    Trace(NodeEvent::kDuplicate, node, {.other = tree_.trace_id(verdict.repeats)});
    return false;
  }
  if (verdict.replaces != kNoNode) Replace(verdict.replaces);
  reached_.Enter(node);
  search_.progress.states = reached_.states();
  return true;
}

void GraphSearch::Accept(NodeId node) {
  Trace(NodeEvent::kGoal, node);
  // Of several cheapest solutions the first is sent at once, and the others when all are known.
  if (!cheapest_ || cheapest_->AddGoal(node)) answers_.Add(tree_.PathTo(node));
}

const Expander& GraphSearch::Expand(NodeId node) {
  const Expansion* const made = std::exchange(made_, nullptr);
  expander_.Expand(tree_.state(node), [&] { return Describe(node); }, made);
  if (made == nullptr) {
    for (const Child& child : expander_) reached_.Prefetch(HashState(child.state));
  }
  return expander_;
}

bool GraphSearch::StartForecasts() {
  constexpr size_t kNodesWorthAForecast = 4096;
  // Expanding a set of states takes time and memory that the search might never have needed.
  if (tree_.size() < kNodesWorthAForecast || search_.model.traits().kind == Kind::kBlind ||
      search_.options.trace == TraceLevel::kFull) {
    return false;
  }
  forecast_.emplace(search_, tree_, reached_, ranking_);
  return true;
}

void GraphSearch::Discard(const Ranked& ranked, std::string_view why) {
  tree_[ranked.node].stage = Stage::kDiscarded;
  --search_.progress.frontier;
  Trace(NodeEvent::kCutOff, ranked.node, {.priority = ranked.priority, .why = why});
}

Outcome GraphSearch::Finish() {
  if (cheapest_ && answers_.count() > 0) {
    if (search_.options.solutions == Solutions::kCount) {
      search_.result.solution_count = cheapest_->Count();
    } else {
      cheapest_->ListAllButFirst(answers_);
    }
  }
  return answers_.Finish();
}

void GraphSearch::Trace(NodeEvent event, NodeId node, const Remarks& remarks) {
  if (search_.Wants(event)) EmitEvent(search_, event, Describe(node), remarks);
}

Node GraphSearch::Describe(NodeId node) const {
  Node described = tree_.Describe(node);
  described.priority = priority_;
  return described;
}

}  // namespace puzzled::search
