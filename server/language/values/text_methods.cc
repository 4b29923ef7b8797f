#include "language/values/text_methods.h"

#include <charconv>

namespace puzzled::language {
namespace {

template <typename Number>
std::optional<Number> ReadWhole(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

}  // namespace

std::optional<Value> ReadNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string_view::npos)
    return std::nullopt;
  if (text.find_first_of(".eE") == std::string_view::npos) {
    const std::optional<int64_t> integer = ReadWhole<int64_t>(text);
    return integer ? std::optional(Value::Int(*integer)) : std::nullopt;
  }
  const std::optional<double> decimal = ReadWhole<double>(text);
  return decimal ? std::optional(Value::Decimal(*decimal)) : std::nullopt;
}

}  // namespace puzzled::language
