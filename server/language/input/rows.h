// A table's text split into rows of cells, and the numbers that cells spell.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/values/value.h"

namespace puzzled::language {

// What may stand between cells, the likeliest first. A space stands for any run of blanks.
inline constexpr std::string_view kSeparators = "\t;,| ";
inline constexpr char kEachCharacter =
    '\0';  // In place of a separator: no cell is longer than one.

struct TableCell {
  std::string text;  // Trimmed, and without its quotes.
  bool quoted = false;
};

struct TableRow {
  size_t line = 0;  // In the file, from 1.
  std::vector<TableCell> cells;
  std::vector<size_t> columns;  // Where its cells stood, if they have been moved.
  bool after_blank = false;
  bool unclosed = false;  // One of its quotes is.
};

bool SameCells(const TableRow& a, const TableRow& b);

[[noreturn]] void FailAt(const TableRow& row, std::string_view cause);  // With a `ValueError`.

// The first `most` rows that are not blank. Empty cells at the ends of rows are dropped, and so are
// leading columns that are empty throughout. With `comments`, a line like "# note" is blank, and so
// is a Markdown fence.
std::vector<TableRow> SplitRows(std::string_view text, char separator, bool comments, size_t most);

// A number as a spreadsheet may write it: 1.5, 1,5, 1 234,5 or 1,234.5.
struct SpelledNumber {
  static std::optional<SpelledNumber> Of(std::string_view text);

  // Which of `.` and `,` it shows to be the decimal mark, or 0.
  char proves = 0;
  // The mark in 1,234 or 1.234, which may as well group thousands; or 0.
  char doubtful = 0;
  Value value;    // With a doubtful mark taken as the decimal one,
  Value grouped;  // and taken as grouping.
};

}  // namespace puzzled::language
