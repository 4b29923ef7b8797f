// "Did you mean": the known word that a typed one is closest to.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace puzzled {

// The edit distance: how many letters must be added, dropped, changed or swapped to make `a` `b`.
size_t CountTypos(std::string_view a, std::string_view b);

// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> Closest(std::string_view word, std::span<const std::string> candidates);

}  // namespace puzzled
