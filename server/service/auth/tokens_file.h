// Reads the tokens file, and the tables that teachers export, however they were saved.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/auth/tokens.h"

namespace puzzled::service {

struct TokenLine {
  Identity identity;
  std::string token;
};

struct TableRow {
  size_t line = 0;
  std::vector<std::string> cells;  // Trimmed, unquoted, and with no empty ones at the end.
};

// The file's text in UTF-8; `-` is standard input. Throws `TokensError`.
std::string ReadTextFile(const std::string& path);

// Splits text as CSV with that separator, leaving out empty rows and those that begin with `#`.
std::vector<TableRow> ReadTable(std::string_view text, char separator);

std::optional<Role> RoleNamed(std::string_view word);

// The reason that `name` cannot be a person's name, or empty if it can.
std::string FaultOfPersonName(std::string_view name);

// Throws `TokensError`.
std::vector<TokenLine> ReadTokensFile(const std::string& path);

}  // namespace puzzled::service
