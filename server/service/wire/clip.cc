#include "service/wire/clip.h"

#include <algorithm>

#include "base/utf8.h"

namespace puzzled::service {

std::string Clip(std::string_view text, size_t max_bytes) {
  size_t size = std::min(text.size(), max_bytes);
  while (size > 0 && size < text.size() && ContinuesCodePoint(text[size])) --size;
  return RepairedUtf8(text.substr(0, size)) + (size < text.size() ? "..." : "");
}

}  // namespace puzzled::service
