// The kinds of character that a typed plan is made of.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/utf8.h"

namespace puzzled::grading {

struct Character {
  char32_t code = 0;  // 0 past the end; U+FFFD for a byte that is not UTF-8.
  size_t bytes = 0;
};
Character CharacterAt(std::string_view text, size_t offset);

char32_t Lowered(char32_t code);
std::string Lowered(std::string_view text);

inline bool IsLineEnd(char32_t code) { return code == '\n' || code == '\r'; }
inline bool IsOpening(char32_t code) { return code == '(' || code == '[' || code == '{'; }
inline bool IsClosing(char32_t code) { return code == ')' || code == ']' || code == '}'; }
bool IsBlank(char32_t code);   // Within a line.
bool IsQuote(char32_t code);   // Straight or curly.
bool IsLetter(char32_t code);  // Or else a digit or `_`: what a name is made of.

// The length of the comma, semicolon or arrow that `text` begins with, or 0.
size_t SeparatorLength(std::string_view text);
size_t BlanksLength(std::string_view text);
size_t LineLength(std::string_view text);  // Without the line's end.
std::string_view FirstWord(std::string_view text);

// At most `bytes` of valid UTF-8 from the start of `text`, and "..." if there was more.
std::string Excerpt(std::string_view text, size_t bytes = 80);

}  // namespace puzzled::grading
