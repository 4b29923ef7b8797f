// What the words in a table's header say of its columns.
#pragma once

#include <vector>

#include "language/input/rows.h"
#include "language/input/shape.h"

namespace puzzled::language {

inline constexpr size_t kMostRowsAbove = 20;  // The titles and the header, above the data.

enum class Heading : uint8_t {
  kUnknown,
  kTail,    // from
  kHead,    // to
  kName,    // city
  kNumber,  // cost
};

// By the cell's first word, as in "From city" or "node1".
Heading HeadingOf(const TableCell& cell);

// For a `shape` of one or two texts and a number. Where a header names those columns, and they are
// in another order or among others, leaves just them, in order. Throws
// `ValueError` rather than drop a column that may matter.
void ArrangeByHeader(std::vector<TableRow>& rows, const Shape& shape, char separator);

}  // namespace puzzled::language
