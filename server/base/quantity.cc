#include "base/quantity.h"

#include <cmath>
#include <cstdlib>
#include <map>

#include "base/text.h"

namespace puzzled {
namespace {

using Units = std::map<std::string, double>;

std::optional<double> ReadQuantity(const std::string& text, const Units& units) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const auto unit = units.find(Lower(Trim(end)));
  if (end == text.c_str() || unit == units.end() || !std::isfinite(number) || number < 0) return {};
  return number * unit->second;
}

}  // namespace

std::optional<double> ReadPlainNumber(const std::string& text) {
  return ReadQuantity(text, {{"", 1}});
}

std::optional<double> ReadSeconds(const std::string& text) {
  return ReadQuantity(text, {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}});
}

std::optional<double> ReadByteCount(const std::string& text) {
  Units units = {{"", 1}, {"b", 1}};
  int power = 0;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    units[prefix] = units[prefix + "i"] = units[prefix + "ib"] = std::pow(1024, ++power);
    units[prefix + "b"] = std::pow(1000, power);
  }
  return ReadQuantity(text, units);
}

}  // namespace puzzled
