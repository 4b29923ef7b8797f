#include "grading/reading/conditions.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "grading/reading/phrases.h"
#include "model/limits.h"

namespace puzzled::grading {
namespace {

// Cuts `text` at each `separator` that `accept` allows, given the text after it.
template <typename Accept>
std::vector<std::string_view> CutWhere(std::string_view text, std::string_view separator,
                                       Accept accept) {
  std::vector<std::string_view> parts;
  const std::string masked = MaskQuotations(text);
  size_t begin = 0;
  for (size_t at = masked.find(separator); at != masked.npos; at = masked.find(separator, at + 1)) {
    if (at < begin || !accept(TrimBlanks(text.substr(at + separator.size())))) continue;
    parts.push_back(TrimBlanks(text.substr(begin, at - begin)));
    begin = at + separator.size();
  }
  parts.push_back(TrimBlanks(text.substr(begin)));
  return parts;
}

// An observation's whole text, then each side of its "or"s.
std::vector<std::string> NamedObservations(std::string_view condition) {
  std::vector<std::string> named = {Squeeze(condition)};
  for (const std::string_view part : CutWhere(condition, " or ", [](auto) { return true; })) {
    named.push_back(Squeeze(part));
  }
  return named;
}

// Item number `index` of a squeezed list.
std::optional<std::string_view> ItemOfList(std::string_view list, size_t index) {
  if (!list.starts_with('[')) return std::nullopt;
  int depth = 0;
  for (size_t i = 1, begin = 1; i < list.size(); ++i) {
    depth += BracketStep(list[i]);
    if (depth > 0 || (list[i] != ',' && depth == 0)) continue;
    if (index-- == 0) return list.substr(begin, i - begin);
    begin = i + 1;
  }
  return std::nullopt;
}

// A state's text, cut into one `name=value` for each variable.
std::vector<std::string_view> StateVariables(std::string_view state_text) {
  return CutWhere(state_text, ", ", [](std::string_view rest) {
    return rest.substr(FirstWord(rest).size()).starts_with('=');
  });
}

std::vector<std::string> StateValues(std::string_view state_text) {
  std::vector<std::string> values;
  for (const std::string_view part : StateVariables(state_text)) {
    values.push_back(Squeeze(part.substr(part.find('=') + 1)));
  }
  return values;
}

// A whole state with nothing but its cells, as it may be typed without names.
std::string BareCells(std::string cells) {
  std::erase_if(cells, [](char c) { return c == '[' || c == ']'; });
  return cells;
}

std::string JoinValues(const std::vector<std::string>& values) {
  std::string joined;
  for (const std::string& value : values) joined += (&value == &values[0] ? "" : ",") + value;
  return joined;
}

}  // namespace

ObservationConditions::ObservationConditions(const WrittenPolicy& policy) : policy_(&policy) {}

void ObservationConditions::Meet(std::string_view observation) {
  const std::string exact = Squeeze(observation);
  spellings_[Lowered(exact)].insert(exact);
}

uint32_t ObservationConditions::Choose(uint32_t place, std::string_view observation) {
  const WrittenPolicy::Statement& statement = policy_->statements[place];
  const auto [entry, is_new] = indexes_.try_emplace(place);
  auto& [exact, folded] = entry->second;
  for (size_t i = 0; is_new && i < statement.cases.size(); ++i) {
    for (const std::string& named : NamedObservations(statement.cases[i].condition)) {
      exact.emplace(named, i);
      folded.emplace(Lowered(named), i);
    }
  }
  const std::string key = Squeeze(observation);
  if (exact.contains(key)) return statement.cases[exact[key]].target;
  const std::string folded_key = Lowered(key);
  if (!folded.contains(folded_key) || spellings_[folded_key].size() > 1) return statement.next;
  return statement.cases[folded[folded_key]].target;
}

std::vector<std::string> ObservationConditions::Notes() const {
  std::vector<std::string> notes;
  const auto met = [this](const std::string& named) { return spellings_.contains(Lowered(named)); };
  for (const auto& [place, index] : indexes_) {
    for (const WrittenPolicy::Case& one : policy_->statements[place].cases) {
      if (one.line == 0 || std::ranges::any_of(NamedObservations(one.condition), met)) continue;
      if (notes.size() == kMaxDiagnostics) return notes;
      notes.push_back("Line " + std::to_string(one.line) + ": " + Quoted(one.condition) +
                      " was never observed.");
    }
  }
  return notes;
}

StateConditions::StateConditions(const WrittenPolicy& policy, std::string_view sample,
                                 Budget& budget)
    : policy_(&policy), budget_(&budget), sample_(sample), sample_values_(StateValues(sample)) {
  for (const std::string_view part : StateVariables(sample)) {
    names_.emplace_back(FirstWord(part));
  }
}

uint32_t StateConditions::Choose(uint32_t place, std::string_view state_text) {
  const WrittenPolicy::Statement& statement = policy_->statements[place];
  if (!indexes_.contains(place)) indexes_[place] = Build(place);
  const Index& index = indexes_[place];
  const std::vector<std::string> values = StateValues(state_text);

  size_t first = statement.cases.size();
  for (const std::string& key : {"=" + JoinValues(values), ":" + BareCells(JoinValues(values))}) {
    const auto found = index.whole_states.find(key);
    if (found != index.whole_states.end()) first = std::min(first, found->second);
  }
  const auto holds = [&](const Comparison& comparison) {
    budget_->Tick();
    std::string_view value = values[comparison.variable];
    for (const size_t i : comparison.indexes) value = ItemOfList(value, i).value_or("");
    return (value == comparison.value) != comparison.negated;
  };
  for (const Alternative& alternative : index.others) {
    if (alternative.which_case >= first) break;
    if (std::ranges::all_of(alternative.comparisons, holds)) first = alternative.which_case;
  }
  return first < statement.cases.size() ? statement.cases[first].target : statement.next;
}

StateConditions::Index StateConditions::Build(uint32_t place) const {
  Index index;
  const std::vector<WrittenPolicy::Case>& cases = policy_->statements[place].cases;
  for (size_t i = 0; i < cases.size(); ++i) {
    budget_->Tick(1 + cases[i].condition.size());
    for (const std::string_view text : Split(cases[i].condition, " or ")) {
      Add(text, i, cases[i].line, index);
    }
  }
  return index;
}

void StateConditions::Add(std::string_view text, size_t which_case, int line, Index& index) const {
  if (text.size() >= 2 && BracketStep(text.front()) > 0 && BracketStep(text.back()) < 0 &&
      BeginsComparison(TrimBlanks(text.substr(1)))) {
    text = TrimBlanks(text.substr(1, text.size() - 2));
  }
  if (!BeginsComparison(text)) {
    const std::string cells = BareCells(Squeeze(text));
    if (MaskQuotations(text).find_first_of("=<>") != text.npos ||
        std::ranges::count(cells, ',') != std::ranges::count(JoinValues(sample_values_), ',')) {
      RefusePlanLine(line,
                     Quoted(text) + " is not a condition on a state such as " + Quoted(sample_));
    }
    index.whole_states.emplace(":" + cells, which_case);
    return;
  }

  Alternative alternative{which_case, {}};
  std::vector<std::string> values(names_.size());
  std::unordered_set<size_t> given;
  for (const std::string_view part : Split(text, " and ")) {
    for (const std::string_view piece : Split(part, ",")) {
      const Comparison& comparison =
          alternative.comparisons.emplace_back(ReadComparison(piece, line));
      if (comparison.negated || !comparison.indexes.empty()) continue;
      given.insert(comparison.variable);
      values[comparison.variable] = comparison.value;
    }
  }
  if (given.size() == names_.size() && alternative.comparisons.size() == names_.size()) {
    index.whole_states.emplace("=" + JoinValues(values), which_case);
  } else {
    index.others.push_back(std::move(alternative));
  }
}

std::vector<std::string_view> StateConditions::Split(std::string_view text,
                                                     std::string_view separator) const {
  return CutWhere(text, separator, [&](std::string_view rest) {
    // After a comma, a variable's name alone may be an item of a list.
    const size_t after = rest.find_first_not_of(' ', FirstWord(rest).size());
    if (separator == "," && after != rest.npos && (rest[after] == ']' || rest[after] == ',')) {
      return false;
    }
    return BeginsComparison(rest);
  });
}

bool StateConditions::BeginsComparison(std::string_view text) const {
  TakeWord(text, "not");
  return std::ranges::find(names_, FirstWord(text)) != names_.end();
}

StateConditions::Comparison StateConditions::ReadComparison(std::string_view text, int line) const {
  const auto refuse = [line, text](const std::string& why) {
    RefusePlanLine(line, Quoted(text) + " " + why);
  };
  Comparison comparison{.negated = TakeWord(text, "not")};
  comparison.variable = std::ranges::find(names_, FirstWord(text)) - names_.begin();
  std::string_view like = sample_values_[comparison.variable];
  const std::string squeezed = Squeeze(text.substr(FirstWord(text).size()));
  std::string_view rest = squeezed;
  while (rest.starts_with('[')) {
    size_t index = 0;
    const char* end = std::from_chars(rest.data() + 1, rest.data() + rest.size(), index).ptr;
    const std::optional<std::string_view> item = ItemOfList(like, index);
    if (end == rest.data() + 1 || *end != ']' || !item) refuse("has an index that does not exist");
    like = *item;
    comparison.indexes.push_back(index);
    rest.remove_prefix(end + 1 - rest.data());
  }
  if (rest.empty()) {
    rest = "=0";
    comparison.negated = !comparison.negated;
  } else if (rest.starts_with("!=") || rest.starts_with("==")) {
    comparison.negated = comparison.negated != rest.starts_with('!');
    rest.remove_prefix(1);
  }
  if (!rest.starts_with('=') && !rest.starts_with(':')) refuse("must compare with = or !=");
  comparison.value = rest.substr(1);
  const std::string masked = MaskQuotations(text);
  if (masked.find('=', masked.find_first_not_of('=', masked.find_first_of("=:") + 1)) !=
      std::string::npos) {
    refuse("names a variable that is not in a state such as " + Quoted(sample_));
  }
  const bool is_list = comparison.value.starts_with('[');
  if (is_list != like.starts_with('[') && masked.find('"') == std::string::npos) {
    refuse(like.starts_with('[') ? "needs a list, or an index" : "gives a list for a single value");
  }
  return comparison;
}

}  // namespace puzzled::grading
