// The conditions in a written policy: on the last observation, or on the state.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/display.h"
#include "grading/reading/characters.h"
#include "grading/reading/written_policy.h"
#include "model/limits.h"

namespace puzzled::grading {
namespace {

// One spelling for the ways to write a value: no blanks or quotes, square brackets, 1 and 0 for
// True and False.
std::string Squeeze(std::string_view value) {
  std::string squeezed;
  while (!value.empty()) {
    const Character next = CharacterAt(value, 0);
    const std::string_view word = FirstWord(value);
    const std::string_view piece = word.empty() ? value.substr(0, next.bytes) : word;
    if (const std::string folded = FoldCase(word); folded == "true" || folded == "false") {
      squeezed += folded == "true" ? '1' : '0';
    } else if (next.code == '(' || next.code == ')') {
      squeezed += next.code == '(' ? '[' : ']';
    } else if (!IsBlank(next.code) && !IsQuote(next.code) && next.code != '\\') {
      squeezed += piece;
    }
    value.remove_prefix(piece.size());
  }
  return squeezed;
}

// The text between a pair of quotes, with the escapes of Python and JSON undone; or else `text`.
std::string Unquoted(std::string_view text) {
  if (text.size() < 2 || !IsQuote(text[0]) || text.back() != text[0]) return std::string(text);
  std::string plain;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\') {
      plain += text[i];
    } else if (const char kind = text[++i]; kind == 'x' || kind == 'u') {
      const std::string_view digits = text.substr(i + 1, kind == 'x' ? 2 : 4);
      uint32_t code = 0;
      i += std::from_chars(digits.begin(), digits.end(), code, 16).ptr - digits.begin();
      AppendCodePoint(plain, code);
    } else {
      const size_t control = std::string_view("bfnrt").find(kind);
      plain += control == std::string_view::npos ? kind : "\b\f\n\r\t"[control];
    }
  }
  return plain;
}

// Cuts `text` at each `separator` outside quotes that `accept` allows, given the text after it and
// the depth of brackets.
template <typename Accept>
std::vector<std::string_view> CutWhere(std::string_view text, std::string_view separator,
                                       Accept accept) {
  std::vector<std::string_view> parts;
  const std::string masked = MaskQuotations(text);
  size_t begin = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); depth += BracketStep(masked[at++])) {
    if (at < begin || masked.compare(at, separator.size(), separator) != 0) continue;
    if (!accept(TrimBlanks(text.substr(at + separator.size())), depth)) continue;
    parts.push_back(TrimBlanks(text.substr(begin, at - begin)));
    begin = at + separator.size();
  }
  parts.push_back(TrimBlanks(text.substr(begin)));
  return parts;
}

std::vector<std::string_view> Cut(std::string_view text, std::string_view separator) {
  return CutWhere(text, separator, [](std::string_view, int) { return true; });
}

std::string_view Unbracketed(std::string_view item) {
  item.remove_prefix(std::min(item.find_first_not_of("[( "), item.size()));
  return item.substr(0, item.find_last_not_of("]) ") + 1);
}

class ObservationConditions final : public Conditions {
 public:
  void Expect(std::string_view observation) override {
    const auto keys = Keys(observation);
    for (const std::string& key : keys) observations_[key].insert(keys[0]);
  }

  // Blanks, quotes and letter case count only once two observations differ in nothing else.
  uint32_t Choose(const WrittenPolicy::Statement& statement, States /*state*/,
                  std::string_view observation) override {
    const auto [entry, is_new] = targets_.try_emplace(&statement);
    auto& targets = entry->second;
    for (size_t i = 0; is_new && i < statement.cases.size(); ++i) {
      const auto& [condition, target, line] = statement.cases[i];
      for (const std::string_view name : Names(condition)) {
        for (const std::string& key : Keys(name)) targets.emplace(key, target);
      }
      // The solver prints an observation of the empty text as `nothing`.
      if (condition == "nothing" && observations_.contains("=")) targets.emplace("=", target);
    }
    for (const std::string& key : Keys(observation)) {
      const auto alike = observations_.find(key);
      if (alike != observations_.end() && alike->second.size() > 1) break;
      if (targets.contains(key)) return targets[key];
    }
    return statement.next;
  }

  void NoteUnobserved(std::vector<std::string>& notes) const override {
    const auto expected = [&](const auto& name) {
      return observations_.contains(Keys(name).back());
    };
    const size_t most = notes.size() + kMaxDiagnostics;
    for (const auto& [statement, targets] : targets_) {
      for (const auto& [condition, target, line] : statement->cases) {
        if (line == 0 || std::ranges::any_of(Names(condition), expected)) continue;
        if (notes.size() == most) return;
        notes.push_back(fmt::format("Line {}: {} was never observed.", line, Quoted(condition)));
      }
    }
  }

 private:
  // Ever looser spellings of an observation. The first character keeps the three kinds apart.
  static std::array<std::string, 3> Keys(std::string_view text) {
    const std::string exact = Printable(text);
    return {'=' + exact, '~' + Squeeze(exact), '*' + FoldCase(Squeeze(exact))};
  }

  // The whole condition, unquoted too; and each side of an "or", unless the whole is an
  // observation.
  std::vector<std::string> Names(const std::string& condition) const {
    if (observations_.contains(Keys(condition)[0])) return {condition};
    std::vector<std::string> names = {condition};
    for (const std::string_view part : Cut(condition, " or ")) names.push_back(Unquoted(part));
    return names;
  }

  std::map<const WrittenPolicy::Statement*, std::unordered_map<std::string, uint32_t>> targets_;
  std::unordered_map<std::string, std::unordered_set<std::string>> observations_;  // By key.
};

// Compares states as flat lists of cells, each cell in one spelling.
class StateConditions final : public Conditions {
 public:
  StateConditions(Model& world, Budget& budget) : world_(world), budget_(budget), charge_(budget) {}

  uint32_t Choose(const WrittenPolicy::Statement& statement, States state,
                  std::string_view /*observation*/) override {
    if (sample_.empty()) LearnVariables();
    if (!indexes_.contains(&statement)) indexes_[&statement] = IndexOf(statement);
    const Index& index = indexes_[&statement];
    Cells cells;
    const std::string text = world_.StateText(state);
    for (size_t i = 0; const std::string_view part : Assignments(text)) {
      AddCells(part.substr(part.find('=') + 1), variables_.at(i++), cells);
    }
    cells.resize(cell_count_);  // The text of a huge state is cut short.
    const auto whole = index.whole_states.find(Joined(cells, ","));
    size_t first = whole == index.whole_states.end() ? statement.cases.size() : whole->second;
    const auto holds = [&](const Comparison& test) {
      budget_.Tick();
      const auto tested = std::span(cells).subspan(test.first_cell, test.cell_count);
      return std::ranges::equal(tested, test.value) != test.negated;
    };
    for (const auto& [which_case, comparisons] : index.others) {
      if (which_case >= first) break;
      if (std::ranges::all_of(comparisons, holds)) first = which_case;
    }
    return first < statement.cases.size() ? statement.cases[first].target : statement.next;
  }

 private:
  using Cells = std::vector<std::string>;
  struct Variable {
    std::string name;
    size_t first_cell = 0;
    std::vector<size_t> sizes;  // The cells in the whole, in an item, and so on down to 1.
    // For texts, each one's spelling, by itself and by its `LooseKey`.
    std::unordered_map<std::string, std::string> exact;
    std::unordered_map<std::string, std::string> loose;
    bool free_form = false;  // It is one cell, spelled as the model spells it.
  };
  struct Comparison {
    size_t first_cell = 0;
    size_t cell_count = 0;
    Cells value;
    bool negated = false;
  };
  struct Index {
    std::unordered_map<std::string, size_t> whole_states;  // To the first case that names each.
    std::vector<std::pair<size_t, std::vector<Comparison>>> others;  // A case, and all it needs.
  };

  // A state's text, cut into one `name=value` for each variable.
  static std::vector<std::string_view> Assignments(std::string_view state_text) {
    return CutWhere(state_text, ", ", [](std::string_view rest, int /*depth*/) {
      return rest.substr(FirstWord(rest).size()).starts_with('=');
    });
  }

  static std::string LooseKey(std::string_view text) {
    std::string key = Squeeze(text);
    std::erase_if(key, [](char c) { return c == '[' || c == ']'; });
    return key;
  }

  void LearnVariables() {
    constexpr size_t kHeapPerText = 256;
    sample_ = world_.StateText(world_.Starts().first(world_.traits().words));
    for (const std::string_view part : Assignments(sample_)) {
      Variable variable{std::string(FirstWord(part)), cell_count_};
      const std::string value = MaskQuotations(part.substr(part.find('=') + 1));
      variable.free_form = world_.IsFreeForm(variables_.size());
      for (size_t depth = variable.free_form ? 0 : value.find_first_not_of('['); depth > 0;
           --depth) {
        const std::string first_list = value.substr(0, value.find(std::string(depth, ']')));
        variable.sizes.push_back(1 + std::ranges::count(first_list, ','));
      }
      variable.sizes.push_back(1);
      cell_count_ += variable.sizes[0];
      for (size_t place = 0; const std::string& text : world_.TextsOf(variables_.size())) {
        budget_.Tick(1 + text.size());
        charge_.Add(kHeapPerText + 4 * text.size());
        // No loose key holds a quote, so a text outside the domain equals none within it.
        const std::string spelling = fmt::format("'{}", place++);
        variable.exact.emplace(Printable(text), spelling);
        variable.exact[text] = spelling;
        const auto [entry, is_new] = variable.loose.emplace(LooseKey(text), spelling);
        if (!is_new) entry->second = "'ambiguous";
      }
      variables_.push_back(std::move(variable));
    }
  }

  static void AddCells(std::string_view value, const Variable& variable, Cells& cells) {
    if (variable.free_form) return cells.push_back(std::string(TrimBlanks(value)));
    if (variable.sizes.size() == 1) return cells.push_back(Spelling(TrimBlanks(value), variable));
    for (const std::string_view item : Cut(value, ",")) {
      cells.push_back(Spelling(Unbracketed(item), variable));
    }
  }

  static std::string Spelling(std::string_view cell, const Variable& variable) {
    const std::string text = Unquoted(cell);
    if (variable.exact.contains(text)) return variable.exact.at(text);
    const std::string key = LooseKey(text);
    return variable.loose.contains(key) ? variable.loose.at(key) : key;
  }

  // The variable that the comparison at the start of `text` is about, or null if there is none.
  const Variable* VariableOf(std::string_view text) const {
    TakeWord(text, "not");
    const auto found = std::ranges::find(variables_, FirstWord(text), &Variable::name);
    return found == variables_.end() ? nullptr : &*found;
  }

  // Within brackets, a variable's name after a comma is an item of a list.
  std::vector<std::string_view> CutComparisons(std::string_view text, std::string_view at) const {
    return CutWhere(text, at, [&](std::string_view rest, int depth) {
      return (at != "," || depth <= 0) && VariableOf(rest) != nullptr;
    });
  }

  Index IndexOf(const WrittenPolicy::Statement& statement) const {
    Index index;
    for (size_t i = 0; i < statement.cases.size(); ++i) {
      const auto& [condition, target, line] = statement.cases[i];
      budget_.Tick(1 + condition.size());
      for (std::string_view text : CutComparisons(condition, " or ")) {
        if (text.size() >= 2 && BracketStep(text.front()) > 0 && BracketStep(text.back()) < 0 &&
            VariableOf(TrimBlanks(text.substr(1))) != nullptr) {
          text = TrimBlanks(text.substr(1, text.size() - 2));
        }
        Add(i, VariableOf(text) != nullptr ? ReadComparisons(text, line) : ReadValues(text, line),
            index);
      }
    }
    return index;
  }

  // Comparisons that fix every cell once name a whole state, which is found by hashing.
  void Add(size_t which_case, std::vector<Comparison> comparisons, Index& index) const {
    std::ranges::sort(comparisons, {}, &Comparison::first_cell);
    Cells cells;
    const auto extends = [&cells](const Comparison& test) {
      cells.insert(cells.end(), test.value.begin(), test.value.end());
      return !test.negated && test.value.size() == test.cell_count &&
             cells.size() == test.first_cell + test.cell_count;
    };
    if (std::ranges::all_of(comparisons, extends) && cells.size() == cell_count_) {
      index.whole_states.emplace(Joined(cells, ","), which_case);
    } else {
      index.others.emplace_back(which_case, std::move(comparisons));
    }
  }

  // Reads a whole state without names, such as `(0, False, True)`.
  std::vector<Comparison> ReadValues(std::string_view text, int line) const {
    const std::vector<std::string_view> items = Cut(text, ",");
    if (MaskQuotations(text).find_first_of("=<>") != text.npos || items.size() != cell_count_ ||
        std::ranges::any_of(variables_, &Variable::free_form)) {
      RefusePlanLine(line,
                     Quoted(text) + " is not a condition on a state such as " + Quoted(sample_));
    }
    Cells cells;
    for (const Variable& variable : variables_) {
      for (size_t i = 0; i < variable.sizes[0]; ++i) {
        cells.push_back(Spelling(Unbracketed(items[cells.size()]), variable));
      }
    }
    return {{0, cell_count_, std::move(cells)}};
  }

  std::vector<Comparison> ReadComparisons(std::string_view text, int line) const {
    std::vector<Comparison> comparisons;
    for (const std::string_view part : CutComparisons(text, " and ")) {
      for (const std::string_view one : CutComparisons(part, ",")) {
        comparisons.push_back(ReadComparison(one, line));
      }
    }
    return comparisons;
  }

  Comparison ReadComparison(std::string_view text, int line) const {
    const auto refuse = [line, text](const std::string& why) {
      RefusePlanLine(line, Quoted(text) + " " + why);
    };
    assert(VariableOf(text) != nullptr);
    const Variable& variable = *VariableOf(text);
    Comparison test{.first_cell = variable.first_cell, .negated = TakeWord(text, "not")};
    const std::string masked = MaskQuotations(text);
    const size_t sign = std::min(masked.find_first_of("=:"), text.size());
    const size_t value = std::min(sign + (text.substr(sign, 2) == "==" ? 2 : 1), text.size());

    const std::string head = Squeeze(text.substr(0, value).substr(variable.name.size()));
    std::string_view rest = head;
    std::span<const size_t> sizes = variable.sizes;
    for (; rest.starts_with('['); sizes = sizes.subspan(1)) {
      size_t index = SIZE_MAX;
      const char* end = std::from_chars(rest.data() + 1, rest.data() + rest.size(), index).ptr;
      if (*end != ']' || sizes.size() == 1 || index >= sizes[0] / sizes[1]) {
        refuse("has an index that does not exist");
      }
      test.first_cell += index * sizes[1];
      rest.remove_prefix(end + 1 - rest.data());
    }
    test.cell_count = sizes[0];
    if (rest.empty() || rest == "!=") {
      test.negated = !test.negated;
    } else if (rest != "=" && rest != "==" && rest != ":") {
      refuse("must compare with = or !=");
    }
    if (masked.find('=', value) != std::string::npos) {
      refuse("names a variable that is not in a state such as " + Quoted(sample_));
    }
    if (variable.free_form) {
      if (rest.empty()) refuse("must compare with = or !=");
      try {
        test.value = {world_.Respelled(&variable - variables_.data(), text.substr(value))};
      } catch (const std::runtime_error& error) {
        refuse(std::string("cannot be read: ") + error.what());
      }
      return test;
    }
    AddCells(rest.empty() ? "0" : text.substr(value), variable, test.value);
    const bool wants_list = sizes.size() > 1;
    const bool is_text = masked.find('"') != std::string::npos ||
                         (!wants_list && test.value.size() == 1 && test.value[0].starts_with('\''));
    if (Squeeze(text.substr(value)).starts_with('[') != wants_list && !is_text) {
      refuse(wants_list ? "needs a list, or an index" : "gives a list for a single value");
    }
    return test;
  }

  Model& world_;
  Budget& budget_;
  ScopedCharge charge_;
  std::string sample_;  // The text of a start.
  std::vector<Variable> variables_;
  size_t cell_count_ = 0;
  std::unordered_map<const WrittenPolicy::Statement*, Index> indexes_;
};

}  // namespace

std::unique_ptr<Conditions> ConditionsFor(Model& world, Budget& budget) {
  if (world.traits().kind == Kind::kBlind) return std::make_unique<ObservationConditions>();
  return std::make_unique<StateConditions>(world, budget);
}

}  // namespace puzzled::grading
