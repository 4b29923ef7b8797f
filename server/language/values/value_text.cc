// Values as text.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "language/values/meter.h"
#include "language/values/operations.h"
#include "language/values/value.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

enum class Quoting : uint8_t { kPython, kDouble, kNever, kWhereNeeded };

constexpr size_t kBriefLength = 80;
constexpr size_t kMaxPrecision = 100;
constexpr uint64_t kFormatSteps = 30;

bool NeedsQuotes(std::string_view text) {
  const auto special = [](char c) {
    return static_cast<unsigned char>(c) < ' ' ||
           std::string_view(",;=[](){}\"'").find(c) != std::string_view::npos;
  };
  return text.empty() || Trim(text) != text || std::any_of(text.begin(), text.end(), special);
}

void WriteQuoted(std::string& out, std::string_view text, char quote) {
  out += quote;
  for (const char c : text) {
    if (c == quote || c == '\\') {
      out += {'\\', c};
    } else if (c == '\n' || c == '\t' || c == '\r') {
      out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r";
    } else if (static_cast<unsigned char>(c) < ' ' || c == 0x7f) {
      out += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  out += quote;
}

void WriteText(std::string& out, std::string_view text, Quoting quoting) {
  if (quoting == Quoting::kNever || (quoting == Quoting::kWhereNeeded && !NeedsQuotes(text))) {
    out += text;
    return;
  }
  const auto has = [text](char c) { return text.find(c) != std::string_view::npos; };
  WriteQuoted(out, text, quoting == Quoting::kPython && (!has('\'') || has('"')) ? '\'' : '"');
}

std::string DecimalText(double value) {
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

// Stops soon after `most` bytes.
void WriteValue(std::string& out, const Value& value, Quoting quoting, size_t most) {
  if (value.is_text()) return WriteText(out, value.text(), quoting);
  if (value.is_bool()) {
    out += value.boolean() ? "True" : "False";
  } else if (value.is_int()) {
    out += std::to_string(value.integer());
  } else if (value.is_decimal()) {
    out += DecimalText(value.number());
  } else if (value.is_none()) {
    out += "nothing";
  } else {
    out += value.is_list() ? '[' : '{';
    for (size_t i = 0; i < value.size() && out.size() <= most; ++i) {
      if (i > 0) out += ", ";
      WriteValue(out, value.items()[i], quoting, most);
      if (value.is_list()) continue;
      out += ": ";
      WriteValue(out, value.values()[i], quoting, most);
    }
    out += value.is_list() ? ']' : '}';
  }
}

std::string Written(const Value& value, Quoting quoting, size_t most = kMaxTextBytes) {
  std::string out;
  WriteValue(out, value, quoting, most);
  Spend(out.size());
  return out;
}

// [[fill]align][sign][0][width][.precision][type]
struct FormatSpec {
  std::string fill;
  char align = 0;
  char sign = 0;
  bool zeros = false;
  size_t width = 0;
  std::optional<size_t> precision;
  char type = 0;
};

FormatSpec ReadFormatSpec(std::string_view text) {
  FormatSpec spec;
  size_t at = 0;
  const auto take = [&](std::string_view choices) {
    return at < text.size() && choices.find(text[at]) != std::string_view::npos ? text[at++] : '\0';
  };
  const auto number = [&] {
    size_t value = 0;
    while (const char digit = take("0123456789")) {
      value = std::min(value * 10 + (digit - '0'), kMaxTextBytes + 1);
    }
    return value;
  };
  NextCodePoint(text, at);
  const std::string_view first = text.substr(0, at);
  spec.align = take("<>^");
  if (spec.align != 0) {
    spec.fill = first;
  } else {
    at = 0;
    spec.align = take("<>^");
  }
  spec.sign = take("+- ");
  spec.zeros = take("0") != 0;
  spec.width = number();
  if (take(".") != 0) spec.precision = number();
  spec.type = take("dbxXofeg%s");
  if (at != text.size() || spec.precision.value_or(0) > kMaxPrecision) {
    throw ValueError(fmt::format("the format {} is not known; some that are: >3, 03d, .2f",
                                 Brief(Value::Text(text))));
  }
  if (spec.fill.empty()) spec.fill = spec.zeros ? "0" : " ";
  return spec;
}

// The digits of a number, without its sign. None where the format does not suit it.
std::optional<std::string> Magnitude(const Value& value, const FormatSpec& spec) {
  const double size = std::fabs(value.number());
  const size_t precision = spec.precision.value_or(6);
  if (spec.type == 'f') return fmt::format("{:.{}f}", size, precision);
  if (spec.type == 'e') return fmt::format("{:.{}e}", size, precision);
  if (spec.type == 'g') return fmt::format("{:.{}g}", size, std::max<size_t>(precision, 1));
  if (spec.type == '%') return fmt::format("{:.{}f}%", size * 100, precision);
  if (spec.precision || spec.type == 's') return std::nullopt;
  if (value.is_decimal()) return spec.type == 0 ? std::optional(DecimalText(size)) : std::nullopt;
  const auto bits = static_cast<uint64_t>(value.integer());
  const std::string pattern = {'{', ':', spec.type == 0 ? 'd' : spec.type, '}'};
  return fmt::format(fmt::runtime(pattern), value.integer() < 0 ? -bits : bits);
}

}  // namespace

std::string Str(const Value& value) {
  return Written(value, value.is_text() ? Quoting::kNever : Quoting::kPython);
}
std::string Repr(const Value& value) { return Written(value, Quoting::kDouble); }
std::string LabelText(const Value& value) { return Written(value, Quoting::kNever); }
std::string StateValueText(const Value& value) { return Written(value, Quoting::kWhereNeeded); }

std::string Brief(const Value& value) {
  std::string out;
  WriteValue(out, value, Quoting::kDouble, kBriefLength * 4);
  return Shorten(out, kBriefLength);
}

std::string_view TypeName(const Value& value) {
  constexpr std::string_view kNames[] = {"nothing", "a boolean", "an integer", "a decimal",
                                         "a text",  "a list",    "a dict"};
  return kNames[static_cast<size_t>(value.type())];
}

Value FormatField(const Value& value, std::string_view spec_text) {
  if (spec_text.empty()) return value.is_text() ? value : Value::Text(Str(value));
  Spend(kFormatSteps + spec_text.size());
  const FormatSpec spec = ReadFormatSpec(spec_text);
  std::string sign;
  std::optional<std::string> body;
  if (value.is_number()) {
    body = Magnitude(value, spec);
    if (std::signbit(value.number())) {
      sign = "-";
    } else if (spec.sign == '+' || spec.sign == ' ') {
      sign = spec.sign;
    }
  } else if (value.is_text() && spec.sign == 0 && (spec.type == 0 || spec.type == 's')) {
    body = value.Characters(0, std::min(value.size(), spec.precision.value_or(value.size())));
  }
  if (!body) {
    throw ValueError(fmt::format("the format \"{}\" does not suit {}", spec_text, TypeName(value)));
  }
  const size_t padding = spec.width - std::min(spec.width, sign.size() + CountCodePoints(*body));
  ExpectTextBytes(padding * spec.fill.size());
  const char align = spec.align != 0 ? spec.align : value.is_text() ? '<' : spec.zeros ? '=' : '>';
  const size_t before = align == '<' ? 0 : align == '^' ? padding / 2 : padding;
  const std::string left = Repeated(spec.fill, before);
  return Value::Text((align == '=' ? sign + left : left + sign) + *body +
                     Repeated(spec.fill, padding - before));
}

}  // namespace puzzled::language
