// How deep in blocks each line is.
#pragma once

#include <span>
#include <vector>

#include "language/diagnostics/diagnostic.h"
#include "language/diagnostics/report.h"
#include "language/syntax/lexer.h"

namespace puzzled::language {

// The depth of each line, by its number in the file; set only where a statement begins. A file may
// mix tabs and spaces as long as it makes sense in just one way, with tabs of 4 or of 8 columns.
std::vector<int> MeasureIndentation(std::span<const Token> tokens, const Source& source,
                                    Report& report);

}  // namespace puzzled::language
