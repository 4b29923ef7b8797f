#include "cli/output/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace puzzled::cli {
namespace {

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
  return Joined(fields, ",") + "\n";
}

std::string Number(double value) {
  constexpr double kExactIntegers = 9007199254740992.0;
  if (std::abs(value) <= kExactIntegers && value == static_cast<int64_t>(value)) {
    return std::to_string(static_cast<int64_t>(value));
  }
  return fmt::format("{:.10g}", value);
}

std::string Grouped(std::string_view digits) {
  const bool numeric = std::ranges::all_of(digits, IsDigit);
  return numeric ? WithCommas(digits) : Printable(digits);
}

std::string Grouped(uint64_t count) { return Grouped(std::to_string(count)); }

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
