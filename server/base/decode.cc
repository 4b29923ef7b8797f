#include "base/decode.h"

#include <algorithm>

#include "base/utf8.h"

namespace puzzled {
namespace {

const unsigned char* RawBytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> char32_t {
    return RawBytes(bytes)[at + (big_endian ? 0 : 1)] << 8 |
           RawBytes(bytes)[at + (big_endian ? 1 : 0)];
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size() && (unit(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = JoinSurrogates(code, unit(at));
    }
    AppendCodePoint(text, code);
  }
  if (bytes.size() % 2 != 0) AppendCodePoint(text, kReplacementCharacter);
  return text;
}

std::string FromWindows1252(std::string_view bytes) {
  // From 0x80 to 0x9f; all other bytes are their own code points.
  constexpr std::u32string_view kUpper =
      U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  static_assert(kUpper.size() == 32);
  std::string text;
  for (const unsigned char byte : bytes) {
    AppendCodePoint(text, byte >= 0x80 && byte < 0xa0 ? kUpper[byte - 0x80] : byte);
  }
  return text;
}

std::string ToUtf8(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return FromUtf16(bytes, false);
  if (bytes.starts_with("\xfe\xff")) return FromUtf16(bytes, true);
  // Text holds no zero byte, but in UTF-16 each ASCII character does.
  size_t zeros[2] = {0, 0};
  for (size_t at = 0; at < bytes.size(); ++at) zeros[at % 2] += bytes[at] == 0 ? 1 : 0;
  if (bytes.size() % 2 == 0 && std::max(zeros[0], zeros[1]) > bytes.size() / 8) {
    return FromUtf16(bytes, zeros[0] > zeros[1]);
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return IsValidUtf8(bytes) ? std::string(bytes) : FromWindows1252(bytes);
}

}  // namespace

std::string DecodeText(std::string_view bytes) {
  std::string text = ToUtf8(bytes);
  size_t size = 0;
  for (size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
  return text;
}

}  // namespace puzzled
