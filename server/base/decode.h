// Text as people save it.
#pragma once

#include <string>
#include <string_view>

namespace puzzled {

enum class LineEnds { kNewline, kAsSaved };

// Any file's bytes as valid UTF-8 with no BOM, and by default with "\n" between lines. Reads UTF-8
// and UTF-16, with or without a BOM, and Windows-1252. A damaged character becomes U+FFFD.
std::string DecodeText(std::string_view bytes, LineEnds line_ends = LineEnds::kNewline);

}  // namespace puzzled
