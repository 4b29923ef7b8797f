// Text as people save it.
#pragma once

#include <string>
#include <string_view>

namespace puzzled {

// Any file's bytes as valid UTF-8, with no BOM and "\n" between lines. Reads UTF-8, UTF-16 (with or
// without a BOM) and, where the bytes are neither, Windows-1252.
std::string DecodeText(std::string_view bytes);

}  // namespace puzzled
