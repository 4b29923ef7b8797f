#include "compiler/ir/plain_evaluation.h"

#include <bit>
#include <cmath>
#include <stdexcept>

namespace puzzled::compiler {
namespace {

__extension__ using Wide = __int128;  // Holds the exact result of any one operation.

int64_t Wrap(Wide exact) { return static_cast<int64_t>(exact); }
Wide PowerOfTwo(Wide exponent) { return Wide{1} << exponent; }

Wide Floor(Wide a, Wide b) {
  if (b < 0) return Floor(-a, -b);
  return a >= 0 ? a / b : -((-a + b - 1) / b);
}

int Bit(Wide value, Wide place) { return place < 64 ? static_cast<int>(value >> place & 1) : 0; }

// Every NaN is given as the same one, since nothing in the IR can tell them apart.
int64_t BitsOf(double value) { return std::bit_cast<int64_t>(std::isnan(value) ? NAN : value); }

}  // namespace

int64_t EvaluatePlainly(Op op, int64_t immediate, const std::vector<int64_t>& operands) {
  const Wide a = operands[0];
  const Wide b = operands.size() > 1 ? operands[1] : 0;
  const auto x = std::bit_cast<double>(Wrap(a));
  const auto y = std::bit_cast<double>(Wrap(b));
  const Wide divisor = b == 0 || Floor(a, b) > INT64_MAX ? 1 : b;
  const Wide shift = b - Floor(b, 64) * 64;
  Wide total = 0;
  // clang-format off
  switch (op) {
    case Op::kAdd: return Wrap(a + b);
    case Op::kSubtract: return Wrap(a - b);
    case Op::kMultiply: return Wrap(a * b);
    case Op::kFloorDivide: return Wrap(Floor(a, divisor));
    case Op::kModulo: return Wrap(a - Floor(a, divisor) * divisor);
    case Op::kAnd: return Wrap(a & b);
    case Op::kOr: return Wrap(a | b);
    case Op::kXor: return Wrap(a ^ b);
    case Op::kShiftLeft: return Wrap(a * PowerOfTwo(shift));
    case Op::kShiftRight: return Wrap(Floor(a, PowerOfTwo(shift)));
    case Op::kMin: return Wrap(a < b ? a : b);
    case Op::kMax: return Wrap(a < b ? b : a);
    case Op::kClamp: return a < 0 || a > immediate ? immediate : Wrap(a);
    case Op::kEqual: return a == b;
    case Op::kLess: return a < b;
    case Op::kAddOverflows: return Wrap(a + b) != a + b;
    case Op::kSubtractOverflows: return Wrap(a - b) != a - b;
    case Op::kMultiplyOverflows: return Wrap(a * b) != a * b;
    case Op::kCountOnes:
      for (int place = 0; place < 64; ++place) total += Bit(a, place);
      return Wrap(total);
    case Op::kTrailingZeros:
      while (total < 64 && Bit(a, total) == 0) ++total;
      return Wrap(total);
    case Op::kField:
      for (int place = 0; place < immediate; ++place) total += Bit(a, shift + place) * PowerOfTwo(place);
      return Wrap(total);
    case Op::kInsert:
      return Wrap(a + (operands[2] - EvaluatePlainly(Op::kField, immediate, operands)) * PowerOfTwo(shift));
    case Op::kSelect: return operands[a != 0 ? 1 : 2];
    case Op::kChoose: return operands.at(1 + operands[0]);
    case Op::kToDecimal: return BitsOf(static_cast<double>(a));
    case Op::kToInteger:
      if (std::isnan(x)) return 0;
      return x >= 0x1p63 ? INT64_MAX : x <= -0x1p63 ? INT64_MIN : std::llround(std::trunc(x));
    case Op::kDecimalAdd: return BitsOf(x + y);
    case Op::kDecimalSubtract: return BitsOf(x - y);
    case Op::kDecimalMultiply: return BitsOf(x * y);
    case Op::kDecimalDivide: return BitsOf(x / y);
    case Op::kDecimalNegate: return BitsOf(-x);
    case Op::kDecimalAbs: return BitsOf(std::fabs(x));
    case Op::kDecimalSqrt: return BitsOf(std::sqrt(x));
    case Op::kDecimalFloor: return BitsOf(std::floor(x));
    case Op::kDecimalEqual: return x == y;
    case Op::kDecimalLess: return x < y;
    default: throw std::logic_error("a leaf or a table has no value of its own");
  }
  // clang-format on
}

}  // namespace puzzled::compiler
