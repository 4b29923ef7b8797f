#include "grading/reading/phrases.h"

#include <algorithm>

#include "search/search.h"

namespace puzzled::grading {

std::string_view TrimBlanks(std::string_view text) {
  text.remove_prefix(BlanksLength(text));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool TakeWord(std::string_view& text, std::string_view word) {
  if (Lowered(FirstWord(text)) != word) return false;
  text = TrimBlanks(text.substr(FirstWord(text).size()));
  return true;
}

std::string MaskQuotations(std::string_view text) {
  std::string masked(text);
  for (size_t open = text.find('"'); open != std::string_view::npos;) {
    size_t close = open + 1;
    while (close < text.size() && text[close] != '"') close += text[close] == '\\' ? 2 : 1;
    if (close >= text.size()) break;
    std::fill_n(&masked[open + 1], close - open - 1, '_');
    open = text.find('"', close + 1);
  }
  return masked;
}

std::string Squeeze(std::string_view value) {
  std::string squeezed;
  while (!value.empty()) {
    const Character next = CharacterAt(value, 0);
    const std::string_view word = FirstWord(value);
    const std::string_view piece = word.empty() ? value.substr(0, next.bytes) : word;
    const std::string lowered = Lowered(word);
    if (lowered == "true" || lowered == "false") {
      squeezed += lowered == "true" ? '1' : '0';
    } else if (next.code == '(' || next.code == ')') {
      squeezed += next.code == '(' ? '[' : ']';
    } else if (!IsBlank(next.code) && !IsQuote(next.code) && next.code != '\\') {
      squeezed += piece;
    }
    value.remove_prefix(piece.size());
  }
  return squeezed;
}

void RefusePlanLine(int line, const std::string& why) {
  throw search::BadRequest(
      (line > 0 ? "line " + std::to_string(line) + " of the plan: " : "the plan: ") + why);
}

}  // namespace puzzled::grading
