// Code points, their classes and letter case in UTF-8 text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace puzzled {

inline constexpr char32_t kReplacementCharacter = 0xfffd;

bool IsValidUtf8(std::string_view bytes);
bool IsPlainAscii(std::string_view text);  // True if every byte is from ' ' to '~'.
// The same text, with `kReplacementCharacter` for each byte that is not UTF-8.
std::string RepairedUtf8(std::string_view bytes);
inline bool ContinuesCodePoint(char byte) { return (byte & 0xc0) == 0x80; }

// Reads the code point at `offset` and moves `offset` past it. A byte that is not UTF-8 reads as
// `kReplacementCharacter`.
char32_t NextCodePoint(std::string_view text, size_t& offset);
void AppendCodePoint(std::string& text, char32_t code_point);
size_t CountCodePoints(std::string_view text);

// The code point that two halves of UTF-16 stand for.
inline char32_t JoinSurrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

bool IsSpace(char32_t code_point);  // Any white space, line ends included.
// White space within a line: a tab, a space of any width (zero too) or a stray byte order mark.
bool IsBlank(char32_t code_point);
bool IsControl(char32_t code_point);        // Unicode's Cc, which includes tabs and line ends.
bool IsAlphabetic(char32_t code_point);     // A letter of any script.
bool IsLetterOrDigit(char32_t code_point);  // A letter, an accent or a digit of any script.
bool IsLetterNumber(char32_t code_point);   // A number written as a letter, such as Ⅷ or 〇.
bool IsNumeric(char32_t code_point);        // A digit, a letter number or a sign such as ² or ½.
inline bool IsDigit(char32_t code_point) { return code_point >= '0' && code_point <= '9'; }

std::string Lower(std::string_view text);
std::string Upper(std::string_view text);
// One form for all cases of a letter, for comparing: Σ, σ and ς all fold to σ.
char32_t FoldCase(char32_t code_point);
std::string FoldCase(std::string_view text);
std::string Composed(std::string_view text);  // Unicode's NFC: an accent joined to its letter.

}  // namespace puzzled
