#include "grading/reading/characters.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace puzzled::grading {
namespace {

void AppendCharacter(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto count = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(bytes.begin(), bytes.begin() + count);
}

template <typename Predicate>
size_t RunLength(std::string_view text, Predicate holds) {
  size_t length = 0;
  for (Character next = CharacterAt(text, 0); holds(next.code); next = CharacterAt(text, length)) {
    length += next.bytes;
  }
  return length;
}

}  // namespace

Character CharacterAt(std::string_view text, size_t offset) {
  if (offset >= text.size()) return {};
  if (static_cast<unsigned char>(text[offset]) < 0x80) {
    return {text[offset] == 0 ? kReplacementCharacter : static_cast<char32_t>(text[offset]), 1};
  }
  utf8proc_int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[offset]),
                                      static_cast<utf8proc_ssize_t>(text.size() - offset), &code);
  if (bytes <= 0) return {kReplacementCharacter, 1};
  return {static_cast<char32_t>(code), static_cast<size_t>(bytes)};
}

// By way of the capital, since a few capitals have two small forms.
char32_t Lowered(char32_t code) {
  return utf8proc_tolower(utf8proc_toupper(static_cast<utf8proc_int32_t>(code)));
}

std::string Lowered(std::string_view text) {
  std::string lowered;
  for (size_t at = 0; at < text.size(); at += CharacterAt(text, at).bytes) {
    AppendCharacter(lowered, Lowered(CharacterAt(text, at).code));
  }
  return lowered;
}

bool IsBlank(char32_t code) {
  if (code < 0x80) return code == ' ' || code == '\t';
  constexpr char32_t kByteOrderMark = 0xfeff;
  constexpr char32_t kZeroWidthSpace = 0x200b;
  return code == kByteOrderMark || code == kZeroWidthSpace ||
         utf8proc_category(static_cast<utf8proc_int32_t>(code)) == UTF8PROC_CATEGORY_ZS;
}

bool IsQuote(char32_t code) {
  return code == '"' || code == '\'' || code == '`' || (code >= U'‘' && code <= U'„');
}

bool IsLetter(char32_t code) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return code == '_' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND);
}

size_t SeparatorLength(std::string_view text) {
  for (const std::string_view separator :
       {",", ";", "-->", "->", "==>", "=>", ">", "|", "→", "⇒", "⟶", "➔"}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

size_t BlanksLength(std::string_view text) { return RunLength(text, IsBlank); }

size_t LineLength(std::string_view text) {
  return std::min(text.find_first_of("\r\n"), text.size());
}

std::string_view FirstWord(std::string_view text) {
  return text.substr(0, RunLength(text, IsLetter));
}

std::string Excerpt(std::string_view text, size_t bytes) {
  std::string excerpt;
  for (size_t at = 0; at < text.size(); at += CharacterAt(text, at).bytes) {
    if (at >= bytes) return excerpt + "...";
    AppendCharacter(excerpt, CharacterAt(text, at).code);
  }
  return excerpt;
}

}  // namespace puzzled::grading
