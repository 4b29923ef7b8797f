// The operators.
#include "language/values/operations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "language/values/meter.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

[[noreturn]] void FailOverflow() {
  throw ValueError("integer overflow: the result does not fit in 64 bits");
}

[[noreturn]] void FailOperands(BinaryOp op, const Value& left, const Value& right) {
  throw ValueError(fmt::format("`{}` does not work on {} and {}", Spelling(op), TypeName(left),
                               TypeName(right)));
}

void NeedDivisor(bool is_zero) {
  if (is_zero) throw ValueError("division by zero");
}

int64_t IntegerPower(int64_t base, int64_t exponent) {
  if (exponent < 0) throw ValueError("an integer to a negative power; write the base as a decimal");
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1 && __builtin_mul_overflow(result, base, &result)) FailOverflow();
    if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) FailOverflow();
  }
  return result;
}

int64_t Shift(BinaryOp op, int64_t a, int64_t count) {
  if (count < 0) throw ValueError("a shift by a negative count");
  if (op == BinaryOp::kShiftRight) return a >> std::min<int64_t>(count, 63);
  if (a == 0) return 0;
  if (count > 63 || ((a << count) >> count) != a) FailOverflow();
  return a << count;
}

// Dividing in 32 bits is several times as fast on many processors.
bool DividesQuickly(int64_t a, int64_t b) {
  return b != 0 && static_cast<uint64_t>(a | b) >> 32 == 0;
}

[[gnu::always_inline]] inline int64_t IntegerArithmetic(BinaryOp op, int64_t a, int64_t b) {
  int64_t result = 0;
  switch (op) {
    case BinaryOp::kAdd:
      if (__builtin_add_overflow(a, b, &result)) FailOverflow();
      return result;
    case BinaryOp::kSubtract:
      if (__builtin_sub_overflow(a, b, &result)) FailOverflow();
      return result;
    case BinaryOp::kMultiply:
      if (__builtin_mul_overflow(a, b, &result)) FailOverflow();
      return result;
    case BinaryOp::kFloorDivide:
      if (DividesQuickly(a, b)) return static_cast<uint32_t>(a) / static_cast<uint32_t>(b);
      NeedDivisor(b == 0);
      if (b == -1 && a == std::numeric_limits<int64_t>::min()) FailOverflow();
      return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
    case BinaryOp::kModulo:
      if (DividesQuickly(a, b)) return static_cast<uint32_t>(a) % static_cast<uint32_t>(b);
      NeedDivisor(b == 0);
      result = b == -1 ? 0 : a % b;
      return result != 0 && (result < 0) != (b < 0) ? result + b : result;
    case BinaryOp::kPower:
      return IntegerPower(a, b);
    case BinaryOp::kBitAnd:
      return a & b;
    case BinaryOp::kBitOr:
      return a | b;
    case BinaryOp::kBitXor:
      return a ^ b;
    default:
      return Shift(op, a, b);
  }
}

double DecimalDivision(BinaryOp op, double a, double b) {
  NeedDivisor(b == 0);
  if (op == BinaryOp::kDivide) return a / b;
  const double rest = std::fmod(a, b);
  const bool wraps = rest != 0 && (rest < 0) != (b < 0);
  if (op == BinaryOp::kModulo) return rest == 0 ? std::copysign(0.0, b) : wraps ? rest + b : rest;
  // This is whole but for rounding, so the nearest whole number is the answer.
  const double quotient = (a - rest) / b - (wraps ? 1 : 0);
  if (quotient == 0) return std::copysign(0.0, a / b);
  const double below = std::floor(quotient);
  return quotient - below > 0.5 ? below + 1 : below;
}

Value DecimalArithmetic(BinaryOp op, const Value& left, const Value& right) {
  const double a = left.number();
  const double b = right.number();
  switch (op) {
    case BinaryOp::kAdd:
      return Value::Decimal(a + b);
    case BinaryOp::kSubtract:
      return Value::Decimal(a - b);
    case BinaryOp::kMultiply:
      return Value::Decimal(a * b);
    case BinaryOp::kDivide:
    case BinaryOp::kFloorDivide:
    case BinaryOp::kModulo:
      return Value::Decimal(DecimalDivision(op, a, b));
    case BinaryOp::kPower:
      NeedDivisor(a == 0 && b < 0);
      if (a < 0 && b != std::floor(b)) throw ValueError("a negative number to a fractional power");
      return Value::Decimal(std::pow(a, b));
    default:
      FailOperands(op, left, right);
  }
}

[[gnu::noinline]] Value InclusiveRange(int64_t first, int64_t last) {
  if (last < first) return Value::List({});
  const uint64_t gap = static_cast<uint64_t>(last) - static_cast<uint64_t>(first);
  ExpectItems(std::min<uint64_t>(gap, kMaxItems) + 1);
  std::vector<Value> items;
  items.reserve(gap + 1);
  for (uint64_t i = 0; i <= gap; ++i) items.push_back(Value::Int(first + static_cast<int64_t>(i)));
  return Value::List(std::move(items));
}

Value Concatenate(const Value& left, const Value& right) {
  if (left.is_text()) {
    ExpectTextBytes(left.text().size() + right.text().size());
    return Value::Text(std::string(left.text()).append(right.text()));
  }
  ExpectItems(left.size() + right.size());
  std::vector<Value> items;
  items.reserve(left.size() + right.size());
  for (const Value* part : {&left, &right}) {
    items.insert(items.end(), part->items().begin(), part->items().end());
  }
  return Value::List(std::move(items));
}

Value Repeat(const Value& sequence, int64_t count) {
  // Any count past this is too many for all but an empty sequence.
  const size_t times = std::clamp<int64_t>(count, 0, std::max(kMaxTextBytes, kMaxItems) + 1);
  if (sequence.is_text()) {
    ExpectTextBytes(sequence.text().size() * times);
    return Value::Text(Repeated(sequence.text(), times));
  }
  const size_t size = sequence.size() * times;
  ExpectItems(size);
  std::vector<Value> items;
  items.reserve(size);
  while (items.size() < size)
    items.insert(items.end(), sequence.items().begin(), sequence.items().end());
  return Value::List(std::move(items));
}

bool IsSequence(const Value& value) { return value.is_list() || value.is_text(); }

// Kept apart, so that the common case of two integers needs no stack frame.
[[gnu::noinline]] Value OtherArithmetic(BinaryOp op, const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return DecimalArithmetic(op, left, right);
  if (op == BinaryOp::kAdd && IsSequence(left) && left.type() == right.type()) {
    return Concatenate(left, right);
  }
  if (op == BinaryOp::kMultiply) {
    if (IsSequence(left) && right.is_integral()) return Repeat(left, right.integer());
    if (IsSequence(right) && left.is_integral()) return Repeat(right, left.integer());
  }
  FailOperands(op, left, right);
}

}  // namespace

std::string_view Spelling(UnaryOp op) {
  constexpr std::string_view kSpellings[] = {"-", "+", "~", "not"};
  return kSpellings[static_cast<size_t>(op)];
}

std::string_view Spelling(BinaryOp op) {
  static constexpr std::string_view kSpellings[] = {"+",  "-",  "*", "/", "//", "%", "**",
                                                    "<<", ">>", "&", "|", "^",  ".."};
  return kSpellings[static_cast<size_t>(op)];
}

std::string_view Spelling(CompareOp op) {
  static constexpr std::string_view kSpellings[] = {
      "==", "!=", "<", "<=", ">", ">=", "in", "not in"};
  return kSpellings[static_cast<size_t>(op)];
}

bool Truth(const Value& value) {
  if (value.is_integral()) return value.boolean();
  if (value.is_decimal()) return value.number() != 0;
  return !value.is_none() && value.size() != 0;
}

Value Unary(UnaryOp op, const Value& operand) {
  if (op == UnaryOp::kNot) return Value::Bool(!Truth(operand));
  if (operand.is_integral()) {
    const int64_t value = operand.integer();
    if (op == UnaryOp::kNegate) return Value::Int(IntegerArithmetic(BinaryOp::kSubtract, 0, value));
    return Value::Int(op == UnaryOp::kPlus ? value : ~value);
  }
  if (!operand.is_decimal() || op == UnaryOp::kInvert) {
    throw ValueError(fmt::format("`{}` does not work on {}", Spelling(op), TypeName(operand)));
  }
  return op == UnaryOp::kPlus ? operand : Value::Decimal(-operand.number());
}

Value Binary(BinaryOp op, const Value& left, const Value& right) {
  if (left.is_integral() && right.is_integral() && op != BinaryOp::kDivide) {
    if (op == BinaryOp::kRange) return InclusiveRange(left.integer(), right.integer());
    const int64_t result = IntegerArithmetic(op, left.integer(), right.integer());
    const bool logical = op >= BinaryOp::kBitAnd && left.is_bool() && right.is_bool();
    return logical ? Value::Bool(result != 0) : Value::Int(result);
  }
  return OtherArithmetic(op, left, right);
}

bool Compare(CompareOp op, const Value& left, const Value& right) {
  if (op >= CompareOp::kIn) return Contains(right, left) == (op == CompareOp::kIn);
  if (left.weight() > 1) Spend(std::min(left.weight(), right.weight()));
  if (op <= CompareOp::kNotEqual) return (left == right) == (op == CompareOp::kEqual);
  const int order = Order(left, right);
  if (order == 0) return op == CompareOp::kLessEqual || op == CompareOp::kGreaterEqual;
  return (order < 0) == (op <= CompareOp::kLessEqual);
}

bool Contains(const Value& container, const Value& item) {
  if (container.is_list() || container.is_dict()) return container.Find(item).has_value();
  if (!container.is_text() || !item.is_text()) {
    throw ValueError(
        fmt::format("`in` cannot look for {} in {}", TypeName(item), TypeName(container)));
  }
  Spend(container.weight());
  return FindPart(container.text(), item.text()) != std::string_view::npos;
}

}  // namespace puzzled::language
