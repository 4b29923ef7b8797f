#include "service/auth/make_tokens.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/rand.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "base/csv.h"
#include "base/text.h"
#include "catalog/names.h"
#include "service/auth/tokens_file.h"

namespace puzzled::service {
namespace {

// The headings of columns, in lower case and without spaces or punctuation.
constexpr std::string_view kLoginHeadings = "username login loginid sisloginid netid user userid";
constexpr std::string_view kGivenHeadings = "firstname first givenname forename vorname prénom";
constexpr std::string_view kFamilyHeadings = "lastname last familyname surname nachname nom";
constexpr std::string_view kNameHeadings = "name names fullname student students studentname";
constexpr std::string_view kMailHeadings = "email emailaddress mail";

struct Person {
  size_t line = 0;
  std::string name;  // As the list writes it.
  Role role = Role::kStudent;
};

// An open quote would swallow the rows below it, up to the end or to the next quoted cell.
void CheckQuotesAreClosed(std::string_view text, char separator, const std::string& path) {
  for (CsvReader reader(text, {&separator, 1}); !reader.rest().empty();) {
    const size_t line = reader.line();
    const CsvCell cell = reader.NextCell();
    if (cell.quoting == Quoting::kUnclosed ||
        (cell.quoting == Quoting::kPartial && cell.text.find('\n') != std::string::npos)) {
      throw TokensError(fmt::format("{}:{}: a quote is never closed", path, line));
    }
  }
}

// Takes the separator that splits the most rows.
std::vector<TableRow> ReadClassTable(const std::string& path) {
  const std::string text = ReadTextFile(path);
  const char separator = std::ranges::max({'\t', ';', '|', ','}, {}, [&](char candidate) {
    return std::ranges::count_if(ReadTable(text, candidate),
                                 [](const TableRow& row) { return row.cells.size() > 1; });
  });
  CheckQuotesAreClosed(text, separator, path);
  std::vector<TableRow> rows = ReadTable(text, separator);
  if (text.starts_with("sep=") && !rows.empty()) rows.erase(rows.begin());
  return rows;
}

bool IsPartOfLetter(char byte) { return (byte & 0x80) != 0 || std::isalpha(byte) != 0; }

// A heading in lower case, without spaces or punctuation.
std::string HeadingKey(std::string_view heading) {
  std::string word = Lower(Composed(heading));
  std::erase_if(word, [](char byte) { return !IsPartOfLetter(byte) && std::isdigit(byte) == 0; });
  return word;
}

std::optional<size_t> FindColumn(const TableRow& row, std::string_view headings) {
  for (const std::string_view heading : Split(headings, " ")) {
    for (size_t column = 0; column < row.cells.size(); ++column) {
      if (!heading.empty() && HeadingKey(row.cells[column]) == heading) return column;
    }
  }
  return std::nullopt;
}

// The columns that make up a name, if `row` is the table's headings.
std::vector<size_t> NameColumns(const TableRow& row) {
  if (const auto login = FindColumn(row, kLoginHeadings)) return {*login};
  const auto name = FindColumn(row, kNameHeadings);
  const auto given = FindColumn(row, kGivenHeadings);
  const auto family = FindColumn(row, kFamilyHeadings);
  if (given && (family || name)) return {*given, family ? *family : *name};
  for (const auto& column : {name, FindColumn(row, kMailHeadings), given, family}) {
    if (column) return {*column};
  }
  return {};
}

Person PersonIn(const TableRow& row, const std::vector<size_t>& columns,
                std::optional<size_t> role_column) {
  Person person{.line = row.line};
  for (const size_t column : columns) {
    if (column < row.cells.size()) person.name += row.cells[column] + ' ';
  }
  if (role_column && *role_column < row.cells.size()) {
    person.role = RoleNamed(row.cells[*role_column]).value_or(Role::kStudent);
  }
  return person;
}

// A row of a table without headings: a name, perhaps in two cells, and perhaps a number, an
// address and a role.
Person PersonInBareRow(TableRow row, const std::string& path) {
  const size_t blank = row.cells[0].rfind(' ');
  if (row.cells.size() == 1 && blank != std::string::npos &&
      RoleNamed(row.cells[0].substr(blank + 1))) {
    row.cells = {row.cells[0].substr(0, blank), row.cells[0].substr(blank + 1)};
  }
  std::vector<size_t> words;
  std::optional<size_t> role_column;
  size_t fallback = 0;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const std::string& cell = row.cells[column];
    if (column > 0 && RoleNamed(cell)) {
      role_column = column;
    } else if (cell.find('@') != std::string::npos) {
      fallback = column;
    } else if (std::ranges::any_of(cell, IsPartOfLetter)) {
      words.push_back(column);
    }
  }
  if (words.size() > 2) {
    throw TokensError(fmt::format(
        "{}:{}: cannot tell which column has the name; put one person on a line, and give "
        "--column with that column's heading or number",
        path, row.line));
  }
  return PersonIn(row, words.empty() ? std::vector{fallback} : words, role_column);
}

std::vector<Person> ReadClass(const MakeTokensOptions& options) {
  const std::vector<TableRow> rows = ReadClassTable(options.names_file);
  size_t number = 0;
  const char* end = options.column.data() + options.column.size();
  const bool by_number =
      std::from_chars(options.column.data(), end, number).ptr == end && number > 0;
  const bool by_heading = !options.column.empty() && !by_number;
  const auto columns_of = [&](const TableRow& row) -> std::vector<size_t> {
    if (!by_heading) return NameColumns(row);
    const auto column = FindColumn(row, HeadingKey(options.column));
    return column ? std::vector{*column} : std::vector<size_t>{};
  };

  // Whatever is above the headings is a title. `student` beside a name is a role, not a heading.
  const auto headings = std::ranges::find_if(rows, [&](const TableRow& row) {
    const bool has_role = row.cells.size() > 1 && RoleNamed(row.cells.back()) && !by_heading;
    return !has_role && !columns_of(row).empty();
  });
  const bool headed = headings != rows.end();
  if (by_heading && !headed) {
    throw TokensError(
        fmt::format("{}: no column is headed '{}'", options.names_file, options.column));
  }
  std::vector<size_t> columns = headed ? columns_of(*headings) : std::vector<size_t>{};
  if (by_number) columns = {number - 1};
  const auto role_column = headed ? FindColumn(*headings, "role") : std::nullopt;

  std::vector<Person> people;
  for (auto row = headed ? headings + 1 : rows.begin(); row != rows.end(); ++row) {
    if (headed && row->cells == headings->cells) continue;  // A header repeated on each page.
    people.push_back(columns.empty() ? PersonInBareRow(*row, options.names_file)
                                     : PersonIn(*row, columns, role_column));
  }
  return people;
}

// `Ada O'Neill` becomes `ada-oneill`, and `ada@example.edu` becomes `ada`.
std::string FolderNameOf(std::string_view written) {
  const std::string lower = Lower(Composed(written.substr(0, written.find('@'))));
  std::string name;
  std::string gap;
  for (size_t offset = 0; offset < lower.size();) {
    const size_t begin = offset;
    const char32_t code_point = NextCodePoint(lower, offset);
    const std::string letter = lower.substr(begin, offset - begin);
    if (code_point == U'\'' || code_point == U'’') continue;
    if (code_point < 0x80 ? std::isalnum(lower[begin]) != 0
                          : catalog::FaultOfFolderName(letter).empty()) {
      name += (name.empty() ? "" : gap) + letter;
      gap.clear();
    } else {
      gap = gap.empty() && (letter == "." || letter == "_") ? letter : "-";
    }
  }
  return name;
}

// The prefix keeps a spreadsheet from reading a token as a number.
std::string NewToken() {
  std::string bytes(16, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()) != 1) {
    throw TokensError("the system gave no random numbers");
  }
  return "pz" + absl::BytesToHexString(bytes);
}

}  // namespace

std::string MakeTokens(const MakeTokensOptions& options) {
  std::vector<Person> people = ReadClass(options);
  std::set<std::string> teachers;
  for (const std::string& teacher : options.teachers) {
    const std::string name = FolderNameOf(teacher);
    if (name.empty()) throw TokensError("--teacher needs a name with letters or digits");
    teachers.insert(name);
    if (std::ranges::none_of(people,
                             [&](auto& other) { return FolderNameOf(other.name) == name; })) {
      people.push_back({.name = teacher});
    }
  }
  std::map<std::string, std::string> kept;
  if (!options.keep.empty()) {
    for (const TokenLine& line : ReadTokensFile(options.keep))
      kept[line.identity.name] = line.token;
  }

  std::string text;
  std::map<std::string, size_t> line_of_name;
  for (const Person& person : people) {
    const std::string plain = FolderNameOf(person.name);
    if (plain.empty()) {
      text += fmt::format("# Line {} of the list has no name.\n", person.line);
      continue;
    }
    const std::string place = fmt::format("{}:{}", options.names_file, person.line);
    std::string name = plain;
    for (int count = 2; line_of_name.contains(name); ++count)
      name = fmt::format("{}-{}", plain, count);
    if (name != plain) {
      if (kept.contains(plain) || teachers.contains(plain)) {
        throw TokensError(fmt::format(
            "{}: line {} also gives the name '{}', and a token or a role could go to the wrong "
            "person; make the two names differ",
            place, line_of_name[plain], plain));
      }
      text += fmt::format("# Lines {} and {} of the list give the same name; this is the later.\n",
                          line_of_name[plain], person.line);
    }
    if (const std::string why = FaultOfPersonName(name); !why.empty()) {
      throw TokensError(fmt::format("{}: the name cannot be that of a folder: {}", place, why));
    }
    line_of_name[name] = person.line;
    const bool teacher = person.role == Role::kTeacher || teachers.contains(name);
    text += fmt::format("{} {} {}\n", name, teacher ? "teacher" : "student",
                        kept.contains(name) ? kept[name] : NewToken());
  }
  if (line_of_name.empty()) throw TokensError(options.names_file + ": there are no names");
  return text;
}

}  // namespace puzzled::service
