// Values as text.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "language/values/callable.h"
#include "language/values/errors.h"
#include "language/values/heap.h"
#include "language/values/operations.h"
#include "language/values/value.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

enum class TextForm : uint8_t { kPython, kSource, kDouble, kNever, kWhereNeeded };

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

void WriteText(std::string& out, std::string_view text, TextForm quoting) {
  if (quoting == TextForm::kNever || (quoting == TextForm::kWhereNeeded && !NeedsQuotes(text))) {
    out += text;
    return;
  }
  const auto has = [text](char c) { return text.find(c) != std::string_view::npos; };
  WriteQuoted(out, text, quoting == TextForm::kPython && (!has('\'') || has('"')) ? '\'' : '"');
}

std::string DecimalText(double value) {
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  return text;
}

void WriteValue(std::string& out, const Value& value, TextForm quoting, size_t most, int depth = 0);

// Only Python's own forms tell tuples from lists, and name the other flavors.
void WriteCollection(std::string& out, const Value& value, TextForm quoting, size_t most,
                     int depth) {
  const bool exact = quoting <= TextForm::kSource;
  const bool is_python = quoting == TextForm::kPython;
  const std::string_view name = !is_python                     ? ""
                                : value.is(Flavor::kDeque)     ? "deque"
                                : value.is(Flavor::kCounter)   ? "Counter"
                                : value.is(Flavor::kFrozenSet) ? "frozenset"
                                                               : "";
  if (value.size() == 0 && (value.is_set() || name == "Counter")) {
    out.append(name.empty() ? "set" : name).append("()");
    return;
  }
  const std::string_view brackets = !value.is_list()                    ? "{}"
                                    : exact && value.is(Flavor::kTuple) ? "()"
                                                                        : "[]";
  const Value ranked = name == "Counter" ? MostCommon(value) : Value();
  // A set or dict of the state is written in the order in which it is walked.
  if (value.guard() == Guard::kState && !value.is_list()) SortKeys(value);
  out.append(name).append(name.empty() ? "" : "(") += brackets[0];
  for (size_t i = 0; i < value.size() && out.size() <= most; ++i) {
    if (i > 0) out += ", ";
    const Value* pair = ranked.is_absent() ? nullptr : ranked.items()[i].items().data();
    WriteValue(out, pair != nullptr ? pair[0] : value.items()[i], quoting, most, depth);
    if (!value.is_dict()) continue;
    out += ": ";
    WriteValue(out, pair != nullptr ? pair[1] : value.values()[i], quoting, most, depth);
  }
  out.append(brackets == "()" && value.size() == 1 ? "," : "") += brackets[1];
  if (name == "deque" && value.extra().is_given()) out += ", maxlen=" + Str(value.extra());
  if (!name.empty()) out += ')';
}

// Stops soon after `most` bytes.
void WriteValue(std::string& out, const Value& value, TextForm quoting, size_t most, int depth) {
  if (value.is_text()) return WriteText(out, value.text(), quoting);
  if (value.is_collection()) return WriteCollection(out, value, quoting, most, Deeper(depth));
  out += value.is_bool()       ? (value.boolean() ? "True" : "False")
         : value.is_int()      ? std::to_string(value.integer())
         : value.is_decimal()  ? DecimalText(value.number())
         : value.is_function() ? fmt::format("<function {}>", FunctionOf(value).name())
         : value.is_iterator() ? "<iterator>"
         : value.is_null()     ? "None"
                               : "nothing";
}

std::string Written(const Value& value, TextForm quoting, size_t most = kMaxTextBytes) {
  std::string out;
  WriteValue(out, value, quoting, most);
  Spend(out.size());
  return out;
}

// [[fill]align][sign][#][0][width][grouping][.precision][type]
struct FormatSpec {
  std::string fill;
  char align = 0;
  char sign = 0;
  bool prefixed = false;
  bool zeros = false;
  char grouping = 0;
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
  spec.prefixed = take("#") != 0;
  spec.zeros = take("0") != 0;
  spec.width = number();
  spec.grouping = take(",_");
  if (take(".") != 0) spec.precision = number();
  spec.type = take("dbxXofeg%s");
  const bool in_other_base = std::string_view("bxXo").find(spec.type) != std::string_view::npos;
  if (at != text.size() || (spec.prefixed && !in_other_base) ||
      (spec.grouping != 0 && (in_other_base || spec.zeros)) ||
      spec.precision.value_or(0) > kMaxPrecision) {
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
  return Written(value, value.is_text() ? TextForm::kNever : TextForm::kPython);
}
std::string PythonRepr(const Value& value) { return Written(value, TextForm::kPython); }
std::string SourceText(const Value& value) { return Written(value, TextForm::kSource); }
std::string Repr(const Value& value) { return Written(value, TextForm::kDouble); }
std::string LabelText(const Value& value) { return Written(value, TextForm::kNever); }
std::string StateValueText(const Value& value) { return Written(value, TextForm::kWhereNeeded); }

std::string Brief(const Value& value) {
  std::string out;
  WriteValue(out, value, TextForm::kDouble, kBriefLength * 4);
  return Shorten(out, kBriefLength);
}

std::string_view TypeName(const Value& value) {
  constexpr std::string_view kTypes[] = {"nothing",   "`None`",     "a boolean",  "an integer",
                                         "a decimal", "a text",     "",           "",
                                         "",          "a function", "an iterator"};
  constexpr std::string_view kFlavors[] = {"a list",  "a tuple",    "a range",   "a view of a dict",
                                           "a deque", "a dict",     "a Counter", "a defaultdict",
                                           "a set",   "a frozenset"};
  return value.is_collection() ? kFlavors[static_cast<size_t>(value.flavor())]
                               : kTypes[static_cast<size_t>(value.type())];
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
    if (spec.prefixed) sign += {'0', spec.type};
    if (body && spec.grouping != 0) {
      for (size_t end = std::min(body->find_first_not_of("0123456789"), body->size()); end > 3;)
        body->insert(end -= 3, 1, spec.grouping);
    }
  } else if (value.is_text() && spec.sign == 0 && spec.grouping == 0 &&
             (spec.type == 0 || spec.type == 's')) {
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

// Each `%` becomes the field of an f-string that means the same.
Value FormatPercent(std::string_view pattern, const Value& values) {
  const std::span<const Value> all =
      values.is(Flavor::kTuple) ? values.items() : std::span(&values, 1);
  std::string out;
  size_t used = 0;
  for (size_t mark = 0; (mark = pattern.find('%')) != std::string_view::npos;) {
    out += pattern.substr(0, mark);
    const size_t digits = std::min(pattern.find_first_not_of("-+ 0", mark + 1), pattern.size());
    const size_t end = pattern.find_first_not_of("0123456789.", digits);
    const char type = end == std::string_view::npos ? '\0' : pattern[end];
    if (std::string_view("%srdifegxXo").find(type) == std::string_view::npos)
      ThrowError("this `%` format is not known; write an f-string");
    const std::string_view flags = pattern.substr(mark + 1, digits - mark - 1);
    const std::string_view size = pattern.substr(digits, end - digits);
    pattern.remove_prefix(end + 1);
    if (type == '%') {
      out += '%';
      continue;
    }
    if (used == all.size()) ThrowError("the format needs more values than the {} given", used);
    const auto has = [flags](char flag) { return flags.find(flag) != std::string_view::npos; };
    Value value = all[used++];
    std::string spec = has('-') ? "<" : "";
    if (type == 's' || type == 'r') {
      value = Value::Text(type == 's' ? Str(value) : PythonRepr(value));
      spec = fmt::format("{}{}", has('-') ? '<' : '>', size);
    } else {
      if ((type == 'd' || type == 'i') && value.is_decimal() && std::fabs(value.number()) < 0x1p63)
        value = Value::Int(static_cast<int64_t>(value.number()));
      spec += fmt::format("{}{}{}{}",
                          has('+')   ? "+"
                          : has(' ') ? " "
                                     : "",
                          has('0') && !has('-') ? "0" : "", size, type == 'i' ? 'd' : type);
    }
    out += FormatField(value, spec).text();
    ExpectTextBytes(out.size());
  }
  if (used < all.size()) ThrowError("the format has no place for all {} values", all.size());
  return Value::Text(out.append(pattern));
}

}  // namespace puzzled::language
