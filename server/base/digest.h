#pragma once

#include <span>
#include <string>
#include <string_view>

namespace puzzled {

// SHA-256 of the parts and their lengths, as 32 bytes. Users choose the text, and a weaker hash
// would let one of them make another's request run on the wrong rules.
std::string Digest(std::span<const std::string_view> parts);
inline std::string Digest(std::string_view text) { return Digest({&text, 1}); }

}  // namespace puzzled
