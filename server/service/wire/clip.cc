#include "service/wire/clip.h"

#include "base/decode.h"
#include "base/text.h"

namespace puzzled::service {

std::string Clip(std::string_view text, size_t max_bytes) {
  size_t size = std::min(text.size(), max_bytes);
  const auto continues_a_letter = [&](size_t place) { return (text[place] & 0xc0) == 0x80; };
  while (size > 0 && size < text.size() && continues_a_letter(size)) --size;
  const std::string_view kept = text.substr(0, size);
  std::string clipped = IsValidUtf8(kept) ? std::string(kept) : DecodeText(kept);
  if (size < text.size()) clipped += "...";
  return clipped;
}

}  // namespace puzzled::service
