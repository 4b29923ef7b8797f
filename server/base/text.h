// Cutting and joining UTF-8 text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/utf8.h"

namespace puzzled {

std::string_view Trim(std::string_view text);  // Without any white space at its ends.
std::string Shorten(std::string_view text, size_t code_points);  // Ends in "..." if it was cut.
std::string Repeated(std::string_view text, size_t times);
std::vector<std::string_view> Split(std::string_view text, std::string_view separator);
// Splits at "\n", "\r\n" and "\r". A line end at the very end starts no further line.
std::vector<std::string> SplitLines(std::string_view text);
// Replaces every `old`, which must not be empty.
std::string Replaced(std::string_view text, std::string_view old, std::string_view replacement);

template <typename Texts = std::vector<std::string>>
std::string Joined(const Texts& parts, std::string_view separator) {
  std::string out;
  std::string_view before;
  for (const auto& part : parts) {
    out.append(before).append(part);
    before = separator;
  }
  return out;
}

// Where `part` first stands at or after `from`, or `npos`. Takes linear time on any input.
size_t FindPart(std::string_view text, std::string_view part, size_t from = 0);

// Removes the first line from `text`, and returns it without its "\n".
std::string_view TakeLine(std::string_view& text);

std::string WithCommas(std::string_view digits);             // "3,628,800"
std::string Counted(uint64_t count, std::string_view noun);  // "1 value", "1,500 values"

}  // namespace puzzled
