// The built-in functions and methods, but for those on texts.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "language/values/meter.h"
#include "language/values/operations.h"
#include "language/values/text_methods.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

constexpr int kMany = 1'000'000;

constexpr BuiltinInfo kBuiltins[] = {
    {Builtin::kAbs, "abs", false, 1, 1},
    {Builtin::kMin, "min", false, 1, kMany, "default"},
    {Builtin::kMax, "max", false, 1, kMany, "default"},
    {Builtin::kSum, "sum", false, 1, 2},
    {Builtin::kAny, "any", false, 1, 1},
    {Builtin::kAll, "all", false, 1, 1},
    {Builtin::kLen, "len", false, 1, 1},
    {Builtin::kRange, "range", false, 1, 3},
    {Builtin::kList, "list", false, 1, 1},
    {Builtin::kEnumerate, "enumerate", false, 1, 2},
    {Builtin::kZip, "zip", false, 1, kMany},
    {Builtin::kReversed, "reversed", false, 1, 1},
    {Builtin::kSorted, "sorted", false, 1, 1, "reverse"},
    {Builtin::kInt, "int", false, 1, 1},
    {Builtin::kSqrt, "sqrt", false, 1, 1},
    {Builtin::kFloor, "floor", false, 1, 1},
    {Builtin::kIndex, "index", true, 1, 1},
    {Builtin::kCount, "count", true, 1, 1},
    {Builtin::kStr, "str", false, 1, 1},
    {Builtin::kCombinations, "combinations", false, 2, 2},
    {Builtin::kPermutations, "permutations", false, 1, 2},
    {Builtin::kDistinct, "distinct", false, 1, 1},
    {Builtin::kGrouped, "grouped", false, 1, 1},
    {Builtin::kRowNumbers, "row_numbers", false, 1, 1},
    {Builtin::kItems, "items", true, 0, 0},
    {Builtin::kKeys, "keys", true, 0, 0},
    {Builtin::kValues, "values", true, 0, 0},
    {Builtin::kGet, "get", true, 1, 2},
    {Builtin::kSplit, "split", true, 0, 2},
    {Builtin::kJoin, "join", true, 1, 1},
    {Builtin::kStrip, "strip", true, 0, 1},
    {Builtin::kLjust, "ljust", true, 1, 2},
    {Builtin::kRjust, "rjust", true, 1, 2},
    {Builtin::kCenter, "center", true, 1, 2},
    {Builtin::kLower, "lower", true, 0, 0},
    {Builtin::kUpper, "upper", true, 0, 0},
    {Builtin::kStartswith, "startswith", true, 1, 1},
    {Builtin::kEndswith, "endswith", true, 1, 1},
    {Builtin::kLstrip, "lstrip", true, 0, 1},
    {Builtin::kRstrip, "rstrip", true, 0, 1},
    {Builtin::kSplitlines, "splitlines", true, 0, 0},
    {Builtin::kReplace, "replace", true, 2, 2},
    {Builtin::kFind, "find", true, 1, 1},
    {Builtin::kIsdigit, "isdigit", true, 0, 0},
    {Builtin::kFloat, "float", false, 1, 1},
};

using Arguments = std::span<const Value>;

[[noreturn]] void FailArgument(Builtin builtin, const Value& argument) {
  throw ValueError(
      fmt::format("`{}` does not work on {}", InfoOf(builtin).name, TypeName(argument)));
}

int64_t IntegerArgument(Builtin builtin, const Value& argument) {
  if (!argument.is_integral()) FailArgument(builtin, argument);
  return argument.integer();
}

// `Items`, for a built-in that looks at all of them.
Value Walked(const Value& iterable) {
  Value items = Items(iterable);
  Spend(items.size());
  return items;
}

Value OfNumber(Builtin builtin, const Value& value) {
  if (!value.is_number()) FailArgument(builtin, value);
  const double number = value.number();
  if (builtin == Builtin::kFloat) return Value::Decimal(number);
  if (builtin == Builtin::kAbs)
    return Unary(std::signbit(number) ? UnaryOp::kNegate : UnaryOp::kPlus, value);
  if (builtin == Builtin::kSqrt) {
    if (number < 0) throw ValueError("the square root of a negative number");
    return Value::Decimal(std::sqrt(number));
  }
  if (value.is_integral()) return Value::Int(value.integer());
  const double whole = builtin == Builtin::kFloor ? std::floor(number) : std::trunc(number);
  if (whole < -0x1p63 || whole >= 0x1p63) {
    throw ValueError(fmt::format("integer overflow: {} does not fit in 64 bits", Brief(value)));
  }
  return Value::Int(static_cast<int64_t>(whole));
}

Value Extreme(Builtin builtin, Arguments arguments, const Value& otherwise) {
  const Value list = arguments.size() == 1 ? Walked(arguments[0]) : Value();
  const Arguments items = list.is_none() ? arguments : list.items();
  if (items.empty()) {
    if (!otherwise.is_none()) return otherwise;
    throw ValueError(
        fmt::format("`{}` of an empty list; give it a `default=`", InfoOf(builtin).name));
  }
  const CompareOp better = builtin == Builtin::kMin ? CompareOp::kLess : CompareOp::kGreater;
  const Value* best = items.data();
  for (const Value& item : items.subspan(1)) {
    if (Compare(better, item, *best)) best = &item;
  }
  return *best;
}

Value Sum(Arguments arguments) {
  const Value list = Walked(arguments[0]);
  Value total = arguments.size() > 1 ? arguments[1] : Value::Int(0);
  if (total.is_text()) FailArgument(Builtin::kSum, total);
  for (const Value& item : list.items()) total = Binary(BinaryOp::kAdd, total, item);
  return total;
}

Value AnyOrAll(bool any, const Value& iterable) {
  const Value list = Walked(iterable);
  for (const Value& item : list.items()) {
    if (Truth(item) == any) return Value::Bool(any);
  }
  return Value::Bool(!any);
}

// The list of `make(0)` up to `make(count - 1)`.
template <typename Make>
Value Tabulate(uint64_t count, Make make) {
  ExpectItems(count);
  std::vector<Value> items;
  items.reserve(count);
  for (size_t i = 0; i < count; ++i) items.push_back(make(i));
  return Value::List(std::move(items));
}

Value Range(Arguments arguments) {
  const auto part = [&](size_t i) { return IntegerArgument(Builtin::kRange, arguments[i]); };
  const int64_t start = arguments.size() > 1 ? part(0) : 0;
  const int64_t stop = part(arguments.size() > 1 ? 1 : 0);
  const int64_t step = arguments.size() > 2 ? part(2) : 1;
  if (step == 0) throw ValueError("the step of `range` cannot be 0");
  if (step > 0 ? stop <= start : stop >= start) return Value::List({});
  // Unsigned, since the distance between two integers may not be one.
  const uint64_t first = start;
  const uint64_t stride = step;
  const uint64_t gap = step > 0 ? stop - first : first - stop;
  return Tabulate((gap - 1) / (step > 0 ? stride : -stride) + 1,
                  [&](size_t i) { return Value::Int(static_cast<int64_t>(first + i * stride)); });
}

Value Enumerate(Arguments arguments) {
  const Value list = Items(arguments[0]);
  const Value start =
      Value::Int(arguments.size() > 1 ? IntegerArgument(Builtin::kEnumerate, arguments[1]) : 0);
  return Tabulate(list.size(), [&](size_t i) {
    return Value::List(
        {Binary(BinaryOp::kAdd, start, Value::Int(static_cast<int64_t>(i))), list.items()[i]});
  });
}

Value Zip(Arguments arguments) {
  std::vector<Value> lists;
  size_t shortest = kMaxItems;
  for (const Value& argument : arguments) {
    shortest = std::min(shortest, lists.emplace_back(Items(argument)).size());
  }
  return Tabulate(shortest, [&](size_t i) {
    return Tabulate(lists.size(), [&](size_t j) { return lists[j].items()[i]; });
  });
}

Value Sorted(const Value& iterable, bool reverse) {
  const Value list = Items(iterable);
  const Arguments items = list.items();
  std::vector<uint32_t> places(items.size());
  std::iota(places.begin(), places.end(), 0);
  std::sort(places.begin(), places.end(), [&](uint32_t a, uint32_t b) {
    Spend(std::min(items[a].weight(), items[b].weight()));
    const int order = Order(items[a], items[b]);
    return order == 0 ? a < b : (order > 0) == reverse;  // Equals keep their order.
  });
  return Tabulate(places.size(), [&](size_t i) { return items[places[i]]; });
}

Value SearchList(Builtin builtin, const Value& list, const Value& item) {
  if (!list.is_list()) FailArgument(builtin, list);
  if (builtin == Builtin::kCount) {
    Spend(list.weight());
    return Value::Int(std::count(list.items().begin(), list.items().end(), item));
  }
  if (const std::optional<size_t> place = list.Find(item))
    return Value::Int(static_cast<int64_t>(*place));
  throw ValueError(fmt::format("`index` did not find {} in the list", Brief(item)));
}

// Moves the first `length` places to the next choice, in lexical order.
void NextCombination(std::vector<size_t>& places, size_t length) {
  size_t i = length;
  while (i > 0 && places[i - 1] == places.size() - length + i - 1) --i;
  if (i > 0) std::iota(&places[i - 1], places.data() + length, places[i - 1] + 1);
}

// The places after the first `length` stay in rising order.
void NextPermutation(std::vector<size_t>& places, size_t length) {
  if (length == 0) return;
  const auto rest = places.begin() + static_cast<ptrdiff_t>(length);
  if (const auto next = std::upper_bound(rest, places.end(), rest[-1]); next != places.end()) {
    std::swap(*next, rest[-1]);
    return;
  }
  std::reverse(rest, places.end());
  std::next_permutation(places.begin(), places.end());
}

Value Selections(Builtin builtin, Arguments arguments) {
  const Value list = Walked(arguments[0]);
  const size_t size = list.size();
  const int64_t wanted =
      arguments.size() > 1 ? IntegerArgument(builtin, arguments[1]) : static_cast<int64_t>(size);
  if (wanted < 0)
    throw ValueError(fmt::format("`{}` cannot pick {} items", InfoOf(builtin).name, wanted));
  const size_t length = wanted;
  if (length > size) return Value::List({});
  const bool ordered = builtin == Builtin::kPermutations;
  uint64_t count = 1;
  for (size_t i = 0; i < (ordered ? length : std::min(length, size - length)); ++i) {
    count = count * (size - i) / (ordered ? 1 : i + 1);
    ExpectItems(count);
  }
  std::vector<size_t> places(size);
  std::iota(places.begin(), places.end(), 0);
  return Tabulate(count, [&](size_t) {
    Value selection = Tabulate(length, [&](size_t i) { return list.items()[places[i]]; });
    (ordered ? NextPermutation : NextCombination)(places, length);
    return selection;
  });
}

Value Grouped(const Value& iterable) {
  const Value pairs = Walked(iterable);
  Value groups = Value::Dict();
  for (const Value& item : pairs.items()) {
    const Value pair = Unpack(item, 2);
    const std::optional<size_t> place = groups.Find(pair.items()[0]);
    if (!place) {
      groups.Set(pair.items()[0], Value::List({pair.items()[1]}));
      continue;
    }
    // Taken out, so that nothing shares it and it grows in place.
    Value group = groups.Exchange(*place, Value());
    group.Append(pair.items()[1]);
    groups.Exchange(*place, std::move(group));
  }
  return groups;
}

Value OfDict(Builtin builtin, Arguments arguments) {
  const Value& dict = arguments[0];
  if (!dict.is_dict()) FailArgument(builtin, dict);
  if (builtin == Builtin::kGet) {
    if (const std::optional<size_t> place = dict.Find(arguments[1])) return dict.values()[*place];
    if (arguments.size() > 2) return arguments[2];
    throw ValueError(fmt::format("the key {} is missing from the dict, and `get` has no default",
                                 Brief(arguments[1])));
  }
  return Tabulate(dict.size(), [&](size_t i) {
    if (builtin == Builtin::kItems) return Value::List({dict.items()[i], dict.values()[i]});
    return builtin == Builtin::kKeys ? dict.items()[i] : dict.values()[i];
  });
}

}  // namespace

std::span<const BuiltinInfo> Builtins() { return kBuiltins; }

Value CallBuiltin(Builtin builtin, Arguments arguments, const Value& keyword) {
  const Value& first = arguments[0];
  switch (builtin) {
    case Builtin::kInt:
    case Builtin::kFloat:
      return first.is_text() ? CallOnText(builtin, arguments) : OfNumber(builtin, first);
    case Builtin::kAbs:
    case Builtin::kSqrt:
    case Builtin::kFloor:
      return OfNumber(builtin, first);
    case Builtin::kMin:
    case Builtin::kMax:
      return Extreme(builtin, arguments, keyword);
    case Builtin::kSum:
      return Sum(arguments);
    case Builtin::kAny:
    case Builtin::kAll:
      return AnyOrAll(builtin == Builtin::kAny, first);
    case Builtin::kLen:
      if (first.identity() == nullptr) FailArgument(builtin, first);
      return Value::Int(static_cast<int64_t>(first.size()));
    case Builtin::kRange:
      return Range(arguments);
    case Builtin::kList:
      return Items(first);
    case Builtin::kEnumerate:
      return Enumerate(arguments);
    case Builtin::kZip:
      return Zip(arguments);
    case Builtin::kReversed:
      return Slice(Items(first), {}, {}, Value::Int(-1));
    case Builtin::kSorted:
      return Sorted(first, Truth(keyword));
    case Builtin::kIndex:
    case Builtin::kCount:
      return first.is_text() ? CallOnText(builtin, arguments)
                             : SearchList(builtin, first, arguments[1]);
    case Builtin::kStr:
      return FormatField(first, "");
    case Builtin::kCombinations:
    case Builtin::kPermutations:
      return Selections(builtin, arguments);
    case Builtin::kDistinct:
      return Distinct(first);
    case Builtin::kGrouped:
      return Grouped(first);
    case Builtin::kItems:
    case Builtin::kKeys:
    case Builtin::kValues:
    case Builtin::kGet:
      return OfDict(builtin, arguments);
    default:
      if (!first.is_text()) FailArgument(builtin, first);
      return CallOnText(builtin, arguments);
  }
}

}  // namespace puzzled::language
