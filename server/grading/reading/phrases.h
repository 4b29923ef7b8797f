// Small tools for reading the lines of a written policy.
#pragma once

#include <string>
#include <string_view>

#include "grading/reading/characters.h"

namespace puzzled::grading {

std::string_view TrimBlanks(std::string_view text);

inline std::string Quoted(std::string_view text) { return "`" + Excerpt(text) + "`"; }

// If `text` begins with `word`, in any case, removes it and the blanks after it.
bool TakeWord(std::string_view& text, std::string_view word);

// A copy of the same length in which what stands in double quotes cannot be taken for punctuation.
std::string MaskQuotations(std::string_view text);

// 1 for a bracket that opens, -1 for one that closes, else 0.
inline int BracketStep(char c) { return IsOpening(c) ? 1 : -int{IsClosing(c)}; }

// One spelling for the ways to write a value: no blanks or quotes, square brackets, 1 and 0 for
// True and False.
std::string Squeeze(std::string_view value);

// Throws `BadRequest`.
[[noreturn]] void RefusePlanLine(int line, const std::string& why);

}  // namespace puzzled::grading
