// The language's operators and built-ins, as pure functions on values. All throw `ValueError`.
//
// They mean what they mean in Python, with 64-bit integers whose overflow is an error, and finite
// decimals. In detail:
// - `&`, `|` and `^` of two booleans give a boolean; all other arithmetic on booleans, an integer.
// - `/` turns each operand into a decimal, then divides. `**` with a decimal is `std::pow`.
// - `//` and `%` on decimals follow CPython, from `std::fmod`.
// - A negative shift is an error; `<<` that loses a bit overflows; `>>` by 64 or more gives 0 or
// -1.
// - `sum` adds from left to right, starting at the integer 0. `min` and `max` keep the first of
//   equals. `int` rounds toward zero, and `floor` gives an integer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "language/values/value.h"

namespace puzzled::language {

enum class UnaryOp : uint8_t { kNegate, kPlus, kInvert, kNot };

enum class BinaryOp : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kPower,
  kShiftLeft,
  kShiftRight,
  kBitAnd,
  kBitOr,
  kBitXor,
  kRange,  // a..b
};

enum class CompareOp : uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kIn,
  kNotIn,
};

// A method's first argument is the value before the dot.
enum class Builtin : uint8_t {
  kAbs,
  kMin,  // Of one iterable, or of two or more arguments. Keyword: `default`.
  kMax,
  kSum,  // (items[, start])
  kAny,
  kAll,
  kLen,
  kRange,  // (stop), (start, stop[, step])
  kList,
  kEnumerate,  // (items[, start])
  kZip,        // Stops at the shortest.
  kReversed,
  kSorted,  // Keyword: `reverse`.
  kInt,
  kSqrt,
  kFloor,
  kIndex,  // .index(v); on a text, of a part of it.
  kCount,  // .count(v); likewise.
  // From here on, for constants and `show` only.
  kStr,
  kCombinations,
  kPermutations,
  kDistinct,
  kGrouped,
  kRowNumbers,  // Of a parameter, by its name. The interpreter answers this one itself.
  kItems,
  kKeys,
  kValues,
  kGet,
  kSplit,
  kJoin,
  kStrip,
  kLjust,
  kRjust,
  kCenter,
  kLower,
  kUpper,
  kStartswith,
  kEndswith,
  kLstrip,
  kRstrip,
  kSplitlines,
  kReplace,
  kFind,
  kIsdigit,
  kFloat,
};

struct BuiltinInfo {
  Builtin builtin;
  std::string_view name;
  bool is_method;
  int least_arguments;  // Not counting the value before a method's dot.
  int most_arguments;
  std::string_view keyword;  // The one keyword argument that it takes, if any.
};

std::span<const BuiltinInfo> Builtins();  // In the order of the enum.
inline const BuiltinInfo& InfoOf(Builtin builtin) {
  return Builtins()[static_cast<size_t>(builtin)];
}
inline bool ForConstantsOnly(Builtin builtin) { return builtin >= Builtin::kStr; }

std::string_view Spelling(UnaryOp op);
std::string_view Spelling(BinaryOp op);
std::string_view Spelling(CompareOp op);

bool Truth(const Value& value);
Value Unary(UnaryOp op, const Value& operand);
Value Binary(BinaryOp op, const Value& left, const Value& right);
bool Compare(CompareOp op, const Value& left, const Value& right);

// `item in container`: an item of a list, a key of a dict, or a part of a text.
bool Contains(const Value& container, const Value& item);

// `container[index]`, for a list, a text or a dict.
Value Index(const Value& container, const Value& index, bool allow_negative);

// The place that `index` names among `size` items.
size_t Place(const Value& index, size_t size, bool allow_negative);

// `container[start:stop:step]`; a part left out is `Value()`.
Value Slice(const Value& container, const Value& start, const Value& stop, const Value& step);

// The list that a loop walks: a list itself, a text's characters or a dict's keys.
Value Items(const Value& iterable);

// `Items` without repeats, in first-seen order.
Value Distinct(const Value& iterable);

// `Items`, which must number exactly `count`.
Value Unpack(const Value& iterable, size_t count);

// One field of an f-string: `{value:spec}`.
Value FormatField(const Value& value, std::string_view spec);

// The number of `arguments` must suit `InfoOf(builtin)`.
Value CallBuiltin(Builtin builtin, std::span<const Value> arguments, const Value& keyword = {});

}  // namespace puzzled::language
