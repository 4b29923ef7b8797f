// A table's text split into rows of cells, and the numbers that cells spell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/values/value.h"

namespace puzzled::language {

// What may stand between cells, the likeliest first. A space stands for any run of blanks.
inline constexpr std::string_view kSeparators = "\t;,| ";
// Stands for a separator in a grid where each character is a cell.
inline constexpr char kEachCharacter = '\0';

// Whether a line like "# note", or a Markdown fence, counts as blank.
enum class Comments : uint8_t { kSkipped, kRead };

struct TableCell {
  std::string text;  // Trimmed, and without its quotes.
  bool quoted = false;
};

struct TableRow {
  size_t line = 0;  // The line of the file on which the row begins, from 1.
  std::vector<TableCell> cells;
  std::vector<size_t> columns;  // Each cell's column in the file, if a header moved them.
  bool after_blank = false;
  bool unclosed = false;  // True if a quote is never closed.
};

bool IsNumber(const TableCell& cell);
bool SameCells(const TableRow& a, const TableRow& b);

[[noreturn]] void FailAt(const TableRow& row, std::string_view cause);  // Throws `ValueError`.

// The first `most` rows that are not blank. Empty cells at the ends of rows are dropped, and so are
// leading columns that are empty throughout.
std::vector<TableRow> SplitRows(std::string_view text, char separator, Comments comments,
                                size_t most);

// A number as a spreadsheet may write it: 1.5, 1,5, 1 234,5 or 1,234.5.
struct SpelledNumber {
  static std::optional<SpelledNumber> Of(std::string_view text);

  // The decimal mark, `.` or `,`, if the number can be read with only one of them; or 0.
  char proves = 0;
  // The mark in 1,234 or 1.234, which may as well group thousands; or 0.
  char doubtful = 0;
  Value value;    // The number, with a doubtful mark taken as the decimal mark.
  Value grouped;  // The number, with a doubtful mark taken as grouping thousands.
};

}  // namespace puzzled::language
