// Throwing a `ValueError` without weighing down the code that tests for it.
#pragma once

#include <fmt/core.h>

#include "language/values/value.h"
#include "model/limits.h"

namespace puzzled::language {

[[noreturn]] void ThrowFormatted(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void ThrowError(fmt::format_string<Parts...> pattern,
                                                       Parts&&... parts) {
  ThrowFormatted(pattern, fmt::make_format_args(parts...));
}

[[noreturn]] void ThrowOverflow();
[[noreturn]] void ThrowTooNested();

// The depth of the items of a value at `depth`. This ends any walk of a list that holds itself.
inline int Deeper(int depth) {
  if (depth >= kMaxNesting) ThrowTooNested();
  return depth + 1;
}

}  // namespace puzzled::language
