// The module `math`.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "language/library/library.h"
#include "language/values/errors.h"
#include "language/values/operations.h"

namespace puzzled::language {
namespace math_module {
namespace {

using enum BuiltinInfo::Trait;
using Args = const Arguments&;

// A result may be infinite only where the first argument is.
Value Result(Args args, double result) {
  if (std::isnan(result) || (std::isinf(result) && !std::isinf(args.Number(args[0]))))
    ThrowError("`{}` has no finite result for {}", args.callee(), Brief(args[0]));
  return Value::Unbounded(result);
}

template <double (*kFunction)(double)>
Value OfOne(Args args) {
  return Result(args, kFunction(args.Number(args[0])));
}

template <double (*kFunction)(double, double)>
Value OfTwo(Args args) {
  return Result(args, kFunction(args.Number(args[0]), args.Number(args[1])));
}

template <double (*kRound)(double)>
Value ToWhole(Args args) {
  return Value::Int(args[0].is_integral() ? args[0].integer()
                                          : WholeOf(kRound(args.Number(args[0]))));
}

double Degrees(double angle) { return angle * (180 / std::numbers::pi); }
double Radians(double angle) { return angle * (std::numbers::pi / 180); }

Value Sqrt(Args args) {
  if (args.Number(args[0]) < 0) ThrowError("the square root of a negative number");
  return Value::Unbounded(std::sqrt(args[0].number()));
}

Value Log(Args args) {
  const double base = args.size() > 1 ? std::log(args.Number(args[1])) : 1;
  return Result(args, std::isinf(base) ? std::nan("") : std::log(args.Number(args[0])) / base);
}

int64_t Natural(Args args, size_t place) {
  if (args.Integer(args[place]) < 0)
    ThrowError("`{}` does not work on a negative number", args.callee());
  return args[place].integer();
}

Value Whole(__int128_t number) {
  if (number > INT64_MAX) ThrowOverflow();
  return Value::Int(static_cast<int64_t>(number));
}

Value IntegerSqrt(Args args) {
  return Value::Int(static_cast<int64_t>(std::sqrt(static_cast<long double>(Natural(args, 0)))));
}

Value Permutations(Args args) {
  const int64_t n = Natural(args, 0);
  const int64_t k = args.Get(1).is_given() ? Natural(args, 1) : n;
  Value count = Value::Int(k > n ? 0 : 1);
  for (int64_t i = 0; k <= n && i < k; ++i)
    count = Whole(static_cast<__int128_t>(count.integer()) * (n - i));
  return count;
}

Value Combinations(Args args) {
  const int64_t n = Natural(args, 0);
  const int64_t k = Natural(args, 1);
  Value count = Value::Int(k > n ? 0 : 1);
  for (int64_t i = 0; i < std::min(k, n - k); ++i)
    count = Whole(static_cast<__int128_t>(count.integer()) * (n - i) / (i + 1));
  return count;
}

template <bool kMultiple>
Value Common(Args args) {
  Value result = Value::Int(kMultiple ? 1 : 0);
  for (const Value& number : args.positional()) {
    const int64_t size =
        Unary(args.Integer(number) < 0 ? UnaryOp::kNegate : UnaryOp::kPlus, number).integer();
    const int64_t divisor = std::gcd(result.integer(), size);
    result = !kMultiple || divisor == 0
                 ? Value::Int(divisor)
                 : Whole(static_cast<__int128_t>(result.integer() / divisor) * size);
  }
  return result;
}

Value Product(Args args) {
  Value total = args.Named("start").is_absent() ? Value::Int(1) : args.Named("start");
  ForEach(args[0], [&](const Value& item) { total = Binary(BinaryOp::kMultiply, total, item); });
  return total;
}

// Keeps the exact sum as decimals that do not overlap, by Shewchuk's method.
Value ExactSum(Args args) {
  std::vector<double> partials;
  ForEach(args[0], [&](const Value& item) {
    double x = Value::Decimal(args.Number(item)).number();
    size_t kept = 0;
    for (double y : partials) {
      if (std::fabs(x) < std::fabs(y)) std::swap(x, y);
      const double high = x + y;
      if (const double low = y - (high - x); low != 0) partials[kept++] = low;
      x = Value::Decimal(high).number();
    }
    partials.resize(kept);
    partials.push_back(x);
  });
  return Value::Decimal(
      static_cast<double>(std::accumulate(partials.begin(), partials.end(), 0.0L)));
}

Value Length(Args args, std::span<const Value> parts) {
  long double squares = 0;
  for (const Value& part : parts)
    squares += static_cast<long double>(args.Number(part)) * part.number();
  return Value::Decimal(static_cast<double>(std::sqrt(squares)));
}

Value Distance(Args args) {
  const Value from = Gathered(Flavor::kTuple, args[0]);
  const Value to = Unpack(args[1], from.size());
  std::vector<Value> gaps;
  gaps.reserve(from.size());
  for (size_t i = 0; i < from.size(); ++i)
    gaps.push_back(Value::Decimal(args.Number(from.items()[i]) - args.Number(to.items()[i])));
  return Length(args, gaps);
}

Value IsClose(Args args) {
  const double a = args.Number(args[0]);
  const double b = args.Number(args[1]);
  const auto tolerance = [&](std::string_view name, double otherwise) {
    return args.Named(name).is_absent() ? otherwise : args.Number(args.Named(name));
  };
  const double allowed = std::max(tolerance("rel_tol", 1e-9) * std::max(std::fabs(a), std::fabs(b)),
                                  tolerance("abs_tol", 0));
  return Value::Bool(a == b || (std::isfinite(a - b) && std::fabs(a - b) <= allowed));
}

constexpr int kMany = BuiltinInfo::kMany;

constexpr BuiltinInfo kTable[] = {
    {"math", "sqrt", Sqrt, 1, 1, kDecimal, "", Builtin::kSqrt},
    {"math", "floor", ToWhole<::floor>, 1, 1, 0, "", Builtin::kFloor},
    {"math", "ceil", ToWhole<::ceil>, 1, 1},
    {"math", "trunc", ToWhole<::trunc>, 1, 1},
    {"math", "fabs", OfOne<::fabs>, 1, 1, kDecimal},
    {"math", "exp", OfOne<::exp>, 1, 1, kDecimal},
    {"math", "log", Log, 1, 2, kDecimal},
    {"math", "log2", OfOne<::log2>, 1, 1, kDecimal},
    {"math", "log10", OfOne<::log10>, 1, 1, kDecimal},
    {"math", "log1p", OfOne<::log1p>, 1, 1, kDecimal},
    {"math", "cbrt", OfOne<::cbrt>, 1, 1, kDecimal},
    {"math", "sin", OfOne<::sin>, 1, 1, kDecimal},
    {"math", "cos", OfOne<::cos>, 1, 1, kDecimal},
    {"math", "tan", OfOne<::tan>, 1, 1, kDecimal},
    {"math", "asin", OfOne<::asin>, 1, 1, kDecimal},
    {"math", "acos", OfOne<::acos>, 1, 1, kDecimal},
    {"math", "atan", OfOne<::atan>, 1, 1, kDecimal},
    {"math", "sinh", OfOne<::sinh>, 1, 1, kDecimal},
    {"math", "cosh", OfOne<::cosh>, 1, 1, kDecimal},
    {"math", "tanh", OfOne<::tanh>, 1, 1, kDecimal},
    {"math", "degrees", OfOne<Degrees>, 1, 1, kDecimal},
    {"math", "radians", OfOne<Radians>, 1, 1, kDecimal},
    {"math", "atan2", OfTwo<::atan2>, 2, 2, kDecimal},
    {"math", "pow", OfTwo<::pow>, 2, 2, kDecimal},
    {"math", "fmod", OfTwo<::fmod>, 2, 2, kDecimal},
    {"math", "copysign", OfTwo<::copysign>, 2, 2, kDecimal},
    {"math", "hypot", [](Args args) { return Length(args, args.positional()); }, 0, kMany,
     kDecimal},
    {"math", "dist", Distance, 2, 2, kDecimal},
    {"math", "fsum", ExactSum, 1, 1, kDecimal},
    {"math", "prod", Product, 1, 1, 0, "start"},
    {"math", "isqrt", IntegerSqrt, 1, 1},
    {"math", "factorial", Permutations, 1, 1},
    {"math", "perm", Permutations, 1, 2},
    {"math", "comb", Combinations, 2, 2},
    {"math", "gcd", Common<false>, 0, kMany},
    {"math", "lcm", Common<true>, 0, kMany},
    {"math", "isclose", IsClose, 2, 2, 0, "rel_tol abs_tol"},
    {"math", "isinf", [](Args args) { return Value::Bool(std::isinf(args.Number(args[0]))); }, 1,
     1},
    {"math", "isfinite", [](Args args) { return Value::Bool(std::isfinite(args.Number(args[0]))); },
     1, 1},
    {"math", "isnan", [](Args args) { return Value::Bool(std::isnan(args.Number(args[0]))); }, 1,
     1},
};

}  // namespace
}  // namespace math_module

std::span<const BuiltinInfo> MathModule() { return math_module::kTable; }

}  // namespace puzzled::language
