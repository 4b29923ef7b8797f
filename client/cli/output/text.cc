#include "cli/output/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/spelling.h"

namespace puzzled::cli {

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
  const std::optional<std::string> closest = Closest(word, candidates);
  return closest ? "; did you mean " + *closest + "?" : "";
}

}  // namespace puzzled::cli
