#include "service/auth/tokens_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <system_error>

#include "base/decode.h"
#include "base/text.h"
#include "catalog/names.h"

namespace puzzled::service {
namespace {

// A hundred thousand people fit.
constexpr size_t kMaxTokensFileBytes = 16 << 20;

using Cells = std::vector<std::string>;

Cells CellsOf(std::string_view line, char separator) {
  std::vector<TableRow> rows = ReadTable(line, separator);
  if (rows.empty()) return {};
  if (separator == ' ') std::erase(rows[0].cells, "");
  return std::move(rows[0].cells);
}

// The ways to read a line, of which the first that makes sense is taken: at blanks first, since a
// token may hold any of the other separators.
std::vector<Cells> ReadingsOf(std::string_view line) {
  std::string blanked;
  for (size_t offset = 0; offset < line.size();) {
    const char32_t code_point = NextCodePoint(line, offset);
    AppendCodePoint(blanked, IsSpace(code_point) ? U' ' : code_point);
  }
  std::vector<Cells> readings;
  for (const char separator : {' ', ',', ';', '|'}) {
    Cells cells = CellsOf(blanked, separator);
    std::erase(cells, "");
    // A comment can begin only after the token, which may itself begin with `#`.
    for (size_t index = 3; index < cells.size(); ++index) {
      if (cells[index].starts_with('#') && RoleNamed(cells[index - 2])) cells.resize(index);
    }
    // In `ada, student ,x` the blanks are only padding.
    if (cells.size() >= 3 && std::strchr(",;|", cells.end()[-3].back()) == nullptr) {
      readings.push_back(std::move(cells));
    }
  }
  return readings;
}

// A line of headings, which says where each field is.
struct Heading {
  char separator;
  size_t name, role, token;
};

std::optional<Heading> ReadHeading(std::string_view line) {
  for (const char separator : {'\t', ',', ';', '|', ' '}) {
    const Cells cells = CellsOf(Lower(line), separator);
    const auto column = [&](const char* word) -> size_t {
      return std::ranges::find(cells, word) - cells.begin();
    };
    const Heading heading{separator, column("name"), column("role"), column("token")};
    if (std::max({heading.name, heading.role, heading.token}) < cells.size()) return heading;
  }
  return std::nullopt;
}

bool HoldsNothing(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t,;|\"");
  return first == std::string_view::npos || line[first] == '#' ||
         (line.size() == 5 && line.starts_with("sep="));
}

std::optional<TokenLine> ParseTokenLine(std::string_view line,
                                        const std::optional<Heading>& heading) {
  std::vector<Cells> readings = ReadingsOf(line);
  if (heading) {
    const Cells cells = CellsOf(line, heading->separator);
    if (std::max({heading->name, heading->role, heading->token}) < cells.size()) {
      readings.insert(readings.begin(),
                      {cells[heading->name], cells[heading->role], cells[heading->token]});
    }
  }
  for (const Cells& cells : readings) {
    const auto role_cell = cells.end() - 2;
    if (const std::optional<Role> role = RoleNamed(*role_cell); role && !cells.back().empty()) {
      const std::string name = fmt::format("{}", fmt::join(cells.begin(), role_cell, " "));
      return TokenLine{{Composed(name), *role}, cells.back()};
    }
  }
  return std::nullopt;
}

// Moves `offset` past the cell, to its separator or the end of its row.
std::string ReadCell(std::string_view text, char separator, size_t& offset) {
  while (separator != ' ' && offset < text.size() && text[offset] == ' ') ++offset;
  std::string cell;
  if (offset < text.size() && text[offset] == '"') {
    for (++offset; offset < text.size(); ++offset) {
      if (text[offset] == '"') {
        ++offset;
        if (!text.substr(offset).starts_with('"')) break;  // Two quotes stand for one.
      }
      cell += text[offset];
    }
  }
  while (offset < text.size() && text[offset] != separator && text[offset] != '\n') {
    cell += text[offset++];
  }
  return std::string(Trim(cell));
}

}  // namespace

std::string ReadTextFile(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string bytes;
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    if (bytes.size() > kMaxTokensFileBytes) {
      throw TokensError(
          fmt::format("{}: the file is over {} MiB", path, kMaxTokensFileBytes >> 20));
    }
    char block[4096];
    bytes.append(block, std::fread(block, 1, sizeof block, file.get()));
  }
  if (!file || std::ferror(file.get())) {
    throw TokensError(
        fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  }
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0") ||
      bytes.starts_with("{\\rtf")) {
    throw TokensError(path + ": this is a workbook or a document; save it as CSV or plain text");
  }
  return DecodeText(bytes);
}

std::vector<TableRow> ReadTable(std::string_view text, char separator) {
  std::vector<TableRow> rows;
  size_t line = 1;
  for (size_t offset = 0; offset < text.size();) {
    const size_t begin = offset;
    TableRow row{.line = line};
    for (bool more = true; more; offset = std::min(offset + 1, text.size())) {
      row.cells.push_back(ReadCell(text, separator, offset));
      more = text.substr(offset).starts_with(separator);
    }
    line += std::count(text.begin() + begin, text.begin() + offset, '\n');
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    // A lone `#` before other cells is the heading of a column of numbers.
    const bool comment = !row.cells.empty() && row.cells[0].starts_with('#') &&
                         (row.cells[0].size() > 1 || row.cells.size() == 1);
    if (!row.cells.empty() && !comment) rows.push_back(std::move(row));
  }
  return rows;
}

std::optional<Role> RoleNamed(std::string_view word) {
  const std::string lower = Lower(word);
  if (lower == "student") return Role::kStudent;
  if (lower == "teacher") return Role::kTeacher;
  return std::nullopt;
}

std::string FaultOfPersonName(std::string_view name) {
  if (name == catalog::kBuiltInFolder) return "it is kept for the built-in puzzles";
  return catalog::FaultOfFolderName(name);
}

std::vector<TokenLine> ReadTokensFile(const std::string& path) {
  const std::string text = ReadTextFile(path);
  const std::vector<std::string_view> lines = Split(text, "\n");
  const auto is_heading = [](std::string_view line) { return ReadHeading(line).has_value(); };
  const size_t heading_index = std::ranges::find_if(lines, is_heading) - lines.begin();
  const auto heading =
      heading_index < lines.size() ? ReadHeading(lines[heading_index]) : std::nullopt;

  std::vector<TokenLine> entries;
  std::map<std::string, size_t> line_of_token;
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = lines[index];
    if (HoldsNothing(Trim(line)) || is_heading(line)) continue;
    // No message quotes the line: with its fields out of order, any of them may be the token.
    const auto fault = [&](const std::string& what) {
      return TokensError(fmt::format("{}:{}: {}", path, index + 1, what));
    };
    std::optional<TokenLine> entry = ParseTokenLine(line, heading);
    if (!entry) {
      if (entries.empty() && heading && index < heading_index) continue;  // A title.
      throw fault(
          "expected NAME ROLE TOKEN, the role being teacher or student; begin a title or a "
          "comment with #");
    }
    if (const std::string why = FaultOfPersonName(entry->identity.name); !why.empty()) {
      throw fault("the name cannot be that of a folder: " + why);
    }
    if (std::ranges::any_of(entry->token, [](unsigned char c) { return c <= ' ' || c > '~'; })) {
      throw fault("a token holds only ASCII letters, digits and punctuation");
    }
    if (const auto [first, added] = line_of_token.emplace(entry->token, index + 1); !added) {
      throw fault(fmt::format("line {} has the same token; each needs its own", first->second));
    }
    entries.push_back(std::move(*entry));
  }
  if (entries.empty()) {
    throw TokensError(path +
                      ": there are no lines of NAME ROLE TOKEN; `puzzled tokens` makes them");
  }
  return entries;
}

}  // namespace puzzled::service
