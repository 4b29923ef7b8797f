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

bool InCategories(char32_t code_point, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  return category >= first && category <= last;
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
    const size_t start = at;
    if (NextCodePoint(bytes, at) == kReplacementCharacter && at == start + 1) return false;
  }
  return true;
}

bool IsPlainAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string RepairedUtf8(std::string_view bytes) {
  if (IsValidUtf8(bytes)) return std::string(bytes);
  return MapCodePoints(bytes, [](utf8proc_int32_t code) { return code; });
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
  return InCategories(code_point, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool IsBlank(char32_t code_point) {
  if (code_point < 0x80) return code_point == ' ' || code_point == '\t';
  constexpr char32_t kByteOrderMark = 0xfeff;
  constexpr char32_t kZeroWidthSpace = 0x200b;
  return code_point == kByteOrderMark || code_point == kZeroWidthSpace ||
         InCategories(code_point, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZS);
}

bool IsControl(char32_t code_point) {
  return code_point < ' ' || (code_point >= 0x7f && code_point < 0xa0);
}

bool IsAlphabetic(char32_t code_point) {
  return InCategories(code_point, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}

bool IsLetterOrDigit(char32_t code_point) {
  return InCategories(code_point, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_ND);
}

bool IsLetterNumber(char32_t code_point) {
  return InCategories(code_point, UTF8PROC_CATEGORY_NL, UTF8PROC_CATEGORY_NL);
}

bool IsNumeric(char32_t code_point) {
  return InCategories(code_point, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

std::string Lower(std::string_view text) { return MapCodePoints(text, utf8proc_tolower); }

std::string Upper(std::string_view text) { return MapCodePoints(text, utf8proc_toupper); }

char32_t FoldCase(char32_t code_point) {
  return utf8proc_tolower(utf8proc_toupper(static_cast<utf8proc_int32_t>(code_point)));
}

std::string FoldCase(std::string_view text) { return Lower(Upper(text)); }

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
