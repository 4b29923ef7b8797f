#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cstring>

namespace puzzled {

std::string_view Trim(std::string_view text) {
  for (size_t next = 0; !text.empty() && IsSpace(NextCodePoint(text, next)); next = 0) {
    text.remove_prefix(next);
  }
  while (!text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && ContinuesCodePoint(text[last])) --last;
    if (size_t at = last; !IsSpace(NextCodePoint(text, at))) break;
    text = text.substr(0, last);
  }
  return text;
}

std::string Shorten(std::string_view text, size_t code_points) {
  size_t end = 0;
  for (size_t i = 0; i < code_points && end < text.size(); ++i) NextCodePoint(text, end);
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

std::string Repeated(std::string_view text, size_t times) {
  std::string out;
  out.reserve(text.size() * times);
  while (out.size() < text.size() * times) out += text;
  return out;
}

std::vector<std::string_view> Split(std::string_view text, std::string_view separator) {
  assert(!separator.empty());
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = FindPart(text, separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string> SplitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return lines;
}

std::string Replaced(std::string_view text, std::string_view old, std::string_view replacement) {
  return Joined(Split(text, old), replacement);
}

size_t FindPart(std::string_view text, std::string_view part, size_t from) {
  if (from > text.size()) return std::string_view::npos;
  if (part.size() <= 1) return text.find(part, from);
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string WithCommas(std::string_view digits) {
  std::string grouped;
  for (size_t i = 0; i < digits.size(); ++i) {
    if (i > 0 && (digits.size() - i) % 3 == 0) grouped += ',';
    grouped += digits[i];
  }
  return grouped;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", WithCommas(std::to_string(count)), noun, count == 1 ? "" : "s");
}

}  // namespace puzzled
