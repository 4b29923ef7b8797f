// Reads a run of cells from text in which the values may be separated in any common way, or not at
// all. Each way of splitting is tried, and all that fit the domains must agree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "language/state/layout.h"

namespace puzzled::language {

struct CellName {
  const Variable* variable;
  size_t cell;
};

struct CellOptions {
  bool last_is_optional = false;  // A game's `turn`.
  bool one_fills_all = false;
};

// The place in its domain of each cell's value; one fewer if the optional last is left out. Throws
// `ValueError`.
std::vector<uint64_t> ReadCells(std::string_view text, std::span<const CellName> cells,
                                CellOptions options);

}  // namespace puzzled::language
