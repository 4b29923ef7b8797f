// Reading and writing CSV.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace puzzled {

enum class Quoting : uint8_t {
  kNone,
  kWhole,     // "Ada King"
  kPartial,   // "Ada" King
  kUnclosed,  // "Ada King, and all the rest of the text
};

struct CsvCell {
  std::string text;  // Without its quotes, and the spaces and tabs outside them.
  Quoting quoting = Quoting::kNone;
  bool ends_row = false;
};

// Reads text whose lines end in "\n". It refuses nothing: a quote inside a cell is text.
class CsvReader {
 public:
  // Any of `separators` ends a cell. If a space is among them, a run of blanks counts as one.
  // `text` must outlive the reader.
  CsvReader(std::string_view text, std::string_view separators);

  std::string_view rest() const { return rest_; }  // The text that has not been read.
  size_t line() const { return line_; }            // The line on which `rest` begins, from 1.

  CsvCell NextCell();  // A blank line, or the end of the text, is a row of one empty cell.
  std::vector<std::string> NextRow();  // Trimmed cells, without the empty ones at the end.
  void SkipLine();                     // Only at the start of a row.

 private:
  std::string_view rest_;
  std::string cell_ends_;
  size_t line_ = 1;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
};

// One record, with its line end. A cell that a spreadsheet would run as a formula is made text.
std::string CsvRow(const std::vector<std::string>& cells);

}  // namespace puzzled
