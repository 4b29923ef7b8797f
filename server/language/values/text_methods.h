// Numbers written as text.
#pragma once

#include <optional>
#include <string_view>

#include "language/values/value.h"

namespace puzzled::language {

// The integer or decimal that all of `text` spells, as in -12, 1.5 or 2e3. None for anything else,
// and for a number too large to hold.
std::optional<Value> ReadNumber(std::string_view text);

}  // namespace puzzled::language
