// The modules `collections`, `copy`, `functools` and `heapq`.
#include <algorithm>

#include "language/library/library.h"
#include "language/values/copy.h"
#include "language/values/errors.h"
#include "language/values/operations.h"

namespace puzzled::language {
namespace small_modules {
namespace {

using enum BuiltinInfo::Trait;
using Args = const Arguments&;

Value Deque(Args args) {
  const Value& most = args.Get(1, "maxlen");
  if (args.IntegerOr(most, 0) < 0) ThrowError("the `maxlen` of a deque cannot be negative");
  Value deque = Value::Empty(Flavor::kDeque, 0, most.is_given() ? most : Value());
  if (args.size() > 0) Extend(deque, args[0]);
  return deque;
}

Value Counter(Args args) {
  Value counter = Value::Empty(Flavor::kCounter);
  CountInto(counter, args, 0, false);
  return counter;
}

Value DefaultDict(Args args) {
  if (args.Get(0).is_given() && !args[0].is_function())
    ThrowError("`defaultdict` needs a function, such as `int`, `list` or `lambda: 0`");
  Value dict = Value::Empty(Flavor::kDefaultDict, 0, args.Get(0));
  if (args.size() > 1) MergeInto(dict, args[1]);
  return dict;
}

Value Reduce(Args args) {
  Value total = args.Get(2);
  ForEach(args[1], [&](const Value& item) {
    const Value pair[] = {total, item};
    total = total.is_absent() ? item : Invoke(args[0], Arguments(pair));
  });
  if (total.is_absent())
    ThrowError("`reduce` of an empty list; give it a third argument to start from");
  return total;
}

Value MakePartial(Args args) {
  return Partial(args[0], Arguments(args.all().subspan(1), args.keywords()));
}

// Items move as they do in CPython, since the rules may look at a heap's list.
bool Less(const Value& a, const Value& b) {
  Spend(1);
  return Compare(CompareOp::kLess, a, b);
}

std::span<Value> HeapOf(Args args) {
  if (!args[0].is(Flavor::kList)) args.Reject(args[0]);
  return args[0].Rearrange();
}

void SiftTowardRoot(std::span<Value> heap, size_t root, size_t place) {
  for (; place > root && Less(heap[place], heap[(place - 1) / 2]); place = (place - 1) / 2)
    std::swap(heap[place], heap[(place - 1) / 2]);
}

void SiftFromRoot(std::span<Value> heap, size_t root) {
  size_t place = root;
  for (size_t child = 0; (child = 2 * place + 1) < heap.size(); place = child) {
    if (child + 1 < heap.size() && !Less(heap[child], heap[child + 1])) ++child;
    std::swap(heap[place], heap[child]);
  }
  SiftTowardRoot(heap, root, place);
}

Value Heapify(Args args) {
  const std::span<Value> heap = HeapOf(args);
  for (size_t root = heap.size() / 2; root-- > 0;) SiftFromRoot(heap, root);
  return Value::None();
}

Value HeapPush(Args args) {
  HeapOf(args);
  args[0].Append(args[1]);
  SiftTowardRoot(HeapOf(args), 0, args[0].size() - 1);
  return Value::None();
}

// Takes out the least item, and puts in the second argument or else the last item.
Value HeapReplace(Args args) {
  if (HeapOf(args).empty()) ThrowError("`{}` from a list that is empty", args.callee());
  Value least = args[0].items()[0];
  Value item = args.size() > 1 ? args[1] : args[0].Remove(args[0].size() - 1);
  if (args[0].size() == 0) return least;
  args[0].Replace(0, std::move(item));
  SiftFromRoot(HeapOf(args), 0);
  return least;
}

Value HeapPushPop(Args args) {
  return HeapOf(args).empty() || !Less(args[0].items()[0], args[1]) ? args[1] : HeapReplace(args);
}

template <bool kLargest>
Value FirstFew(Args args) {
  const Value list = Gathered(Flavor::kList, args[1]);
  SortList(list, args.Get(2, "key"), kLargest);
  return Slice(list, {}, Value::Int(std::max<int64_t>(args.Integer(args[0]), 0)), {});
}

constexpr BuiltinInfo kTable[] = {
    {"collections", "deque", Deque, 0, 2, 0, "maxlen"},
    {"collections", "Counter", Counter, 0, 1, 0, "*"},
    {"collections", "defaultdict", DefaultDict, 0, 2},
    {"copy", "copy", [](Args args) { return ShallowCopy(args[0]); }, 1, 1},
    {"copy", "deepcopy", [](Args args) { return DeepCopy(args[0]); }, 1, 1},
    {"functools", "reduce", Reduce, 2, 3},
    {"functools", "partial", MakePartial, 1, BuiltinInfo::kMany, 0, "*"},
    // The parser takes these two as decorators.
    {"functools", "cache", nullptr, 0, 0},
    {"functools", "lru_cache", nullptr, 0, 0},
    {"heapq", "heapify", Heapify, 1, 1, kChanges},
    {"heapq", "heappush", HeapPush, 2, 2, kChanges},
    {"heapq", "heappop", HeapReplace, 1, 1, kChanges},
    {"heapq", "heapreplace", HeapReplace, 2, 2, kChanges},
    {"heapq", "heappushpop", HeapPushPop, 2, 2, kChanges},
    {"heapq", "nsmallest", FirstFew<false>, 2, 3, 0, "key"},
    {"heapq", "nlargest", FirstFew<true>, 2, 3, 0, "key"},
};

}  // namespace
}  // namespace small_modules

std::span<const BuiltinInfo> SmallModules() { return small_modules::kTable; }

}  // namespace puzzled::language
