// The fast path for expressions that make nothing and change nothing, such as
// `0 <= r + dr < n and grid[r + dr][c] != "#"`. Their values stay in registers. On anything
// unusual, errors included, it gives up, and the expression is evaluated again in the general way.
#include "language/run/interpreter.h"

namespace puzzled::language {
namespace {

using Plain = Value::Plain;

Plain PlainInt(int64_t number) { return {Value::Type::kInt, number}; }
Plain PlainBool(bool truth) { return {Value::Type::kBool, truth ? 1 : 0}; }

Plain QuickArithmetic(BinaryOp op, int64_t a, int64_t b) {
  int64_t result = 0;
  // Dividing in 32 bits is several times as fast on many processors.
  const bool divides = b != 0 && static_cast<uint64_t>(a | b) >> 32 == 0;
  switch (op) {
    case BinaryOp::kAdd:
      return __builtin_add_overflow(a, b, &result) ? Plain() : PlainInt(result);
    case BinaryOp::kSubtract:
      return __builtin_sub_overflow(a, b, &result) ? Plain() : PlainInt(result);
    case BinaryOp::kMultiply:
      return __builtin_mul_overflow(a, b, &result) ? Plain() : PlainInt(result);
    case BinaryOp::kFloorDivide:
      return divides ? PlainInt(static_cast<uint32_t>(a) / static_cast<uint32_t>(b)) : Plain();
    case BinaryOp::kModulo:
      return divides ? PlainInt(static_cast<uint32_t>(a) % static_cast<uint32_t>(b)) : Plain();
    case BinaryOp::kBitAnd:
      return PlainInt(a & b);
    case BinaryOp::kBitOr:
      return PlainInt(a | b);
    case BinaryOp::kBitXor:
      return PlainInt(a ^ b);
    default:
      return {};
  }
}

bool CompareIntegers(CompareOp op, int64_t a, int64_t b) {
  // For each operator in turn, one bit for each of: less, equal, greater.
  constexpr uint32_t kOutcomes = 0b110'100'011'001'101'010;
  return (kOutcomes >> (static_cast<int>(op) * 3 + (a > b ? 1 : 0) + (a >= b ? 1 : 0)) & 1) != 0;
}

}  // namespace

[[gnu::always_inline]] inline Plain Interpreter::QuickOperand(const Expr& expr) {
  if (expr.kind == ExprKind::kLocal) return frame_.slots[expr.index].plain();
  return expr.kind == ExprKind::kLiteral ? expr.value.plain() : Quick(expr);
}

Plain Interpreter::Quick(const Expr& expr) {
  if (expr.constant) {
    if (expr.kind == ExprKind::kConstant) return instance_.constant(expr.index).plain();
    const Folded* folded = instance_.folded(expr);
    return folded == nullptr ? Plain() : folded->value.plain();
  }
  const Expr* const operands = expr.operands.data();
  switch (expr.kind) {
    case ExprKind::kBinary: {
      const Plain left = QuickOperand(operands[0]);
      if (left.type != Value::Type::kInt) return {};
      const Plain right = QuickOperand(operands[1]);
      return right.type == Value::Type::kInt ? QuickArithmetic(expr.binary, left.bits, right.bits)
                                             : Plain();
    }
    case ExprKind::kCompare: {
      Plain left = QuickOperand(operands[0]);
      const Expr* next = operands + 1;
      for (const CompareOp op : expr.comparisons) {
        const Plain right = QuickOperand(*next++);
        const bool integers = left.type == Value::Type::kInt && right.type == Value::Type::kInt &&
                              op < CompareOp::kIn;
        const Plain holds = integers ? PlainBool(CompareIntegers(op, left.bits, right.bits))
                                     : QuickComparison(expr, op, left, right);
        if (holds.bits == 0) return holds;
        left = right;
      }
      return PlainBool(true);
    }
    case ExprKind::kAnd:
    case ExprKind::kOr: {
      Plain value;
      for (const Expr& operand : expr.operands) {
        value = QuickOperand(operand);
        if (value.type == Value::Type::kAbsent ||
            Truth(Value::Lent(value)) == (expr.kind == ExprKind::kOr))
          break;
      }
      return value;
    }
    case ExprKind::kIndex:
      return QuickItem(expr);
    default:
      return QuickRare(expr);
  }
}

[[gnu::noinline]] Plain Interpreter::QuickComparison(const Expr& expr, CompareOp op, Plain left,
                                                     Plain right) {
  if (left.type == Value::Type::kAbsent || right.type == Value::Type::kAbsent ||
      right.type == Value::Type::kIterator)
    return {};
  Locate(expr.location);
  return PlainBool(Compare(op, Value::Lent(left), Value::Lent(right)));
}

[[gnu::noinline]] Plain Interpreter::QuickItem(const Expr& expr) {
  if (expr.in_array) {
    const Variable& variable = instance_.variables()[expr.index];
    if (state_.is_open(expr.index)) return {};
    size_t cell = 0;
    size_t stride = 1;
    const Expr* part = &expr;
    for (size_t depth = variable.dimensions.size(); depth-- > 0; part = part->operands.data()) {
      if (part->kind != ExprKind::kIndex || !variable.keys[depth].is_absent()) return {};
      const Plain index = QuickOperand(part->operands[1]);
      if (index.type != Value::Type::kInt ||
          static_cast<uint64_t>(index.bits) >= variable.dimensions[depth])
        return {};
      cell += index.bits * stride;
      stride *= variable.dimensions[depth];
    }
    return part->kind == ExprKind::kVariable ? state_.ReadCell(variable, cell).plain() : Plain();
  }
  const Value container = Value::Lent(QuickOperand(expr.operands[0]));
  if (container.is_absent()) return {};
  const Value index = Value::Lent(QuickOperand(expr.operands[1]));
  if (container.is_dict() && !index.is_absent()) {
    const std::optional<size_t> place = container.Find(index);
    return place ? container.values()[*place].plain() : Plain();
  }
  if (!index.is_int() || !(container.is_list() || container.is_text())) return {};
  const uint64_t place =
      index.integer() + (expr.from_end && index.integer() < 0 ? container.size() : 0);
  if (place >= container.size()) return {};
  if (container.is_list()) return container.items()[place].plain();
  const std::string_view character = container.Characters(place, place + 1);
  return character.size() == 1 ? Value::Text(character).plain()
                               : Plain();  // Those are never freed.
}

[[gnu::noinline]] Plain Interpreter::QuickRare(const Expr& expr) {
  if (expr.kind == ExprKind::kVariable) {
    const Variable& variable = instance_.variables()[expr.index];
    if (!variable.interned())
      return variable.dimensions.empty() ? state_.ReadCell(variable, 0).plain() : Plain();
    Value scratch;  // It is given only a frozen value.
    return state_.Read(expr.index, scratch).plain();
  }
  const Value operand = Value::Lent(QuickOperand(expr.operands[0]));
  if (operand.is_absent()) return {};
  if (expr.builtin == Builtin::kLen)
    return operand.is_collection() || operand.is_text()
               ? PlainInt(static_cast<int64_t>(operand.size()))
               : Plain();
  if (expr.kind == ExprKind::kUnary && expr.unary == UnaryOp::kNot)
    return PlainBool(!Truth(operand));
  if (!operand.is_int() || operand.integer() == INT64_MIN) return {};
  return PlainInt(expr.builtin == Builtin::kAbs ? std::abs(operand.integer()) : -operand.integer());
}

}  // namespace puzzled::language
