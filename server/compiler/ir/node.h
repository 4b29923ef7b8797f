// The pure half of the IR: operations on 64-bit integers and decimals.
//
// Every operation is total and stays within its node's range whatever happens, so a node may be
// computed early, twice or needlessly. Whether the rules *failed* is a separate statement's job.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace puzzled::compiler {

using NodeId = uint32_t;
inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

// Booleans are the integers 0 and 1. Integers wrap, and shifts count modulo 64.
enum class Op : uint8_t {
  kConstant,  // The immediate; a decimal's bits.
  kWord,      // Word number `immediate` of the state that the function was given.
  kGoal,      // Word number `immediate` of `Frame::goal`.
  kVariable,  // Set by a jump or a call.
  kAdd,
  kSubtract,
  kMultiply,
  kFloorDivide,  // This and `kModulo` take a divisor that would trap as 1.
  kModulo,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kMin,
  kMax,
  kClamp,  // The operand if it lies in 0..immediate, else the immediate.
  kEqual,
  kLess,
  kAddOverflows,
  kSubtractOverflows,
  kMultiplyOverflows,
  kCountOnes,
  kTrailingZeros,
  kField,   // (word, shift): a cell `immediate` bits wide.
  kInsert,  // (word, shift, value, its greatest): the word with that cell replaced.
  kSelect,  // (boolean, if true, if false)
  kChoose,  // (index, first, second, ...)
  kTable,   // (index) into table number `immediate`.
  kToDecimal,
  kToInteger,  // Towards zero, and saturating.
  kDecimalAdd,
  kDecimalSubtract,
  kDecimalMultiply,
  kDecimalDivide,
  kDecimalNegate,
  kDecimalAbs,
  kDecimalSqrt,
  kDecimalFloor,
  kDecimalEqual,
  kDecimalLess,
};

struct Range {
  int64_t low = std::numeric_limits<int64_t>::min();
  int64_t high = std::numeric_limits<int64_t>::max();

  bool operator==(const Range&) const = default;
  bool Holds(int64_t value) const { return low <= value && value <= high; }
  bool Covers(Range other) const { return low <= other.low && other.high <= high; }
  uint64_t Span() const { return static_cast<uint64_t>(high) - static_cast<uint64_t>(low); }
  Range With(Range other) const {
    return {low < other.low ? low : other.low, high > other.high ? high : other.high};
  }
};

inline constexpr Range kBooleanRange{0, 1};

struct Node {
  Op op = Op::kConstant;
  bool decimal = false;
  int64_t immediate = 0;
  std::vector<NodeId> operands;
  Range range;

  // A node that depends on nothing but one `source` of small range knows its value for each value
  // of that source. This gives exact ranges, and lets a table stand in for `steps` operations.
  NodeId source = kNoNode;
  std::vector<int64_t> values;
  uint32_t steps = 0;
};

// The value of an operation other than a leaf or a table.
int64_t Fold(Op op, int64_t immediate, std::span<const int64_t> operands);

// A range that holds the value of such an operation, given its operands' ranges.
Range Bound(Op op, int64_t immediate, std::span<const Range> operands);

}  // namespace puzzled::compiler
