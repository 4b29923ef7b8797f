#include "compiler/tables/conditions.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace puzzled::compiler {
namespace {

// The deepest nesting of a tabulated term: "and" within "or" within "and".
constexpr int kDeepestTerm = 3;
// Each negated conjunction that is decided by its parts takes another round of tables. For up to
// this many in a row, that is fewer tables than each would need for itself.
constexpr size_t kFewNegations = 2;
// Conditions may each repeat all those before them, which would take quadratic time.
constexpr size_t kMostNodesRead = 200'000;

// Terms that share a table, with the rows that each belongs to.
struct TermGroup {
  Support support;
  std::vector<NodeId> terms;
  std::vector<Word> rows;
};

// The widest terms go first, and each joins the group that it widens least.
std::vector<TermGroup> GroupTerms(Supports& supports, const std::map<NodeId, Word>& rows_of_term) {
  std::vector<std::pair<Support, NodeId>> terms;
  terms.reserve(rows_of_term.size());
  for (const auto& [term, rows] : rows_of_term) terms.emplace_back(*supports.Of(term), term);
  std::ranges::sort(terms);
  std::ranges::stable_sort(terms, std::greater{}, [](auto& term) { return term.first.size(); });

  std::vector<TermGroup> groups;
  for (const auto& [support, term] : terms) {
    TermGroup* best = nullptr;
    size_t least_growth = kMostKeyBits + 1;
    for (TermGroup& group : groups) {
      const size_t bits = Together(group.support, support).size();
      if (bits > kMostKeyBits || bits - group.support.size() > least_growth) continue;
      least_growth = bits - group.support.size();
      best = &group;
    }
    TermGroup& group = best != nullptr ? *best : groups.emplace_back();
    group.support = Together(group.support, support);
    group.terms.push_back(term);
    group.rows.push_back(rows_of_term.at(term));
  }
  return groups;
}

// For each key, those of `rows` that no term of the group rules out.
std::vector<int64_t> EntriesOf(Supports& supports, const TermGroup& group, Word rows) {
  const Cone cone = supports.ByKey(group.support, group.terms);
  std::vector entries(size_t{1} << group.support.size(), static_cast<int64_t>(rows));
  for (size_t i = 0; i < group.terms.size(); ++i) {
    const std::span<const int64_t> holds = cone[group.terms[i]];
    const auto others = static_cast<int64_t>(~group.rows[i]);
    for (size_t key = 0; key < entries.size(); ++key) entries[key] &= holds[key] != 0 ? -1 : others;
  }
  return entries;
}

}  // namespace

Terms Conditions::TermsOf(NodeId condition) {
  std::set<NodeId> terms;
  std::set<NodeId> seen{Graph::kTrue};
  for (std::vector pending{condition}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (++nodes_read_ > kMostNodesRead) throw TooLarge("its conditions are too long for tables");
    if (!seen.insert(id).second) continue;
    const bool negated = graph_[id].op == Op::kXor && graph_[id].operands[1] == Graph::kTrue;
    const Node& node = graph_[negated ? graph_[id].operands[0] : id];
    const bool joins =
        node.op == (negated ? Op::kOr : Op::kAnd) && node.source == kNoNode &&
        kBooleanRange.Covers(graph_.range(node.operands[0]).With(graph_.range(node.operands[1])));
    if (!joins) {
      terms.insert(id);
      continue;
    }
    for (const NodeId part : node.operands) pending.push_back(negated ? graph_.Not(part) : part);
  }
  return {terms.begin(), terms.end()};
}

std::optional<Terms> Conditions::NegatedTerms(NodeId term) {
  Terms terms = TermsOf(graph_.Not(term));
  return terms.size() > 1 ? std::optional(std::move(terms)) : std::nullopt;
}

bool Conditions::CanTabulate(NodeId term, int depth) {
  if (supports_.Of(term)) return true;
  const std::optional<Terms> parts = depth < kDeepestTerm ? NegatedTerms(term) : std::nullopt;
  return parts &&
         std::ranges::all_of(*parts, [&](NodeId part) { return CanTabulate(part, depth + 1); });
}

Conditions::Split Conditions::SplitUp(NodeId condition) {
  Split split;
  for (const NodeId term : TermsOf(condition)) {
    if (CanTabulate(term, 0)) {
      split.tabulated.push_back(term);
    } else {
      split.rest = graph_.And(split.rest, term);
    }
  }
  return split;
}

NodeId Conditions::DecideAt(std::span<const Terms> rows, int depth) {
  const auto negates = [&](NodeId term) { return NegatedTerms(term).has_value(); };
  const bool few_negations =
      depth == 0 && std::ranges::all_of(rows, [&](const Terms& terms) {
        return std::cmp_less_equal(std::ranges::count_if(terms, negates), kFewNegations);
      });
  std::map<NodeId, Word> rows_of_term;
  std::vector<std::vector<Terms>> rounds;  // Each takes one negation from every row.
  Word possible = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::binary_search(rows[row], Graph::kFalse)) continue;
    possible |= Word{1} << row;
    size_t round = 0;
    for (const NodeId term : rows[row]) {
      std::optional<Terms> conjunction =
          few_negations || !supports_.Of(term) ? NegatedTerms(term) : std::nullopt;
      if (!conjunction) {
        rows_of_term[term] |= Word{1} << row;
        continue;
      }
      if (round == rounds.size()) rounds.emplace_back(rows.size(), Terms{Graph::kFalse});
      rounds[round++][row] = std::move(*conjunction);
    }
  }

  NodeId decided = rows_of_term.empty() ? graph_.Bits(possible) : graph_.Integer(-1);
  for (const TermGroup& group : GroupTerms(supports_, rows_of_term)) {
    std::vector<int64_t> entries = EntriesOf(supports_, group, possible);
    possible = 0;
    for (const int64_t entry : entries) possible |= static_cast<Word>(entry);
    if (possible == 0) return Graph::kFalse;
    decided = graph_.And(
        decided, graph_.Lookup(graph_.AddTable(std::move(entries)), supports_.Key(group.support)));
  }
  for (const std::vector<Terms>& round : rounds)
    decided = graph_.And(decided,
                         graph_.Make(Op::kXor, {DecideAt(round, depth + 1), graph_.Integer(-1)}));
  return decided;
}

}  // namespace puzzled::compiler
