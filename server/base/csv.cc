#include "base/csv.h"

#include <csv.h>

#include <algorithm>
#include <new>
#include <optional>

#include "base/display.h"
#include "base/text.h"

namespace puzzled {
namespace {

constexpr std::string_view kPadding = " \t";

// What libcsv's callbacks have reported. `cell` points into the parser's buffer.
struct Parsed {
  std::optional<std::string_view> cell;
  bool ends_row = false;
};

void OnCell(void* text, size_t size, void* parsed) {
  static_cast<Parsed*>(parsed)->cell.emplace(static_cast<const char*>(text), size);
}

void OnRow(int /*line_end*/, void* parsed) { static_cast<Parsed*>(parsed)->ends_row = true; }

void FreeParser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

bool IsFormula(std::string_view cell) {
  const bool negative_number =
      cell.starts_with('-') && cell.find_first_not_of("0123456789.e", 1) == std::string_view::npos;
  return Trim(cell).find_first_of("=+-@") == 0 && !negative_number;
}

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string_view separators)
    : rest_(text), cell_ends_(std::string(separators) + '\n'), parser_(new csv_parser, FreeParser) {
  // Unless it is strict, libcsv takes `"Ada" King` for an open quote, and swallows the next rows.
  csv_init(parser_.get(), CSV_STRICT | CSV_REPALL_NL);
  csv_set_term_func(parser_.get(), [](unsigned char byte) -> int { return byte == '\n'; });
  csv_set_blk_size(parser_.get(), text.size() + 2);  // One allocation holds any cell.
}

// libcsv gets the text up to one possible end of the cell at a time, since its callbacks tell
// neither the line nor whether a cell was quoted.
CsvCell CsvReader::NextCell() {
  if (cell_ends_.find(' ') != std::string::npos) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kPadding), rest_.size()));
  }
  CsvCell cell;
  Parsed parsed;
  std::string_view unparsed;  // From a misplaced quote, or the text after a closing one.
  while (!parsed.cell && !parsed.ends_row) {
    const std::string_view piece = rest_.substr(0, rest_.find_first_of(cell_ends_));
    const bool last = piece.size() == rest_.size();
    const char end = last ? '\n' : rest_[piece.size()];
    rest_.remove_prefix(piece.size() + (last ? 0 : 1));
    line_ += end == '\n' ? 1 : 0;

    csv_set_delim(parser_.get(), end == '\n' ? cell_ends_[0] : end);
    const size_t used =
        csv_parse(parser_.get(), piece.data(), piece.size(), OnCell, OnRow, &parsed);
    if (parser_->quoted != 0)
      cell.quoting = used < piece.size() ? Quoting::kPartial : Quoting::kWhole;
    csv_parse(parser_.get(), &end, 1, OnCell, OnRow, &parsed);
    if (csv_error(parser_.get()) == CSV_ENOMEM) throw std::bad_alloc();
    if (used < piece.size()) {
      unparsed = piece.substr(piece.find_last_not_of(kPadding, used - 1) + 1);
    } else if (last && !parsed.ends_row) {
      cell.quoting = Quoting::kUnclosed;
      csv_fini(parser_.get(), OnCell, OnRow, &parsed);
    }
  }
  cell.text = parsed.cell.value_or("");
  cell.text += unparsed.substr(0, unparsed.find_last_not_of(kPadding) + 1);
  cell.ends_row = parsed.ends_row;
  return cell;
}

std::vector<std::string> CsvReader::NextRow() {
  std::vector<std::string> cells;
  for (CsvCell cell; !cell.ends_row;) {
    cell = NextCell();
    cells.emplace_back(Trim(cell.text));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

void CsvReader::SkipLine() {
  TakeLine(rest_);
  ++line_;
}

std::string CsvRow(const std::vector<std::string>& cells) {
  std::vector<std::string> fields;
  for (const std::string& cell : cells) {
    std::string field = Printable(cell);
    if (IsFormula(field)) field.insert(0, "'");
    // Some spreadsheets split at semicolons, which would start a new cell in mid-text.
    if (field.find_first_of(",;\"") != std::string::npos) {
      field = '"' + Replaced(field, "\"", "\"\"") + '"';
    }
    fields.push_back(std::move(field));
  }
  return Joined(fields, ",") + "\n";
}

}  // namespace puzzled
