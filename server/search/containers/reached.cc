#include "search/containers/reached.h"

namespace puzzled::search {

void Reached::Grow() {
  // While memory is plentiful, growing fourfold spares two thirds of the work of growing.
  constexpr uint64_t kCheapBytes = 64 << 20;
  const bool cheap = 4 * index_.bytes() <= std::min(kCheapBytes, budget_.bytes_left() / 8);
  index_.Grow(
      tree_.states(0, tree_.size()), tree_.words(),
      [this](NodeId node) { return tree_[node].indexed != 0; }, cheap ? 2 : 1);
}

void Reached::Link(NodeId node, NodeId earlier) {
  if (node >= links_.size()) links_.resize(node + 1);
  links_[node] = {earlier, node};
  const NodeId parent = tree_[node].parent;
  if (parent == kNoNode || duplicates_ != Duplicates::kPath) return;
  // Two jumps of one length join into a longer one (Myers's skew-binary lists).
  const NodeId first = links_[parent].jump;
  const NodeId second = links_[first].jump;
  const bool alike =
      tree_[parent].depth - tree_[first].depth == tree_[first].depth - tree_[second].depth;
  links_[node].jump = alike ? second : parent;
}

bool Reached::IsAsGood(const SearchTree::Record& a, const SearchTree::Record& b) const {
  if (depth_matters_ && b.depth < a.depth) return false;
  if (cheaper_paths_ == CheaperPaths::kIgnored) return true;
  if (cheaper_paths_ == CheaperPaths::kUntilExpanded && a.stage == Stage::kTaken) return true;
  return !Cheaper(b.cost, a.cost);
}

Reached::Verdict Reached::Compare(States state, SearchTree::Record record) const {
  if (duplicates_ == Duplicates::kPath)
    return {.repeats = FindOnPath(state, place_.id, record.parent)};
  Verdict verdict;
  for (NodeId old = place_.id; old != kNoNode; old = keeps_all_ ? links_[old].earlier : kNoNode) {
    budget_.Tick();
    if (tree_[old].stage == Stage::kDiscarded) continue;
    if (IsAsGood(tree_[old], record)) return {.repeats = old};
    if (verdict.replaces == kNoNode && IsAsGood(record, tree_[old])) verdict.replaces = old;
  }
  return verdict;
}

// A path may be very long, and a state may have very many nodes. Either list would tell, so both
// are walked in step, and the shorter decides.
NodeId Reached::FindOnPath(States state, NodeId latest, NodeId end) const {
  for (NodeId ancestor = end, same = latest; ancestor != kNoNode && same != kNoNode;
       ancestor = tree_[ancestor].parent, same = links_[same].earlier) {
    budget_.Tick();
    if (SameState(state, tree_.state(ancestor))) return ancestor;
    if (AncestorAt(end, tree_[same].depth) == same) return same;
  }
  return kNoNode;
}

NodeId Reached::AncestorAt(NodeId node, uint32_t depth) const {
  while (tree_[node].depth > depth) {
    const NodeId jump = links_[node].jump;
    node = tree_[jump].depth >= depth ? jump : tree_[node].parent;
  }
  return node;
}

}  // namespace puzzled::search
