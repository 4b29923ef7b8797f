// A file's text to its declarations, with names not yet resolved.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "language/diagnostics/report.h"
#include "language/program.h"

namespace puzzled::language {

// `import module as alias`, or `from module import member as alias`. It holds for the whole file.
struct Import {
  Location location;
  std::string module;
  std::string member;  // Empty for the module itself; "*" for all.
  std::string alias;
};

struct ParseResult {
  std::vector<Import> imports;
  bool has_header = false;
  // Names on lines that were left out for a fault. One of those may have declared them.
  std::unordered_set<std::string> doubtful;
};

// Fills in `program` from `program.source`.
ParseResult Parse(Program& program, Report& report);

}  // namespace puzzled::language
