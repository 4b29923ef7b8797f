// Text on its way to a person or a spreadsheet. Whatever a puzzle's author wrote passes through
// `Printable` before it reaches a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace puzzled::cli {

using Lines = std::vector<std::string>;
using Rows = std::vector<std::vector<std::string>>;

// One line of valid UTF-8, with control codes, direction overrides and stray bytes as escapes.
std::string Printable(std::string_view text);
// The same for each line of a text, whose line ends and tabs are kept.
std::string PrintableLines(std::string_view text);

bool IsPlainAscii(std::string_view text);
bool IsUtf8(std::string_view text);

// The terminal columns that a printable text takes.
size_t Width(std::string_view text);
std::string PadRight(std::string_view text, size_t width);
std::string PadLeft(std::string_view text, size_t width);

Lines SplitLines(std::string_view text);
std::string_view Trim(std::string_view text);
std::string Lowercase(std::string_view text);
std::string Replaced(std::string_view text, std::string_view old, std::string_view replacement);
std::string Join(const Lines& items, std::string_view separator);

// Aligns rows of printable cells. `alignment` has an 'r' for each column that is set to the right.
Lines Columns(const Rows& rows, std::string_view alignment = "", size_t gap = 2);

// One record, with its line end. A cell that a spreadsheet would run as a formula is made text.
std::string CsvRow(const std::vector<std::string>& cells);

std::string Number(double value);              // 11, 2.5
std::string Grouped(std::string_view digits);  // 3,628,800
std::string Grouped(uint64_t count);
std::string Counted(uint64_t count, std::string_view noun);  // 1 step, 2 steps
std::string Seconds(double seconds);                         // 1.2 ms, 3.45 s
std::string Bytes(uint64_t bytes);                           // 1.5 MiB

// "; did you mean …?" with the candidate that `word` is most likely a slip for, or "".
std::string DidYouMean(std::string_view word, const Lines& candidates);

}  // namespace puzzled::cli
