#include <fmt/format.h>

#include <algorithm>

#include "compiler/ir/sums.h"
#include "compiler/lowering/translator.h"
#include "compiler/lowering/values/cells.h"
#include "compiler/lowering/values/comparisons.h"
#include "compiler/lowering/values/constants.h"
#include "compiler/lowering/values/numbers.h"
#include "compiler/lowering/values/sequences.h"
#include "compiler/lowering/values/unify.h"

namespace puzzled::compiler {
namespace {

using language::Builtin;

bool IsComprehension(const language::Expr& expr) {
  return !expr.constant && (expr.kind == language::ExprKind::kGenerator ||
                            expr.kind == language::ExprKind::kListComprehension);
}

// Whether there is code of its own for a call in this form.
bool HasOwnCode(const language::Expr& call) {
  const size_t count = call.operands.size() - call.keywords.size();
  const auto only = [&](std::string_view keyword) {
    return call.keywords.size() == 1 && call.keywords[0] == keyword;
  };
  switch (call.builtin) {
    case Builtin::kMin:
    case Builtin::kMax:
      return call.keywords.empty() || (only("default") && count == 1);
    case Builtin::kSorted:
      return call.keywords.empty() || only("reverse");
    case Builtin::kEnumerate:
      return count == 1 || call.keywords.empty();
    case Builtin::kList:
    case Builtin::kTuple:
    case Builtin::kInt:
      return count == 1 && call.keywords.empty();
    case Builtin::kIndex:
    case Builtin::kCount:
      return count == 2;
    default:
      return call.builtin != Builtin::kOther && call.builtin < Builtin::kStr && count > 0 &&
             call.keywords.empty();
  }
}

}  // namespace

// Gives each item to `consume` without making the list.
void Translator::Stream(const Expr& items, const Consume& consume) {
  if (IsComprehension(items)) return StreamClauses(items, 0, consume);
  builder_.ForEach(Iterable(items), &items, [&](const Symbol& item, NodeId) { consume(item); });
}

void Translator::StreamClauses(const Expr& comprehension, size_t clause, const Consume& consume) {
  if (clause == comprehension.clauses.size()) return consume(Evaluate(comprehension.operands[0]));
  const Clause& current = comprehension.clauses[clause];
  builder_.ForEach(Iterable(current.items), &current, [&](const Symbol& item, NodeId) {
    Bind(current.pattern, item);
    Filtered(current.filters, [&] { StreamClauses(comprehension, clause + 1, consume); });
  });
}

// The count of true cells, where `items` is a variable that is a row of booleans.
std::optional<Symbol> Translator::WholeRow(const Expr& items) {
  if (items.kind != language::ExprKind::kVariable || !instance_.variables()[items.index].plain() ||
      instance_.variables()[items.index].domain.form != language::Domain::Form::kBool) {
    return std::nullopt;
  }
  const auto found = FindInCells(builder_, Evaluate(items), Symbol::Of(Value::Bool(true)));
  return found ? std::optional(Number(graph_, found->count)) : std::nullopt;
}

Symbol Translator::Total(const Expr& call) {
  if (call.operands.size() == 1) {
    if (std::optional<Symbol> count = WholeRow(call.operands[0])) return *count;
  }
  const size_t total = builder_.AddSlot(call.operands.size() > 1 ? Evaluate(call.operands[1])
                                                                 : Symbol::Of(Value::Int(0)));
  Stream(call.operands[0], [&](const Symbol& item) {
    if (!item.is_number() && !item.is_nothing()) {
      throw Unsupported("a `sum` of anything but numbers");
    }
    Symbol sum =
        LowerBinary(builder_, language::BinaryOp::kAdd, Symbol(builder_.slots[total]), item);
    builder_.slots[total] = std::move(sum);
  });
  Symbol sum = builder_.slots[total];
  builder_.slots.resize(total);
  if (sum.shape == Symbol::Shape::kNumber && sum.number == Type::Kind::kInteger &&
      builder_.style().gathers_sums) {
    sum.node = GatherSum(graph_, sum.node);
  }
  return sum;
}

Symbol Translator::Extreme(const Expr& call) {
  const std::span arguments(call.operands.data(), call.operands.size() - call.keywords.size());
  const size_t best = builder_.AddSlot({});
  const size_t found = builder_.AddSlot(Boolean(graph_, Graph::kFalse));
  const auto consider = [&](const Symbol& item) {
    const Symbol old = builder_.slots[best];
    const NodeId first = graph_.Not(NodeOf(graph_, builder_.slots[found]));
    const bool least = call.builtin == Builtin::kMin;
    const auto plain = [](const Symbol& s) {
      return s.is_number() && s.NumberKind() == Type::Kind::kInteger && !s.widened;
    };
    Symbol better;
    if (plain(item) && plain(old)) {
      const NodeId both =
          graph_.Make(least ? Op::kMin : Op::kMax, {NodeOf(graph_, old), NodeOf(graph_, item)});
      better = Either(builder_, first, item, Number(graph_, both));
    } else {
      const NodeId beats = least ? IsLess(builder_, item, old) : IsLess(builder_, old, item);
      better = Either(builder_, graph_.Or(first, beats), item, old);
    }
    builder_.slots[best] = std::move(better);
    builder_.slots[found] = Boolean(graph_, Graph::kTrue);
  };
  if (arguments.size() == 1) {
    Stream(arguments[0], consider);
  } else {
    for (const Symbol& value : EvaluateAll(arguments)) consider(value);
  }
  Symbol result = builder_.slots[best];
  const NodeId empty = graph_.Not(NodeOf(graph_, builder_.slots[found]));
  builder_.slots.resize(best);
  if (!call.keywords.empty())
    return Either(builder_, empty, Evaluate(call.operands.back()), result);
  builder_.Bail(empty);
  return result;
}

Symbol Translator::Quantify(const Expr& call) {
  const Expr& items = call.operands[0];
  const bool any = call.builtin == Builtin::kAny;
  if (const std::optional<Symbol> count = WholeRow(items)) {
    const auto cells = static_cast<int64_t>(instance_.variables()[items.index].cells);
    const NodeId equal = graph_.Equal(NodeOf(graph_, *count), graph_.Integer(any ? 0 : cells));
    return Boolean(graph_, any ? graph_.Not(equal) : equal);
  }
  const auto decides = [&](const Symbol& item) {
    const NodeId truth = TruthOf(builder_, item);
    return any ? truth : graph_.Not(truth);
  };
  if (items.kind == language::ExprKind::kListComprehension) {
    // Every item is computed, so that one that fails is met even after the answer is known.
    const size_t decided = builder_.AddSlot(Boolean(graph_, Graph::kFalse));
    Stream(items, [&](const Symbol& item) {
      const NodeId now = decides(item);
      builder_.slots[decided] =
          Boolean(graph_, graph_.Or(NodeOf(graph_, builder_.slots[decided]), now));
    });
    const NodeId answer = NodeOf(graph_, builder_.slots[decided]);
    builder_.slots.resize(decided);
    return Boolean(graph_, any ? answer : graph_.Not(answer));
  }
  return builder_.Block([&](Label end) {
    Stream(items, [&](const Symbol& item) {
      builder_.Jump(decides(item), end, Symbol::Of(Value::Bool(any)));
    });
    return Symbol::Of(Value::Bool(!any));
  });
}

Symbol Translator::BuiltinCall(const Expr& call) {
  using enum language::BuiltinInfo::Trait;
  const language::BuiltinInfo& info = *call.info;
  const std::string name = fmt::format("`{}{}()`", info.is_method() ? "." : "", info.name);
  if (info.call == nullptr || info.has(kChanges) || info.has(kAdvances) ||
      (info.has(kIterates) && (!info.has(kListable) || call.use == language::Use::kIterator)))
    throw Unsupported(name);
  const bool has_own_code = HasOwnCode(call);
  switch (has_own_code ? call.builtin : Builtin::kOther) {
    case Builtin::kSum:
      return Total(call);
    case Builtin::kMin:
    case Builtin::kMax:
      return Extreme(call);
    case Builtin::kAny:
    case Builtin::kAll:
      return Quantify(call);
    default:
      break;
  }
  std::vector<Symbol> arguments = EvaluateAll(call.operands);
  const auto by_the_evaluator = [&info, keywords = call.keywords](std::span<const Value> values) {
    const Value result = info.call(language::Arguments(values, keywords, info.name));
    return result.is_iterator() ? language::Items(result) : result;
  };
  // A symbol does not know whether it is a tuple or a list.
  if (info.has(kSeesFlavor) && std::ranges::any_of(arguments, [](const Symbol& s) {
        return !s.is_number() && !s.is_text();
      }))
    throw Unsupported(name + " of a collection");
  if (!has_own_code) return OnConstants(builder_, name, arguments, by_the_evaluator);
  const bool all_constant = std::ranges::all_of(arguments, &Symbol::is_constant);
  const bool of_text = !arguments.empty() && arguments[0].is_text() &&
                       (call.builtin == Builtin::kInt || call.builtin == Builtin::kIndex ||
                        call.builtin == Builtin::kCount);
  const bool searches_constant = call.builtin == Builtin::kIndex && arguments[0].is_constant();
  if (!all_constant && (of_text || searches_constant)) {
    const Range range = of_text ? Range{} : Range{0, ViewOf(builder_, arguments[0]).capacity};
    return Apply(builder_, arguments, Type::Kind::kInteger, range, by_the_evaluator);
  }
  if (all_constant && call.builtin != Builtin::kRange)
    return OnConstants(builder_, name, arguments, by_the_evaluator);
  Symbol keyword;
  if (!call.keywords.empty()) {
    keyword = arguments.back();
    arguments.pop_back();
  }
  return OfArguments(call.builtin, arguments, keyword);
}

Symbol Translator::OfArguments(Builtin builtin, std::span<const Symbol> arguments,
                               const Symbol& keyword) {
  const std::string role = fmt::format("an argument of {}", InfoOf(builtin).name);
  const auto integer = [&](size_t i, int64_t otherwise) {
    return i < arguments.size() ? AsInteger(builder_, arguments[i], role)
                                : graph_.Integer(otherwise);
  };
  switch (builtin) {
    case Builtin::kLen:
      return Number(graph_, ViewOf(builder_, arguments[0]).length);
    case Builtin::kList:
    case Builtin::kTuple:
      return arguments[0].is_list() ? arguments[0] : OfView(ViewOf(builder_, arguments[0]));
    case Builtin::kEnumerate:
      return Enumerated(builder_, arguments[0],
                        keyword.is_nothing() ? integer(1, 0) : AsInteger(builder_, keyword, role));
    case Builtin::kZip:
      return Zipped(builder_, arguments);
    case Builtin::kReversed:
      return Reversed(builder_, arguments[0]);
    case Builtin::kSorted:
      return Sorted(builder_, arguments[0],
                    keyword.is_nothing() ? Graph::kFalse : TruthOf(builder_, keyword));
    case Builtin::kRange: {
      if (arguments.size() == 1)
        return RangeOf(builder_, Graph::kFalse, integer(0, 0), Graph::kTrue);
      const std::array nodes{integer(0, 0), integer(1, 0), integer(2, 1)};
      return RangeOf(builder_, nodes[0], nodes[1], nodes[2]);
    }
    case Builtin::kIndex:
    case Builtin::kCount: {
      if (!arguments[0].is_list() && !arguments[0].is_set()) {
        throw TypeFault(fmt::format(".{}() works on a list or a text, not on {}",
                                    InfoOf(builtin).name, TypeOf(builder_, arguments[0]).Text()));
      }
      const Occurrences found = FindIn(builder_, arguments[0], arguments[1]);
      if (builtin == Builtin::kCount) return Number(graph_, found.count);
      builder_.Bail(graph_.Not(found.found));
      return Number(graph_, found.first);
    }
    default:
      return LowerNumeric(builder_, builtin, arguments[0]);
  }
}

}  // namespace puzzled::compiler
