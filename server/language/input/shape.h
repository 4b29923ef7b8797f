// The kind of value that a parameter's default is, which guides the reading of its replacement.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "language/values/value.h"

namespace puzzled::language {

struct Shape {
  static Shape Of(std::span<const Value> samples);  // What they all have in common.

  Value::Type type = Value::Type::kAbsent;  // `kAbsent`: anything.
  // Of a list: one shape for all items if it is `uniform`, and else one for each place. Of a dict:
  // the keys' and the values'.
  std::vector<Shape> parts;
  bool uniform = true;
  size_t shortest = 0;  // The lengths of the lists; of integers and texts, in characters.
  size_t longest = 0;

  bool is_number() const { return type == Value::Type::kInt || type == Value::Type::kDecimal; }
  const Shape& Item(size_t place) const;
};

// Reads True, true, yes, on, T, 1 and their opposites.
std::optional<bool> ReadBoolean(std::string_view word);

// A whole decimal as an integer; any other value as it is.
Value WholeAsInteger(const Value& value);

// If a quoted text begins at `at` and is closed, returns its contents and moves `at` past it.
std::optional<std::string> TakeQuoted(std::string_view text, size_t& at);

// Reads `text` as a value of `shape`: a literal as a file or JSON would have it, in which texts
// need no quotes, and the outermost list no brackets. Throws `ValueError`.
Value ReadTyped(std::string_view text, const Shape& shape);

}  // namespace puzzled::language
