// "Did you mean": the known word that a typed one is closest to.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace puzzled {

// The edit distance between two words: the letters added, dropped, changed or swapped.
size_t CountTypos(std::string_view a, std::string_view b);

// The candidate that `word` is most likely meant to be, in any case: one with at most a typo for
// every three letters, or one that begins with a `word` of three letters or more.
std::optional<std::string> Closest(std::string_view word, std::span<const std::string> candidates);

}  // namespace puzzled
