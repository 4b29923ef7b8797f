#include "base/utf8.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace puzzled {
namespace {

// Ordering a run of accents takes quadratic time, and only names are composed.
constexpr size_t kLongestComposed = 100;

const utf8proc_uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string MapCodePoints(std::string_view text, utf8proc_int32_t (*map)(utf8proc_int32_t)) {
  std::string out;
  for (size_t at = 0; at < text.size();) {
    AppendCodePoint(out, map(static_cast<utf8proc_int32_t>(NextCodePoint(text, at))));
  }
  return out;
}

}  // namespace

bool IsValidUtf8(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size();) {
    utf8proc_int32_t code = 0;
    const auto left = static_cast<utf8proc_ssize_t>(bytes.size() - at);
    const utf8proc_ssize_t length = utf8proc_iterate(Bytes(bytes) + at, left, &code);
    if (length < 0) return false;
    at += length;
  }
  return true;
}

char32_t NextCodePoint(std::string_view text, size_t& offset) {
  if (Bytes(text)[offset] < 0x80) return text[offset++];
  utf8proc_int32_t code = 0;
  const auto left = static_cast<utf8proc_ssize_t>(text.size() - offset);
  const utf8proc_ssize_t length = utf8proc_iterate(Bytes(text) + offset, left, &code);
  offset += length > 0 ? length : 1;
  return length > 0 ? code : kReplacementCharacter;
}

void AppendCodePoint(std::string& text, char32_t code_point) {
  auto code = static_cast<utf8proc_int32_t>(code_point);
  if (!utf8proc_codepoint_valid(code)) code = kReplacementCharacter;
  utf8proc_uint8_t bytes[4];
  text.append(reinterpret_cast<const char*>(bytes), utf8proc_encode_char(code, bytes));
}

size_t CountCodePoints(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), ContinuesCodePoint);
}

bool IsSpace(char32_t code_point) {
  if (code_point < 0x80) return code_point == ' ' || (code_point >= '\t' && code_point <= '\r');
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
}

std::string Lower(std::string_view text) { return MapCodePoints(text, utf8proc_tolower); }

std::string Upper(std::string_view text) { return MapCodePoints(text, utf8proc_toupper); }

std::string Composed(std::string_view text) {
  const size_t length = CountCodePoints(text);
  if (length == text.size() || length > kLongestComposed) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      Bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &bytes, UTF8PROC_COMPOSE);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace puzzled
