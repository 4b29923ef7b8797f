#include "language/input/rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/csv.h"
#include "base/text.h"
#include "language/values/meter.h"
#include "language/values/text_methods.h"

namespace puzzled::language {
namespace {

bool IsComment(std::string_view line) {
  line = Trim(line);
  return line == "#" || line.starts_with("# ") || line.starts_with("// ") ||
         line.starts_with("```");
}

// Splits rows, and charges each cell to the meter as it is made.
class RowSplitter {
 public:
  RowSplitter(std::string_view text, char separator)
      : separator_(separator), csv_(text, separator == ' ' ? " \t" : std::string(1, separator)) {}

  bool done() const { return csv_.rest().empty(); }

  TableRow Next(Comments comments) {
    TableRow row = {.line = csv_.line()};
    const std::string_view line = csv_.rest().substr(0, csv_.rest().find('\n'));
    if (Trim(line).empty() || (comments == Comments::kSkipped && IsComment(line))) {
      csv_.SkipLine();
    } else if (separator_ == kEachCharacter) {
      for (size_t at = 0, start = 0; at < line.size(); start = at) {
        NextCodePoint(line, at);
        Add(row, {std::string(line.substr(start, at - start))});
      }
      csv_.SkipLine();
    } else {
      for (CsvCell cell; !cell.ends_row;) {
        cell = csv_.NextCell();
        row.unclosed = cell.quoting == Quoting::kUnclosed;
        Add(row, Cleaned(cell));
      }
      while (!row.cells.empty() && row.cells.back().text.empty()) row.cells.pop_back();
    }
    return row;
  }

 private:
  static TableCell Cleaned(const CsvCell& cell) {
    const bool quoted = cell.quoting != Quoting::kNone;
    std::string_view text = Trim(cell.text);
    if (!quoted && text.size() > 2 && text.starts_with('\'') && text.ends_with('\'')) {
      text = text.substr(1, text.size() - 2);
    }
    return {Composed(text), quoted};
  }

  void Add(TableRow& row, TableCell cell) {
    Spend(4 + cell.text.size() / 4);
    ExpectItems(++cells_);
    if (Meter* meter = Meter::current())
      meter->Foresee(cells_ * sizeof(TableCell) + row.line * sizeof(TableRow));
    row.cells.push_back(std::move(cell));
  }

  char separator_;
  CsvReader csv_;
  size_t cells_ = 0;
};

// Whether `digits` is like 1,234,567 with `mark` for the commas.
bool IsGrouped(std::string_view digits, char mark) {
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (size_t i = 0; i < digits.size(); ++i) {
    if ((digits.size() - i) % 4 == 0 ? digits[i] != mark : !IsDigit(digits[i])) return false;
  }
  return true;
}

// Reads `text` with this decimal mark, and any other mark grouping thousands.
std::optional<Value> ReadWithMark(const std::string& text, char decimal_mark) {
  const size_t point = std::min(text.find(decimal_mark), text.size());
  std::string whole = text.substr(0, point);
  for (const char mark : {',', '.', ' ', '\''}) {
    if (IsGrouped(whole, mark)) std::erase(whole, mark);
  }
  if (whole.find('.') != std::string::npos) return std::nullopt;
  return ReadNumber(point == text.size() ? whole : whole + "." + text.substr(point + 1));
}

}  // namespace

bool IsNumber(const TableCell& cell) { return SpelledNumber::Of(cell.text).has_value(); }

bool SameCells(const TableRow& a, const TableRow& b) {
  return std::ranges::equal(a.cells, b.cells, {}, &TableCell::text, &TableCell::text);
}

void FailAt(const TableRow& row, std::string_view cause) {
  throw ValueError(fmt::format("row {}: {}", row.line, cause));
}

std::vector<TableRow> SplitRows(std::string_view text, char separator, Comments comments,
                                size_t most) {
  std::vector<TableRow> rows;
  size_t margin = SIZE_MAX;
  bool after_blank = false;
  for (RowSplitter splitter(text, separator); !splitter.done() && rows.size() < most;) {
    TableRow row = splitter.Next(comments);
    row.after_blank = std::exchange(after_blank, row.cells.empty());
    if (after_blank) continue;
    const auto filled =
        std::ranges::find_if(row.cells, [](const TableCell& cell) { return !cell.text.empty(); });
    if (row.cells.size() > 1) margin = std::min<size_t>(margin, filled - row.cells.begin());
    rows.push_back(std::move(row));
  }
  for (TableRow& row : rows) {
    if (row.cells.size() > 1)
      row.cells.erase(row.cells.begin(), row.cells.begin() + static_cast<ptrdiff_t>(margin));
  }
  return rows;
}

std::optional<SpelledNumber> SpelledNumber::Of(std::string_view text) {
  constexpr size_t kLongestNumber = 64;
  if (text.size() > kLongestNumber) return std::nullopt;
  if (std::optional<Value> number = ReadNumber(text); number && number->is_int())
    return SpelledNumber{.value = *number};
  std::string plain;
  for (size_t at = 0; at < text.size();) {
    const char32_t code = NextCodePoint(text, at);
    AppendCodePoint(plain, code == U'−' ? '-' : code == U'’' ? '\'' : IsSpace(code) ? ' ' : code);
  }
  const std::optional<Value> by_point = ReadWithMark(plain, '.');
  const std::optional<Value> by_comma = ReadWithMark(plain, ',');
  if (!by_point && !by_comma) return std::nullopt;
  if (!by_point || !by_comma)
    return SpelledNumber{.proves = by_point ? '.' : ',', .value = by_point ? *by_point : *by_comma};
  if (*by_point == *by_comma) return SpelledNumber{.value = *by_point};
  if (by_point->is_decimal())
    return SpelledNumber{.doubtful = '.', .value = *by_point, .grouped = *by_comma};
  return SpelledNumber{.doubtful = ',', .value = *by_comma, .grouped = *by_point};
}

}  // namespace puzzled::language
