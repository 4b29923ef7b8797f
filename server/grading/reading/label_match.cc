#include "grading/reading/label_match.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "base/display.h"
#include "base/spelling.h"
#include "grading/reading/characters.h"

namespace puzzled::grading {
namespace {

constexpr size_t kMostSuggestions = 4;

// A place in the typed text, which moves on as parts of a label are found there.
struct Scan {
  std::string_view text;
  size_t at = 0;
  int depth = 0;  // Open brackets, within which a label may span lines.
  bool case_ignored = false;

  char32_t Peek() const { return CharacterAt(text, at).code; }
  void Advance() { at += CharacterAt(text, at).bytes; }
  bool TakeIf(char32_t code) {
    if (Peek() != code) return false;
    Advance();
    return true;
  }

  // Passes over blanks and quotes; true if there was a blank.
  bool SkipGap() {
    bool blank = false;
    for (;; Advance()) {
      if (IsQuote(Peek())) continue;
      if (!IsBlank(Peek()) && !(depth > 0 && IsLineEnd(Peek()))) return blank;
      blank = true;
    }
  }
  bool Open() {
    SkipGap();
    if (!IsOpening(Peek())) return false;
    Advance();
    ++depth;
    SkipGap();
    return true;
  }
  bool Close() {
    SkipGap();
    if (TakeIf(',')) SkipGap();
    if (!IsClosing(Peek())) return false;
    Advance();
    --depth;
    return true;
  }
  bool Comma() {
    const bool after_bracket = at > 0 && IsClosing(text[at - 1]);
    const bool blank = SkipGap();
    const bool comma = TakeIf(',');
    SkipGap();
    return blank || comma || after_bracket;
  }
  bool Letter(char32_t wanted) {
    while (IsQuote(Peek())) Advance();
    if (TakeIf(wanted)) return true;
    if (wanted == '-' && TakeIf(U'−')) return true;
    if (FoldCase(Peek()) != FoldCase(wanted)) return false;
    case_ignored = true;
    Advance();
    return true;
  }

  bool Take(std::string_view pattern) {
    bool in_word = false;
    bool spaced = false;
    for (size_t i = 0; i < pattern.size(); i += CharacterAt(pattern, i).bytes) {
      const char32_t wanted = CharacterAt(pattern, i).code;
      if (IsQuote(wanted)) continue;
      if (IsBlank(wanted)) {
        spaced = in_word;
      } else if (wanted == ',' || IsOpening(wanted) || IsClosing(wanted)) {
        if (!(wanted == ',' ? Comma() : IsOpening(wanted) ? Open() : Close())) return false;
        in_word = spaced = false;
      } else {
        if (!in_word && IsDigit(wanted)) TakeIf('+');
        if ((spaced && !SkipGap()) || !Letter(wanted)) return false;
        in_word = true;
        spaced = false;
      }
    }
    return true;
  }

  // Whether a step may end here, and this is not the middle of a longer word or call.
  bool AtStepEnd() const {
    if (at == 0) return false;
    if (IsClosing(text[at - 1])) return true;
    Scan rest = *this;
    while (IsQuote(rest.Peek())) rest.Advance();
    const char32_t next = rest.Peek();
    const char32_t after = CharacterAt(text, rest.at + 1).code;
    if (SeparatorLength(text.substr(rest.at)) > 0) return true;
    if (next == '.') return !IsWordCharacter(after);
    if (next == '-') return !IsDigit(text[at - 1]) && IsWordCharacter(after) && !IsDigit(after);
    return next == 0 || next == '#' || next == '*' || IsBlank(next) || IsLineEnd(next) ||
           IsClosing(next);
  }
};

// How well the text fits one label; the greater the better.
struct Fit {
  size_t length = 0;
  bool exact = false;
  bool arguments_in_case = false;
  bool name_in_case = false;
  bool named = false;

  auto Rank() const { return std::tie(length, exact, arguments_in_case, name_in_case, named); }
};

std::string_view ArgumentsOf(const MoveReport& action) {
  const std::string_view label = action.label;
  if (label.size() < action.name.size() + 2) return {};
  return label.substr(action.name.size() + 1, label.size() - action.name.size() - 2);
}

// The items of a list that is the only argument; else nothing.
std::string_view SoleListItems(std::string_view arguments) {
  if (!arguments.starts_with('[')) return {};
  int depth = 0;
  for (size_t i = 0; i + 1 < arguments.size(); ++i) {
    depth += BracketStep(arguments[i]);
    if (depth == 0) return {};
  }
  return arguments.substr(1, arguments.size() - 2);
}

Fit FitOf(std::string_view text, const MoveReport& action,
          std::span<const std::string> action_names) {
  Fit best;
  const auto consider = [&](const Scan& scan, bool named, bool name_case_ignored) {
    const Fit fit{scan.at, text.substr(0, scan.at) == action.label, !scan.case_ignored,
                  !name_case_ignored, named};
    if (scan.AtStepEnd() && fit.Rank() > best.Rank()) best = fit;
  };
  if (text.starts_with(action.label)) consider({text, action.label.size()}, true, false);

  const std::string_view arguments = ArgumentsOf(action);
  const auto take_arguments = [&](const Scan& from, bool bracketed, bool named,
                                  bool name_case_ignored) {
    for (const std::string_view form : {arguments, SoleListItems(arguments)}) {
      Scan scan = from;
      if (form.empty() || !scan.Take(form) || (bracketed && !scan.Close())) continue;
      consider(scan, named, name_case_ignored);
    }
  };
  for (const bool enclosed : {false, true}) {
    Scan scan{text};
    if (enclosed && !scan.Open()) break;
    take_arguments(scan, enclosed, false, false);

    const size_t name_at = scan.at;
    if (!scan.Take(action.name)) continue;
    const bool case_ignored = std::exchange(scan.case_ignored, false);
    if (case_ignored &&
        std::ranges::count(action_names, text.substr(name_at, scan.at - name_at)) > 0) {
      continue;
    }
    if (Scan call = scan; !enclosed && call.Open()) {
      take_arguments(call, true, true, case_ignored);
      if (arguments.empty() && call.Close()) consider(call, true, case_ignored);
    }
    if (arguments.empty()) {
      if (!enclosed || scan.Close()) consider(scan, true, case_ignored);
    } else if (const bool colon = scan.TakeIf(':'); scan.SkipGap() || colon) {
      take_arguments(scan, enclosed, true, case_ignored);
    }
  }
  return best;
}

// In lower case, without blanks or quotes, and with round brackets only.
std::string SpellingKey(std::string_view text) {
  std::string key;
  for (const char letter : FoldCase(text)) {
    if (letter == ' ' || letter == '\t' || letter == '"' || letter == '\'') continue;
    key += IsOpening(letter) ? '(' : IsClosing(letter) ? ')' : letter;
  }
  return key;
}

}  // namespace

LabelMatch MatchLabel(std::string_view text, std::span<const MoveReport> offered,
                      std::span<const std::string> action_names, Budget& budget) {
  Fit best;
  std::vector<uint32_t> moves;
  std::optional<uint32_t> shorter_bare;
  for (uint32_t move = 0; move < offered.size(); ++move) {
    budget.Tick(4);
    const Fit fit = FitOf(text, offered[move], action_names);
    if (fit.length == 0) continue;
    if (fit.Rank() < best.Rank()) {
      if (!fit.named && fit.length < best.length) shorter_bare = move;
      continue;
    }
    if (fit.Rank() > best.Rank()) {
      if (!best.named && best.length > 0 && best.length < fit.length) shorter_bare = moves[0];
      best = fit;
      moves.clear();
    }
    moves.push_back(move);
  }
  // Nothing says whether `1, 2` is `jump(1, 2)`, or `walk(1)` and then another step.
  if (!best.named && shorter_bare && offered[*shorter_bare].name != offered[moves[0]].name) {
    moves.push_back(*shorter_bare);
  }
  return {std::move(moves), best.length, best.named, !best.arguments_in_case};
}

LabelMatch MatchPrintedLabel(std::string_view text, std::span<const MoveReport> offered,
                             Budget& budget) {
  LabelMatch match{.named = true};
  for (const bool escaped : {false, true}) {
    for (uint32_t move = 0; move < offered.size(); ++move) {
      budget.Tick();
      const std::string label = escaped ? Printable(offered[move].label) : offered[move].label;
      if (label.size() < match.length || !text.starts_with(label)) continue;
      if (text != label && text.substr(label.size(), 2) != "  ") continue;
      if (std::exchange(match.length, label.size()) < label.size()) match.moves.clear();
      match.moves.push_back(move);
    }
    if (!match.moves.empty()) break;
  }
  return match;
}

std::vector<std::string> SimilarLabels(std::string_view typed, std::span<const MoveReport> offered,
                                       Budget& budget) {
  const std::string word = SpellingKey(typed);
  std::string_view stem = word;
  while (stem.ends_with(')')) stem.remove_suffix(1);
  size_t fewest = word.size() / 3;
  std::vector<const MoveReport*> similar;
  for (const MoveReport& action : offered) {
    size_t typos = fewest + 1;
    for (const std::string_view form :
         {std::string_view(action.label), ArgumentsOf(action), SoleListItems(ArgumentsOf(action)),
          std::string_view(action.name)}) {
      std::string known = SpellingKey(form);
      budget.Tick(known.size());
      if (known.empty()) continue;
      if (const size_t list = known.find("((");
          list != std::string::npos && word.find("((") == std::string::npos) {
        known.erase(list, 1);
      }
      if (stem.size() > 2 && known.starts_with(stem)) typos = std::min<size_t>(typos, 1);
      if (known.size() > word.size() + fewest) continue;
      budget.Tick(known.size() * word.size() / 8);
      typos = std::min(typos, CountTypos(word, known));
    }
    if (typos > fewest) continue;
    if (typos < std::exchange(fewest, typos)) similar.clear();
    similar.push_back(&action);
  }
  if (similar.empty()) {
    const std::string name = FoldCase(FirstWord(typed));
    for (const MoveReport& action : offered) {
      if (FoldCase(action.name) == name) similar.push_back(&action);
    }
  }
  const auto is_illegal = [](const MoveReport* action) { return action->illegal.has_value(); };
  if (!std::ranges::all_of(similar, is_illegal)) std::erase_if(similar, is_illegal);
  std::vector<std::string> labels;
  for (size_t i = 0; i < std::min(similar.size(), kMostSuggestions); ++i) {
    labels.push_back(similar[i]->label);
  }
  return labels;
}

}  // namespace puzzled::grading
