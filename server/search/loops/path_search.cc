#include "search/loops/path_search.h"

namespace puzzled::search {

std::string_view PathSearchLacks(const Search& search, bool cheapest_first) {
  if (search.options.duplicates == Duplicates::kClosed) return "keeps no closed set";
  return LacksForSeveral(search, cheapest_first);
}

PathSearch::PathSearch(Search& search, bool cheapest_first)
    : search(search),
      expander(search),
      answers(search, cheapest_first),
      census(search),
      path(search.model.traits().words, search.budget),
      waiting(search.model.traits().words, search.budget) {}

void PathSearch::Admit(Link link, const Child& child, double child_priority) {
  link.id = expander.Joined(child, child_priority);
  waiting.Push(link, child.state, child_priority);
  if (!WinsEarly(link)) return;
  Take(waiting.size() - 1);
  StopsHere();
  waiting.Truncate(waiting.size() - 1);
  path.Truncate(link.depth);
}

void PathSearch::Take(size_t waiting_index) {
  search.budget.Tick();
  const WaitingNodes::Entry& entry = waiting[waiting_index];
  path.MoveTo(entry.link, waiting.state(waiting_index));
  priority = entry.priority;
  LeaveFrontier(search.progress, entry.link.depth);
}

bool PathSearch::StopsHere() {
  const Link& link = path.last();
  if (link.wins) {
    Trace(NodeEvent::kGoal);
    census.Visit(path.last_state());
    answers.Add(path.View());
    return true;
  }
  if (link.depth < search.budget.limits().depth) return false;
  answers.CutOff(link.cost + link.estimate);
  Trace(NodeEvent::kCutOff, {.why = kAtDepthLimit});
  return true;
}

const Expander& PathSearch::Expand() {
  census.Visit(path.last_state());
  return expander.Expand(path.last_state(), [this] {
    Node node = path.DescribeLast();
    node.priority = priority;
    return node;
  });
}

void PathSearch::Trace(NodeEvent event, const Remarks& remarks) {
  if (!search.Wants(event)) return;
  Node node = path.DescribeLast();
  node.priority = priority;
  EmitEvent(search, event, node, remarks);
}

}  // namespace puzzled::search
