#include "cli/output/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>

namespace puzzled::cli {
namespace {

constexpr utf8proc_int32_t kStrayByte = -1;

// Takes the first character off `text`.
utf8proc_int32_t TakeCharacter(std::string_view& text) {
  utf8proc_int32_t character = kStrayByte;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(size > 0 ? size : 1);
  return size > 0 ? character : kStrayByte;
}

bool MovesText(utf8proc_int32_t character) {
  return (character >= 0x2028 && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

bool IsNumber(const std::string& text) {
  return text.find_first_not_of("0123456789.e", 1) == std::string::npos;
}

size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Printable(std::string_view text) {
  if (IsPlainAscii(text)) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const utf8proc_int32_t character = TakeCharacter(text);
    if (character == kStrayByte) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(before[0]));
    } else if (character == '\n' || character == '\t') {
      result += character == '\n' ? "\\n" : "\\t";
    } else if (utf8proc_category(character) == UTF8PROC_CATEGORY_CC || MovesText(character)) {
      result += fmt::format("\\u{:04x}", character);
    } else {
      result += before.substr(0, before.size() - text.size());
    }
  }
  return result;
}

std::string PrintableLines(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\n\t\r"), text.size());
    result += Printable(text.substr(0, end));
    text.remove_prefix(end);
    if (text.empty()) break;
    if (!text.starts_with("\r\n")) result += text[0] == '\r' ? '\n' : text[0];
    text.remove_prefix(1);
  }
  return result;
}

bool IsPlainAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(),
                     [](char byte) { return byte >= ' ' && byte <= '~'; });
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text) == kStrayByte) return false;
  }
  return true;
}

size_t Width(std::string_view text) {
  if (IsPlainAscii(text)) return text.size();
  constexpr utf8proc_int32_t kEmojiStyle = 0xFE0F;
  size_t total = 0;
  size_t cluster = 0;  // A letter with its accents, or joined emoji, takes the room of one.
  utf8proc_int32_t previous = ' ';
  utf8proc_int32_t state = 0;
  while (!text.empty()) {
    const utf8proc_int32_t character = std::max(TakeCharacter(text), utf8proc_int32_t{' '});
    const bool flag =
        utf8proc_get_property(character)->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
    if (utf8proc_grapheme_break_stateful(previous, character, &state)) {
      total += cluster;
      cluster = utf8proc_charwidth(character);
    } else if (character == kEmojiStyle || flag) {
      cluster = 2;
    }
    previous = character;
  }
  return total + cluster;
}

std::string PadRight(std::string_view text, size_t width) {
  return std::string(text) + std::string(width - std::min(width, Width(text)), ' ');
}

std::string PadLeft(std::string_view text, size_t width) {
  return std::string(width - std::min(width, Width(text)), ' ') + std::string(text);
}

Lines SplitLines(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return lines;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string Lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::string Replaced(std::string_view text, std::string_view old, std::string_view replacement) {
  std::string result;
  for (size_t at = 0; (at = text.find(old)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

std::string Join(const Lines& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

Lines Columns(const Rows& rows, std::string_view alignment, size_t gap) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  Lines lines;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const bool right = i < alignment.size() && alignment[i] == 'r';
      line += right ? PadLeft(row[i], widths[i]) : PadRight(row[i], widths[i]);
      line.append(gap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string CsvRow(const std::vector<std::string>& cells) {
  Lines fields;
  for (const std::string& cell : cells) {
    std::string field = Printable(cell);
    if (Trim(field).find_first_of("=+-@") == 0 && !(field[0] == '-' && IsNumber(field))) {
      field.insert(0, "'");
    }
    // Some spreadsheets split at semicolons, which would start a new cell in mid-text.
    if (field.find_first_of(",;\"") != std::string::npos) {
      field = '"' + Replaced(field, "\"", "\"\"") + '"';
    }
    fields.push_back(std::move(field));
  }
  return Join(fields, ",") + "\n";
}

std::string Number(double value) {
  constexpr double kExactIntegers = 9007199254740992.0;
  if (std::abs(value) <= kExactIntegers && value == static_cast<int64_t>(value)) {
    return std::to_string(static_cast<int64_t>(value));
  }
  return fmt::format("{:.10g}", value);
}

std::string Grouped(std::string_view digits) {
  std::string text = Printable(digits);
  if (text.find_first_not_of("0123456789") != std::string::npos) return text;
  std::string grouped;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i > 0 && (text.size() - i) % 3 == 0) grouped += ',';
    grouped += text[i];
  }
  return grouped;
}

std::string Grouped(uint64_t count) { return Grouped(std::to_string(count)); }

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(count), noun, count == 1 ? "" : "s");
}

std::string Seconds(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000) : fmt::format("{:.2f} s", seconds);
}

std::string Bytes(uint64_t bytes) {
  constexpr std::array kUnits = {"KiB", "MiB", "GiB"};
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:.1f} {}", amount, kUnits[unit]);
}

std::string DidYouMean(std::string_view word, const Lines& candidates) {
  std::string best;
  size_t least = std::max<size_t>(2, word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const size_t distance = EditDistance(word, candidate);
    if (distance >= least) continue;
    least = distance;
    best = candidate;
  }
  return best.empty() ? "" : "; did you mean " + best + "?";
}

}  // namespace puzzled::cli
