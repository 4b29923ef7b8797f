#include "language/values/text_methods.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "language/values/meter.h"

namespace puzzled::language {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

class TextCall {
 public:
  TextCall(Builtin builtin, std::span<const Value> arguments)
      : builtin_(builtin), arguments_(arguments), self_(arguments[0]), text_(self_.text()) {}

  Value Run() const {
    if (builtin_ == Builtin::kStartswith || builtin_ == Builtin::kEndswith) return HasEnd();
    Spend(builtin_ <= Builtin::kCount || builtin_ == Builtin::kFind ? text_.size() / 4
                                                                    : text_.size());
    switch (builtin_) {
      case Builtin::kInt:
      case Builtin::kFloat:
        return Number();
      case Builtin::kIndex:
      case Builtin::kFind:
        return Position();
      case Builtin::kCount:
        return Count();
      case Builtin::kSplit:
        return Split();
      case Builtin::kSplitlines:
        return Lines();
      case Builtin::kJoin:
        return Join();
      case Builtin::kReplace:
        return Replace();
      case Builtin::kStrip:
      case Builtin::kLstrip:
      case Builtin::kRstrip:
        return Strip();
      case Builtin::kLjust:
      case Builtin::kRjust:
      case Builtin::kCenter:
        return Pad();
      case Builtin::kLower:
        return Value::Text(Lower(text_));
      case Builtin::kUpper:
        return Value::Text(Upper(text_));
      case Builtin::kIsdigit:
        return Value::Bool(!text_.empty() && std::all_of(text_.begin(), text_.end(), IsDigit));
      default:
        Fail("does not work on a text");
    }
  }

 private:
  [[noreturn]] void Fail(std::string_view what) const {
    throw ValueError(fmt::format("`{}` {}", InfoOf(builtin_).name, what));
  }
  std::string_view TextOf(const Value& value) const {
    if (!value.is_text()) Fail(fmt::format("needs a text here, not {}", TypeName(value)));
    Spend(value.weight());
    return value.text();
  }
  int64_t IntegerOf(const Value& value) const {
    if (!value.is_integral()) Fail(fmt::format("needs an integer here, not {}", TypeName(value)));
    return value.integer();
  }

  Value Number() const {
    const std::optional<Value> number = ReadNumber(Trim(text_));
    if (!number || (builtin_ == Builtin::kInt && !number->is_int())) {
      Fail(fmt::format("cannot read {} as {}", Brief(self_),
                       builtin_ == Builtin::kInt ? "an integer" : "a number"));
    }
    return builtin_ == Builtin::kInt ? *number : Value::Decimal(number->number());
  }

  Value Position() const {
    const size_t at = FindPart(text_, TextOf(arguments_[1]));
    if (at != kNowhere)
      return Value::Int(static_cast<int64_t>(CountCodePoints(text_.substr(0, at))));
    if (builtin_ == Builtin::kIndex)
      Fail(fmt::format("did not find {} in the text", Brief(arguments_[1])));
    return Value::Int(-1);
  }

  Value Count() const {
    const std::string_view part = TextOf(arguments_[1]);
    if (part.empty()) return Value::Int(static_cast<int64_t>(self_.size()) + 1);
    int64_t count = 0;
    for (size_t at = 0; (at = FindPart(text_, part, at)) != kNowhere; at += part.size()) ++count;
    Spend(count);
    return Value::Int(count);
  }

  // Where the run of spaces, or of other characters, that starts at `at` ends.
  size_t EndOfRun(size_t at, bool spaces) const {
    for (size_t next = at; at < text_.size() && IsSpace(NextCodePoint(text_, next)) == spaces;)
      at = next;
    return at;
  }

  Value Split() const {
    Value parts = Value::List({});
    if (arguments_.size() == 1) {
      for (size_t at = EndOfRun(0, true); at < text_.size();) {
        const size_t end = EndOfRun(at, false);
        parts.Append(Value::Text(text_.substr(at, end - at)));
        at = EndOfRun(end, true);
      }
      return parts;
    }
    const std::string_view separator = TextOf(arguments_[1]);
    if (separator.empty())
      Fail("needs a separator that is not empty; list(text) gives the characters");
    const auto most = static_cast<uint64_t>(arguments_.size() > 2 ? IntegerOf(arguments_[2]) : -1);
    size_t at = 0;
    for (size_t end = 0;
         parts.size() < most && (end = FindPart(text_, separator, at)) != kNowhere;) {
      parts.Append(Value::Text(text_.substr(at, end - at)));
      at = end + separator.size();
    }
    parts.Append(Value::Text(text_.substr(at)));
    return parts;
  }

  Value Lines() const {
    Value lines = Value::List({});
    for (std::string_view rest = text_; !rest.empty();) {
      std::string_view line = TakeLine(rest);
      if (line.ends_with('\r')) line.remove_suffix(1);
      lines.Append(Value::Text(line));
    }
    return lines;
  }

  Value Join() const {
    const Value parts = Items(arguments_[1]);
    std::string out;
    for (size_t i = 0; i < parts.size(); ++i) {
      out.append(i == 0 ? "" : text_).append(TextOf(parts.items()[i]));
      ExpectTextBytes(out.size());
    }
    return Value::Text(out);
  }

  Value Replace() const {
    const std::string_view old = TextOf(arguments_[1]);
    const std::string_view fresh = TextOf(arguments_[2]);
    if (old.empty()) Fail("needs something to replace, not an empty text");
    std::string out;
    size_t at = 0;
    for (size_t end = 0; (end = FindPart(text_, old, at)) != kNowhere; at = end + old.size()) {
      out.append(text_.substr(at, end - at)).append(fresh);
      ExpectTextBytes(out.size());
    }
    return Value::Text(out.append(text_.substr(at)));
  }

  Value Strip() const {
    const auto stripped = [this](size_t place) {
      const std::string_view character = self_.Characters(place, place + 1);
      if (arguments_.size() == 1) return Trim(character).empty();
      return FindPart(TextOf(arguments_[1]), character) != kNowhere;
    };
    if (arguments_.size() > 1) TextOf(arguments_[1]);
    size_t begin = 0;
    size_t end = self_.size();
    while (builtin_ != Builtin::kRstrip && begin < end && stripped(begin)) ++begin;
    while (builtin_ != Builtin::kLstrip && begin < end && stripped(end - 1)) --end;
    return Value::Text(self_.Characters(begin, end));
  }

  Value Pad() const {
    const int64_t width = IntegerOf(arguments_[1]);
    const std::string_view fill = arguments_.size() > 2 ? TextOf(arguments_[2]) : " ";
    if (CountCodePoints(fill) != 1) Fail("fills with exactly one character");
    if (width <= static_cast<int64_t>(self_.size())) return self_;
    ExpectTextBytes(width);
    const size_t padding = width - self_.size();
    // Python puts an odd space on the left when the width is odd.
    const size_t centred = padding / 2 + (padding & width & 1);
    const size_t left = builtin_ == Builtin::kLjust   ? 0
                        : builtin_ == Builtin::kRjust ? padding
                                                      : centred;
    return Value::Text(Repeated(fill, left).append(text_).append(Repeated(fill, padding - left)));
  }

  Value HasEnd() const {
    const auto choices = arguments_[1].is_list() ? arguments_[1].items() : arguments_.subspan(1);
    return Value::Bool(std::any_of(choices.begin(), choices.end(), [this](const Value& end) {
      return builtin_ == Builtin::kStartswith ? text_.starts_with(TextOf(end))
                                              : text_.ends_with(TextOf(end));
    }));
  }

  Builtin builtin_;
  std::span<const Value> arguments_;
  const Value& self_;
  std::string_view text_;
};

template <typename Number>
std::optional<Number> ReadWhole(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

}  // namespace

Value CallOnText(Builtin builtin, std::span<const Value> arguments) {
  return TextCall(builtin, arguments).Run();
}

std::optional<Value> ReadNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != kNowhere) return std::nullopt;
  if (text.find_first_of(".eE") == kNowhere) {
    const std::optional<int64_t> integer = ReadWhole<int64_t>(text);
    return integer ? std::optional(Value::Int(*integer)) : std::nullopt;
  }
  const std::optional<double> decimal = ReadWhole<double>(text);
  return decimal ? std::optional(Value::Decimal(*decimal)) : std::nullopt;
}

}  // namespace puzzled::language
