// Cutting and joining UTF-8 text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/utf8.h"

namespace puzzled {

std::string_view Trim(std::string_view text);
std::string Shorten(std::string_view text, size_t code_points);  // Ends in "..." if it was cut.
std::string Repeated(std::string_view text, size_t times);
std::vector<std::string_view> Split(std::string_view text, std::string_view separator);
std::string Joined(std::span<const std::string> parts, std::string_view separator);

// Where `part` first stands at or after `from`, or `npos`. Takes linear time on any input.
size_t FindPart(std::string_view text, std::string_view part, size_t from = 0);

// Takes from the front of `text` its first line, and gives that without its "\n".
std::string_view TakeLine(std::string_view& text);

// "1 value", "3 values"
std::string Counted(size_t count, std::string_view noun);

}  // namespace puzzled
