// What the tokens of numbers and texts stand for. These throw `ValueError`.
#pragma once

#include <string>
#include <string_view>

#include "language/values/value.h"

namespace puzzled::language {

Value NumberLiteral(std::string_view token);

struct TextLiteral {
  explicit TextLiteral(std::string_view token);

  bool formatted = false;
  bool raw = false;
  std::string_view body;  // Between the quotes.
};

// Replaces Python's backslash escapes, and JSON's pairs of \u escapes.
std::string Unescape(std::string_view body);

}  // namespace puzzled::language
