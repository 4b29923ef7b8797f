// The built-ins whose first argument is a text.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "language/values/operations.h"
#include "language/values/value.h"

namespace puzzled::language {

// Calls a method, or `int` or `float`, on the text `arguments[0]`.
Value CallOnText(Builtin builtin, std::span<const Value> arguments);

// The integer or decimal that all of `text` spells, as in -12, 1.5 or 2e3. None for anything else,
// and for a number too large to hold.
std::optional<Value> ReadNumber(std::string_view text);

}  // namespace puzzled::language
