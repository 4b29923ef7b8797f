#include "compiler/native/node_writer.h"

#include <algorithm>
#include <bit>

namespace puzzled::compiler {
namespace {

// A load takes about as long as this many operations.
constexpr uint32_t kStepsOfALoad = 3;

bool IsLoaded(const Node& node) { return node.source != kNoNode && node.steps >= kStepsOfALoad; }

std::string Literal(int64_t bits, bool decimal) {
  return decimal ? fmt::format("0x{:016X}", static_cast<uint64_t>(bits)) : fmt::to_string(bits);
}

// The instruction for an operation that is one, with {0} and {1} for its operands.
std::string_view Pattern(Op op) {
  static const std::map<Op, std::string_view> kPatterns = {
      {Op::kAdd, "add i64 {0}, {1}"},
      {Op::kSubtract, "sub i64 {0}, {1}"},
      {Op::kMultiply, "mul i64 {0}, {1}"},
      {Op::kAnd, "and i64 {0}, {1}"},
      {Op::kOr, "or i64 {0}, {1}"},
      {Op::kXor, "xor i64 {0}, {1}"},
      {Op::kMin, "call i64 @llvm.smin.i64(i64 {0}, i64 {1})"},
      {Op::kMax, "call i64 @llvm.smax.i64(i64 {0}, i64 {1})"},
      {Op::kEqual, "icmp eq i64 {0}, {1}"},
      {Op::kLess, "icmp slt i64 {0}, {1}"},
      {Op::kAddOverflows, "call {{i64, i1}} @llvm.sadd.with.overflow.i64(i64 {0}, i64 {1})"},
      {Op::kSubtractOverflows, "call {{i64, i1}} @llvm.ssub.with.overflow.i64(i64 {0}, i64 {1})"},
      {Op::kMultiplyOverflows, "call {{i64, i1}} @llvm.smul.with.overflow.i64(i64 {0}, i64 {1})"},
      {Op::kCountOnes, "call i64 @llvm.ctpop.i64(i64 {0})"},
      {Op::kTrailingZeros, "call i64 @llvm.cttz.i64(i64 {0}, i1 false)"},
      {Op::kToDecimal, "sitofp i64 {0} to double"},
      {Op::kToInteger, "call i64 @llvm.fptosi.sat.i64.f64(double {0})"},
      {Op::kDecimalAdd, "fadd double {0}, {1}"},
      {Op::kDecimalSubtract, "fsub double {0}, {1}"},
      {Op::kDecimalMultiply, "fmul double {0}, {1}"},
      {Op::kDecimalDivide, "fdiv double {0}, {1}"},
      {Op::kDecimalNegate, "fneg double {0}"},
      {Op::kDecimalAbs, "call double @llvm.fabs.f64(double {0})"},
      {Op::kDecimalSqrt, "call double @llvm.sqrt.f64(double {0})"},
      {Op::kDecimalFloor, "call double @llvm.floor.f64(double {0})"},
      {Op::kDecimalEqual, "fcmp oeq double {0}, {1}"},
      {Op::kDecimalLess, "fcmp olt double {0}, {1}"},
  };
  return kPatterns.at(op);
}

}  // namespace

TableImage::Place TableImage::Append(const std::vector<int64_t>& entries) {
  const auto [least, greatest] = std::ranges::minmax(entries);
  const auto bits = std::bit_width(static_cast<uint64_t>(std::max(greatest, ~least))) + 1;
  bytes_.resize((bytes_.size() + 7) / 8 * 8);
  const Place place{bytes_.size(), static_cast<int>(std::bit_ceil<unsigned>((bits + 7) / 8))};
  static_assert(std::endian::native == std::endian::little, "an entry's low bytes come first");
  for (const int64_t& entry : entries) {
    const auto* first = reinterpret_cast<const char*>(&entry);
    bytes_.insert(bytes_.end(), first, first + place.bytes);
  }
  return place;
}

TableImage::Place TableImage::Add(const std::vector<int64_t>& entries) {
  const auto [at, is_new] = small_.try_emplace(entries);
  if (is_new) at->second = Append(entries);
  return at->second;
}

TableImage::Place TableImage::Add(const Graph& graph, int64_t table) {
  const auto [at, is_new] = by_table_.try_emplace(table);
  if (is_new) at->second = Append(graph.table(table).entries);
  return at->second;
}

std::string NodeWriter::AppendValue(fmt::string_view format, fmt::format_args arguments) {
  std::string name = "%" + Fresh();
  Line("{} = {}", name, fmt::vformat(format, arguments));
  return name;
}

std::string NodeWriter::Name(NodeId id) const {
  const Node& node = (*graph_)[id];
  return node.op == Op::kConstant ? Literal(node.immediate, node.decimal) : written_.at(id);
}

std::string NodeWriter::Use(NodeId id) {
  const auto ready = [&](NodeId other) { return graph_->Known(other) || written_.contains(other); };
  std::vector<NodeId> pending{id};
  while (!pending.empty()) {
    const NodeId next = pending.back();
    const Node& node = (*graph_)[next];
    const size_t before = pending.size();
    if (!ready(next)) {
      for (const NodeId input : IsLoaded(node) ? std::span(&node.source, 1) : node.operands) {
        if (!ready(input)) pending.push_back(input);
      }
      if (pending.size() > before) continue;
      written_.emplace(next, Write(next));
      written_order_.push_back(next);
    }
    pending.pop_back();
  }
  return Name(id);
}

std::string NodeWriter::Test(NodeId id) { return Value("icmp ne i64 {}, 0", Use(id)); }

void NodeWriter::Assign(NodeId variable, const std::string& value) {
  variables_.insert(variable);
  Line("store {} {}, ptr %v{}", Type(variable), value, variable);
}

void NodeWriter::Forget(size_t mark) {
  for (; written_order_.size() > mark; written_order_.pop_back()) {
    written_.erase(written_order_.back());
  }
}

std::string NodeWriter::Allocations() const {
  std::string text = arrays_;
  for (const NodeId id : variables_) text += fmt::format("%v{} = alloca {}\n", id, Type(id));
  return text;
}

std::string NodeWriter::Initialisations() const {
  std::string text;
  for (const NodeId id : variables_) {
    const Node& node = (*graph_)[id];
    const int64_t value = node.range.Holds(0) ? 0 : node.range.low;
    text += fmt::format("store {} {}, ptr %v{}\n", Type(id), Literal(value, node.decimal), id);
  }
  return text;
}

std::string NodeWriter::Write(NodeId id) {
  const Node& node = (*graph_)[id];
  if (IsLoaded(node)) return WriteTabulated(node);
  const std::string a = !node.operands.empty() ? Name(node.operands[0]) : "";
  const std::string b = node.operands.size() > 1 ? Name(node.operands[1]) : "";
  const auto mask = [&] { return static_cast<int64_t>(~uint64_t{0} >> (64 - node.immediate)); };
  const auto single = [&] { return Value(fmt::runtime(Pattern(node.op)), a, b); };
  switch (node.op) {
    case Op::kWord:
    case Op::kGoal:
      return Value("load i64, ptr {}",
                   Value("getelementptr i64, ptr {}, i64 {}",
                         node.op == Op::kWord ? "%state" : "%goal", node.immediate));
    case Op::kVariable:
      variables_.insert(id);
      return Value("load {}, ptr %v{}", Type(id), id);
    case Op::kFloorDivide:
    case Op::kModulo:
      return WriteDivision(node, a, b);
    case Op::kShiftLeft:
      return Value("shl i64 {}, {}", a, WriteShift(node.operands[1]));
    case Op::kShiftRight:
      return Value("ashr i64 {}, {}", a, WriteShift(node.operands[1]));
    case Op::kClamp:
      return Value("call i64 @llvm.umin.i64(i64 {}, i64 {})", a, node.immediate);
    case Op::kField:
      return Value("and i64 {}, {}", Value("lshr i64 {}, {}", a, WriteShift(node.operands[1])),
                   mask());
    case Op::kInsert: {
      const std::string shift = WriteShift(node.operands[1]);
      const std::string others = Value("xor i64 {}, -1", Value("shl i64 {}, {}", mask(), shift));
      const std::string kept = Value("and i64 {}, {}", a, others);
      return Value("or i64 {}, {}", kept, Value("shl i64 {}, {}", Name(node.operands[2]), shift));
    }
    case Op::kSelect:
    case Op::kChoose:
      return WriteChoice(id);
    case Op::kTable:
      return WriteLoad(tables_->Add(*graph_, node.immediate), a, node.decimal);
    case Op::kEqual:
    case Op::kLess:
    case Op::kDecimalEqual:
    case Op::kDecimalLess:
      return Value("zext i1 {} to i64", single());
    case Op::kAddOverflows:
    case Op::kSubtractOverflows:
    case Op::kMultiplyOverflows:
      return Value("zext i1 {} to i64", Value("extractvalue {{i64, i1}} {}, 1", single()));
    default:
      return single();
  }
}

std::string NodeWriter::WriteShift(NodeId shift) {
  if (Range{0, 63}.Covers(graph_->range(shift))) return Name(shift);
  return Value("and i64 {}, 63", Name(shift));
}

std::string NodeWriter::WriteTabulated(const Node& node) {
  const std::string index =
      Value("sub i64 {}, {}", Name(node.source), graph_->range(node.source).low);
  if (node.range == kBooleanRange) {
    // A test that holds on one run of values is a comparison.
    const auto first = std::ranges::find(node.values, 1);
    const auto last = std::find(first, node.values.end(), 0);
    if (std::find(last, node.values.end(), 1) == node.values.end()) {
      const std::string offset = Value("sub i64 {}, {}", index, first - node.values.begin());
      return Value("zext i1 {} to i64", Value("icmp ult i64 {}, {}", offset, last - first));
    }
  }
  const std::string loaded = WriteLoad(tables_->Add(node.values), index, node.decimal);
  // The mask tells LLVM that this is a boolean.
  return node.range == kBooleanRange ? Value("and i64 {}, 1", loaded) : loaded;
}

std::string NodeWriter::WriteLoad(TableImage::Place place, const std::string& index, bool decimal) {
  const int bits = place.bytes * 8;
  const std::string table = Value("getelementptr i8, ptr %tables, i64 {}", place.offset);
  const std::string address = Value("getelementptr i{}, ptr {}, i64 {}", bits, table, index);
  std::string value = Value("load i{}, ptr {}, !invariant.load !{{}}", bits, address);
  if (bits < 64) value = Value("sext i{} {} to i64", bits, value);
  return decimal ? Value("bitcast i64 {} to double", value) : value;
}

std::string NodeWriter::WriteDivision(const Node& node, const std::string& a,
                                      const std::string& b) {
  const Range dividend = graph_->range(node.operands[0]);
  const Range divisor = graph_->range(node.operands[1]);
  const bool quotient = node.op == Op::kFloorDivide;
  if (dividend.low >= 0 && divisor.low > 0) {
    return Value("{} i64 {}, {}", quotient ? "udiv" : "urem", a, b);
  }
  const std::string least = Value("icmp eq i64 {}, {}", a, Range{}.low);
  const std::string overflows = Value("and i1 {}, {}", least, Value("icmp eq i64 {}, -1", b));
  const std::string traps = Value("or i1 {}, {}", overflows, Value("icmp eq i64 {}, 0", b));
  const std::string safe = Value("select i1 {}, i64 1, i64 {}", traps, b);
  const std::string rest = Value("srem i64 {}, {}", a, safe);
  const std::string differ = Value("icmp slt i64 {}, 0", Value("xor i64 {}, {}", rest, safe));
  const std::string rounds = Value("and i1 {}, {}", differ, Value("icmp ne i64 {}, 0", rest));
  const std::string truncated = quotient ? Value("sdiv i64 {}, {}", a, safe) : rest;
  return Value("add i64 {}, {}", truncated,
               Value("select i1 {}, i64 {}, i64 0", rounds, quotient ? "-1" : safe));
}

std::string NodeWriter::WriteChoice(NodeId id) {
  const Node& node = (*graph_)[id];
  const std::string index = Name(node.operands[0]);
  const std::string_view type = Type(id);
  const auto select = [&](const std::string& test, const std::string& a, const std::string& b) {
    return Value("select i1 {0}, {1} {2}, {1} {3}", test, type, a, b);
  };
  if (node.op == Op::kSelect) {
    return select(Value("icmp ne i64 {}, 0", index), Name(node.operands[1]),
                  Name(node.operands[2]));
  }
  const std::span options = std::span(node.operands).subspan(1);
  if (options.size() <= 4) {
    std::string chosen = Name(options[0]);
    for (size_t i = 1; i < options.size(); ++i) {
      chosen = select(Value("icmp eq i64 {}, {}", index, i), Name(options[i]), chosen);
    }
    return chosen;
  }
  const std::string array = "%" + Fresh();
  arrays_ += fmt::format("{} = alloca [{} x {}]\n", array, options.size(), type);
  for (size_t i = 0; i < options.size(); ++i)
    Store(type, Name(options[i]), array, fmt::to_string(i));
  return Value("load {}, ptr {}", type,
               Value("getelementptr {}, ptr {}, i64 {}", type, array, index));
}

}  // namespace puzzled::compiler
