#include "language/syntax/literals.h"

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "language/values/text_methods.h"

namespace puzzled::language {
namespace {

// Reads from `least` to `most` digits at `at`, and moves past them.
char32_t EscapedCode(std::string_view body, size_t& at, int base, size_t least, size_t most) {
  const std::string_view digits = body.substr(at, most);
  uint32_t code = 0;
  const size_t used =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr - digits.data();
  if (used < least) {
    throw ValueError(
        fmt::format("this escape needs {} hexadecimal digits; write \\\\ for a backslash", least));
  }
  at += used;
  return code;
}

}  // namespace

Value NumberLiteral(std::string_view token) {
  std::string digits(token);
  std::erase(digits, '_');
  const char marker =
      digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : '\0';
  const int base = marker == 'x' ? 16 : marker == 'o' ? 8 : marker == 'b' ? 2 : 10;
  int64_t integer = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] =
      std::from_chars(digits.data() + (base == 10 ? 0 : 2), end, integer, base);
  if (stop == end) {
    if (error != std::errc()) throw ValueError("this integer does not fit in 64 bits");
    if (base == 10 && digits[0] == '0' && integer != 0)
      throw ValueError("an integer cannot begin with 0");
    return Value::Int(integer);
  }
  if (std::optional<Value> decimal = ReadNumber(digits)) return *decimal;
  throw ValueError(
      fmt::format("`{}` is not a number that the language can hold", Shorten(token, 40)));
}

TextLiteral::TextLiteral(std::string_view token) {
  const std::string_view prefix = token.substr(0, token.find_first_of("\"'"));
  formatted = prefix.find_first_of("fF") != std::string_view::npos;
  raw = prefix.find_first_of("rR") != std::string_view::npos;
  token.remove_prefix(prefix.size());
  const size_t quotes = token.size() >= 6 && token[1] == token[0] ? 3 : 1;
  body = token.substr(quotes, token.size() - 2 * quotes);
}

std::string Unescape(std::string_view body) {
  constexpr std::string_view kEscapes = "ntrabfv\\'\"";
  constexpr std::string_view kMeanings = "\n\t\r\a\b\f\v\\'\"";
  std::string text;
  for (size_t at = 0; at < body.size();) {
    if (body[at] != '\\' || at + 1 == body.size()) {
      text += body[at++];
      continue;
    }
    const char escape = body[at + 1];
    at += 2;
    if (const size_t simple = kEscapes.find(escape); simple != std::string_view::npos) {
      text += kMeanings[simple];
    } else if (escape >= '0' && escape <= '7') {
      AppendCodePoint(text, EscapedCode(body, --at, 8, 1, 3));
    } else if (escape == 'x' || escape == 'u' || escape == 'U') {
      const size_t digits = escape == 'x' ? 2 : escape == 'u' ? 4 : 8;
      char32_t code = EscapedCode(body, at, 16, digits, digits);
      if (code >= 0xd800 && code < 0xdc00 && body.substr(at).starts_with("\\u")) {
        at += 2;
        code = JoinSurrogates(code, EscapedCode(body, at, 16, 4, 4));
      }
      AppendCodePoint(text, code);
    } else if (escape != '\n') {
      text += {'\\', escape};
    }
  }
  return text;
}

}  // namespace puzzled::language
