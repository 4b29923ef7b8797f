// A file's text to its declarations, with names not yet resolved.
#pragma once

#include <string>
#include <unordered_set>

#include "language/diagnostics/report.h"
#include "language/program.h"

namespace puzzled::language {

struct ParseResult {
  bool has_header = false;
  // Names on lines that were left out for a fault. One of those may have declared them.
  std::unordered_set<std::string> doubtful;
};

// Fills in `program` from `program.source`.
ParseResult Parse(Program& program, Report& report);

}  // namespace puzzled::language
