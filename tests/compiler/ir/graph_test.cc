// Random expression graphs, against a plain evaluation of the expressions as they were asked for.
#include "compiler/ir/graph.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <random>

#include "compiler/ir/plain_evaluation.h"
#include "compiler/ir/stores.h"
#include "compiler/ir/sums.h"

namespace puzzled::compiler {
namespace {

constexpr uint64_t kGraphs = 400;
constexpr int kStepsPerGraph = 120;
constexpr size_t kSamples = 12;

using Samples = std::array<int64_t, kSamples>;  // A value for each of the random inputs.

bool Same(bool decimal, int64_t a, int64_t b) {
  const auto is_nan = [](int64_t bits) { return std::isnan(std::bit_cast<double>(bits)); };
  return a == b || (decimal && is_nan(a) && is_nan(b));
}

// What the graph gave for an expression, beside that expression's own values.
struct Expression {
  NodeId node;
  Samples values;
};

class RandomGraph {
 public:
  explicit RandomGraph(uint64_t seed) : random_(seed) {
    for (int i = 0; i < 4; ++i) Keep(NewVariable());
    for (const int64_t value : {0, 1, -1}) Keep(Constant(value));
    for (const double value : {0.0, -0.5, 0x1p63}) {
      Keep({graph.Decimal(value), Constant(std::bit_cast<int64_t>(value)).values});
    }
    for (size_t index = 0; index < 2; ++index) {
      Samples values{};
      for (int64_t& word : values) {
        for (int64_t cell = 0; cell < cells_; ++cell)
          word |= Within({0, greatest_}) << cell * width_;
      }
      words_.push_back({graph.Input(Op::kWord, index), values});
      inputs_[words_.back().node] = values;
    }
    for (int step = 0; step < kStepsPerGraph; ++step) Grow();
  }

  // Every node's values, from the operands that the graph gave it.
  std::vector<Samples> EvaluateNodes() const {
    std::vector<Samples> values(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id) {
      const Node& node = graph[id];
      for (size_t sample = 0; sample < kSamples; ++sample) {
        std::vector<int64_t> operands;
        operands.reserve(node.operands.size());
        for (const NodeId operand : node.operands) operands.push_back(values[operand][sample]);
        int64_t& value = values[id][sample];
        if (operands.empty()) {
          value = node.op == Op::kConstant ? node.immediate : inputs_.at(id)[sample];
        } else if (node.op == Op::kTable) {
          value = graph.table(node.immediate).entries.at(operands[0]);
        } else {
          value = EvaluatePlainly(node.op, node.immediate, operands);
        }
      }
    }
    return values;
  }

  Graph graph;
  std::vector<Expression> expressions;

 private:
  int64_t Within(Range range) {
    return std::uniform_int_distribution(range.low, range.high)(random_);
  }
  template <typename Item>
  Item OneOf(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }
  // Favours the newest, so that expressions grow deep and share their parts.
  Expression Pick(const std::vector<Expression>& pool) {
    const size_t among = random_() % 2 == 0 ? std::min<size_t>(pool.size(), 3) : pool.size();
    return pool[pool.size() - 1 - random_() % among];
  }

  // Mostly small, or else next to a limit of shifts, of products or of the integers.
  int64_t EdgyInteger() {
    if (random_() % 2 == 0) return Within({-3, 6});
    const auto edge =
        OneOf<int64_t>({63, -64, int64_t{1} << 31, 3'037'000'500, -3'037'000'500, int64_t{1} << 62,
                        -(int64_t{1} << 62), INT64_MAX - 1, INT64_MIN + 1});
    return edge + Within({-1, 1});
  }

  Expression Constant(int64_t value) {
    Expression constant{graph.Integer(value)};
    constant.values.fill(value);
    return constant;
  }

  Expression NewVariable() {
    const auto [low, high] = std::minmax({EdgyInteger(), EdgyInteger()});
    const Range range = random_() % 4 == 0 ? kBooleanRange : Range{low, high};
    Expression variable{graph.Variable(range, false)};
    for (int64_t& value : variable.values) {
      value = OneOf<int64_t>(
          {range.low, range.high, Within(range), std::clamp(EdgyInteger(), range.low, range.high)});
    }
    inputs_[variable.node] = variable.values;
    return variable;
  }

  static Expression Expect(NodeId node, Op op, const std::vector<Expression>& operands,
                           int64_t immediate = 0) {
    Expression result{node};
    std::vector<int64_t> values(operands.size());
    for (size_t sample = 0; sample < kSamples; ++sample) {
      for (size_t i = 0; i < operands.size(); ++i) values[i] = operands[i].values[sample];
      result.values[sample] = EvaluatePlainly(op, immediate, values);
    }
    return result;
  }

  Expression Keep(const Expression& expression) {
    const Node& node = graph[expression.node];
    (node.decimal ? decimals_ : integers_).push_back(expression);
    if (!node.decimal && kBooleanRange.Covers(node.range)) booleans_.push_back(expression);
    expressions.push_back(expression);
    return expression;
  }

  Expression Make(Op op, const std::vector<Expression>& operands) {
    std::vector<NodeId> nodes;
    nodes.reserve(operands.size());
    for (const Expression& operand : operands) nodes.push_back(operand.node);
    return Keep(Expect(graph.Make(op, nodes), op, operands));
  }

  Expression Clamp(const Expression& value, int64_t greatest) {
    return Keep(Expect(graph.Clamp(value.node, greatest), Op::kClamp, {value}, greatest));
  }

  Expression Integer() { return random_() % 5 == 0 ? Constant(EdgyInteger()) : Pick(integers_); }

  Expression CellShift() {
    if (random_() % 3 != 0) return Constant(Within({0, std::min<int64_t>(cells_ - 1, 3)}) * width_);
    return Make(Op::kMultiply, {Clamp(Integer(), Within({0, cells_ - 1})), Constant(width_)});
  }

  Expression ReadCell(const Expression& word) {
    const Expression shift = CellShift();
    return Keep(Expect(graph.Field(word.node, shift.node, width_, greatest_), Op::kField,
                       {word, shift}, width_));
  }

  void KeepWord(const Expression& word) {
    words_.push_back(word);
    expressions.push_back(word);
    expressions.push_back({Assemble(graph, word.node), word.values});
  }

  void StoreCell() {
    const Expression word = Pick(words_);
    const Expression shift = CellShift();
    const Expression value = random_() % 2 == 0 ? ReadCell(word) : Clamp(Integer(), greatest_);
    KeepWord(Expect(graph.Insert(word.node, shift.node, width_, greatest_, value.node), Op::kInsert,
                    {word, shift, value}, width_));
  }

  void SumCells() {
    const Expression word = Pick(words_);
    Expression sum = Constant(Within({-3, 3}));
    for (int term = 0; term < 3; ++term) {
      const Expression scaled = Make(Op::kMultiply, {ReadCell(word), Constant(Within({-2, 3}))});
      sum = Make(Op::kAdd, {sum, scaled});
    }
    Keep({GatherSum(graph, sum.node), sum.values});
  }

  // Among constants, which makes a table, or among any values.
  void Choose() {
    std::vector<Expression> operands = {Clamp(Integer(), Within({0, 4}))};
    std::vector<NodeId> options;
    const int64_t form = Within({0, 3});
    for (int64_t i = 0; i < 5; ++i) {
      operands.push_back(form == 0   ? Integer()
                         : form == 1 ? Pick(decimals_)
                                     : Constant(Within({0, 1}) + (form == 2 ? 0 : i)));
      options.push_back(operands.back().node);
    }
    Keep(Expect(graph.Choose(operands[0].node, options), Op::kChoose, operands));
  }

  void Grow() {
    using enum Op;
    switch (random_() % 20) {
      case 0:
        Keep(NewVariable());
        break;
      case 1:
        Make(OneOf<Op>({kCountOnes, kTrailingZeros, kToDecimal}), {Integer()});
        break;
      case 2:
        Make(OneOf<Op>({kToInteger, kDecimalNegate, kDecimalAbs, kDecimalSqrt, kDecimalFloor}),
             {Pick(decimals_)});
        Make(OneOf<Op>({kDecimalAdd, kDecimalSubtract, kDecimalMultiply, kDecimalDivide,
                        kDecimalEqual, kDecimalLess}),
             {Pick(decimals_), Pick(decimals_)});
        break;
      case 3:
        Make(kXor, {Pick(booleans_), Constant(1)});
        Make(OneOf<Op>({kAnd, kOr, kXor, kEqual}), {Pick(booleans_), Pick(booleans_)});
        break;
      case 4:
      case 5: {
        const auto& pool = *OneOf<std::vector<Expression>*>({&booleans_, &integers_, &decimals_});
        Make(kSelect, {Pick(booleans_), Pick(pool), Pick(pool)});
        break;
      }
      case 6: {
        std::array options = {Integer(), Integer()};
        options[1] = Make(kAdd, {options[0], options[1]});
        std::ranges::shuffle(options, random_);
        Make(kSelect, {Pick(booleans_), options[0], options[1]});
        break;
      }
      case 7:
        Choose();
        break;
      case 8:
        SumCells();
        break;
      case 9:
      case 10:
        StoreCell();
        ReadCell(Pick(words_));
        break;
      case 11: {
        const std::vector operands = {Pick(booleans_), Pick(words_), Pick(words_)};
        KeepWord(Expect(SelectByCell(graph, operands[0].node, operands[1].node, operands[2].node),
                        kSelect, operands));
        break;
      }
      default:
        Make(OneOf<Op>({kAdd, kSubtract, kMultiply, kFloorDivide, kModulo, kAnd, kOr, kXor,
                        kShiftLeft, kShiftRight, kMin, kMax, kEqual, kLess, kAddOverflows,
                        kSubtractOverflows, kMultiplyOverflows}),
             {Integer(), Integer()});
    }
  }

  std::mt19937_64 random_;
  // The layout of every word.
  const int width_ = static_cast<int>(Within({1, 8}));
  const int64_t cells_ = 64 / width_;
  const int64_t greatest_ = Within({1 << (width_ - 1), (1 << width_) - 1});
  std::map<NodeId, Samples> inputs_;
  std::vector<Expression> integers_, booleans_, decimals_, words_;
};

TEST(RandomGraphs, EachRangeAndTableOfValuesHoldsItsNodesValue) {
  for (uint64_t seed = 1; seed <= kGraphs; ++seed) {
    const RandomGraph random(seed);
    const std::vector<Samples> values = random.EvaluateNodes();
    for (NodeId id = 0; id < random.graph.size(); ++id) {
      const Node& node = random.graph[id];
      for (size_t sample = 0; sample < kSamples; ++sample) {
        const int64_t value = values[id][sample];
        ASSERT_TRUE(node.range.Holds(value))
            << "seed " << seed << ", operation " << static_cast<int>(node.op) << ": " << value
            << " is not in " << node.range.low << ".." << node.range.high;
        if (node.source == kNoNode) continue;
        const int64_t place = values[node.source][sample] - random.graph.range(node.source).low;
        ASSERT_TRUE(Same(node.decimal, node.values.at(place), value))
            << "seed " << seed << ", operation " << static_cast<int>(node.op);
      }
    }
  }
}

TEST(RandomGraphs, SimplifyingChangesNoValue) {
  for (uint64_t seed = kGraphs + 1; seed <= 2 * kGraphs; ++seed) {
    const RandomGraph random(seed);
    const std::vector<Samples> values = random.EvaluateNodes();
    for (const auto& [id, expected] : random.expressions) {
      for (size_t sample = 0; sample < kSamples; ++sample) {
        ASSERT_TRUE(Same(random.graph[id].decimal, values[id][sample], expected[sample]))
            << "seed " << seed << ", node " << id << ": " << values[id][sample] << " should be "
            << expected[sample];
      }
    }
  }
}

// Every pair of ranges whose ends are edges, with every pair of edges within them.
TEST(Bound, HoldsWhatAnOperationGivesAtTheEdges) {
  const std::vector<int64_t> edges = {INT64_MIN, INT64_MIN + 1, -2, -1, 0, 1, 62, 63,
                                      64,        INT64_MAX};
  struct Case {
    Range range;
    int64_t value;
  };
  std::vector<Case> cases;
  for (const int64_t low : edges) {
    for (const int64_t high : edges) {
      for (const int64_t value : edges) {
        if (low <= value && value <= high) cases.push_back({{low, high}, value});
      }
    }
  }
  using enum Op;
  for (const Op op :
       {kAdd, kSubtract, kMultiply, kFloorDivide, kModulo, kAnd, kOr, kXor, kShiftLeft, kShiftRight,
        kMin, kMax, kEqual, kLess, kAddOverflows, kSubtractOverflows, kMultiplyOverflows}) {
    for (const Case& a : cases) {
      for (const Case& b : cases) {
        const std::vector operands = {a.value, b.value};
        const int64_t value = EvaluatePlainly(op, 0, operands);
        ASSERT_TRUE(Fold(op, 0, operands) == value &&
                    Bound(op, 0, std::array{a.range, b.range}).Holds(value))
            << "operation " << static_cast<int>(op) << " on " << a.value << " and " << b.value;
      }
    }
  }
}

}  // namespace
}  // namespace puzzled::compiler
