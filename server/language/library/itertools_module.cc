// The module `itertools`.
#include <algorithm>
#include <memory>
#include <numeric>

#include "language/library/library.h"
#include "language/values/errors.h"
#include "language/values/heap.h"
#include "language/values/operations.h"

namespace puzzled::language {
namespace itertools_module {
namespace {

using enum BuiltinInfo::Trait;
using Args = const Arguments&;
using Places = std::vector<size_t>;

size_t Natural(Args args, const Value& count) {
  if (args.Integer(count) < 0)
    ThrowError("`{}` cannot pick {} items", args.callee(), count.integer());
  return count.integer();
}

// Tuples whose item number `i` is at `places[i]` in pool `i`, the pools being used in rotation.
// `advance` moves the places on, and returns false after the last tuple.
template <typename Advance>
Value Selections(std::vector<Value> pools, size_t length, Places places, bool any,
                 const Advance& advance) {
  return MakeIterator([=, step = advance, started = false](Value& item) mutable {
    if (!any || (std::exchange(started, true) && !step(places))) return false;
    Value tuple = Value::Empty(Flavor::kTuple, length);
    for (size_t i = 0; i < length; ++i)
      PushUnchecked(tuple, pools[i % pools.size()].items()[places[i]]);
    item = Sealed(std::move(tuple));
    return true;
  });
}

// `count` places that start at 0 and rise by `rise`. They are few, since no meter counts them.
Places FirstPlaces(size_t count, size_t rise) {
  ExpectItems(count);
  Spend(count);
  Places places(count);
  for (size_t i = 0; i < count; ++i) places[i] = i * rise;
  return places;
}

template <bool kRepeats>
Value Combinations(Args args) {
  const Value pool = Gathered(Flavor::kTuple, args[0]);
  const size_t size = pool.size();
  const size_t length = Natural(args, args.Get(1, "r"));
  const size_t rise = kRepeats ? 0 : 1;
  const bool any = kRepeats ? size > 0 || length == 0 : length <= size;
  return Selections({pool}, length, FirstPlaces(any ? length : 0, rise), any, [=](Places& places) {
    size_t i = length;
    while (i > 0 && places[i - 1] == size - 1 - (length - i) * rise) --i;
    if (i == 0) return false;
    for (++places[i - 1]; i < length; ++i) places[i] = places[i - 1] + rise;
    return true;
  });
}

Value Permutations(Args args) {
  const Value pool = Gathered(Flavor::kTuple, args[0]);
  const size_t length = args.Get(1, "r").is_given() ? Natural(args, args.Get(1, "r")) : pool.size();
  // The places after the first `length` stay in rising order.
  return Selections({pool}, length, FirstPlaces(pool.size(), 1), length <= pool.size(),
                    [=](Places& places) {
                      if (length == 0) return false;
                      const auto rest = places.begin() + static_cast<ptrdiff_t>(length);
                      if (const auto next = std::upper_bound(rest, places.end(), rest[-1]);
                          next != places.end()) {
                        std::swap(*next, rest[-1]);
                        return true;
                      }
                      std::reverse(rest, places.end());
                      return std::next_permutation(places.begin(), places.end());
                    });
}

Value Product(Args args) {
  std::vector<Value> pools;
  for (const Value& iterable : args.positional())
    pools.push_back(Gathered(Flavor::kTuple, iterable));
  const size_t repeat = args.Named("repeat").is_absent() ? 1 : Natural(args, args.Named("repeat"));
  const size_t length = pools.size() * std::min(repeat, kMaxItems + 1);
  const bool any = length == 0 || std::ranges::all_of(pools, Truth);
  return Selections(pools, length, FirstPlaces(length, 0), any, [=](Places& places) {
    for (size_t i = length; i-- > 0; places[i] = 0) {
      if (++places[i] < pools[i % pools.size()].size()) return true;
    }
    return false;
  });
}

Value Flattened(const Value& iterables) {
  return MakeIterator([outer = Walker(iterables), inner = Walker()](Value& item) mutable {
    for (; !inner.Next(item); Spend(1)) {
      if (!outer.Next(item)) return false;
      inner = Walker(item);
    }
    return true;
  });
}

Value Chain(Args args) { return Flattened(Value::List({args.all().begin(), args.all().end()})); }

Value Count(Args args) {
  const auto number = [&](const Value& given, int64_t otherwise) {
    if (!given.is_absent()) args.Number(given);
    return given.is_absent() ? Value::Int(otherwise) : given;
  };
  return MakeIterator([next = number(args.Get(0, "start"), 0),
                       step = number(args.Get(1, "step"), 1)](Value& item) mutable {
    item = std::exchange(next, Binary(BinaryOp::kAdd, next, step));
    return true;
  });
}

Value Cycle(Args args) {
  return MakeIterator([walker = Walker(IteratorOf(args[0])), seen = Value::List({}),
                       place = size_t{0}](Value& item) mutable {
    if (walker.Next(item)) {
      Value(seen).Append(item);  // With a second reference, it is watched for cycles.
      return true;
    }
    if (seen.size() > 0) item = seen.items()[place++ % seen.size()];
    return seen.size() > 0;
  });
}

Value Repeat(Args args) {
  return MakeIterator([value = args[0], left = args.IntegerOr(args.Get(1, "times"), INT64_MAX)](
                          Value& item) mutable {
    item = value;
    if (left <= 0) return false;
    --left;
    return true;
  });
}

Value Islice(Args args) {
  const auto part = [&](size_t place, uint64_t otherwise) {
    return args.Get(place).is_given() ? Natural(args, args[place]) : otherwise;
  };
  const uint64_t stop = part(args.size() == 2 ? 1 : 2, INT64_MAX);
  const uint64_t step = part(3, 1);
  if (step == 0) ThrowError("the step of `islice` cannot be 0");
  return MakeIterator([=, walker = Walker(args[0]), wanted = args.size() == 2 ? 0 : part(1, 0),
                       taken = uint64_t{0}](Value& item) mutable {
    for (; taken < wanted; ++taken, Spend(1)) {
      if (!walker.Next(item)) return false;
    }
    if (taken++ >= stop) return false;
    wanted = std::min(wanted + step, stop);
    return walker.Next(item);
  });
}

Value Accumulate(Args args) {
  const Value& initial = args.Named("initial");
  return MakeIterator([walker = Walker(args[0]), combine = args.Get(1, "func"),
                       total = initial.is_given() ? initial : Value(),
                       pending = initial.is_given()](Value& item) mutable {
    if (!std::exchange(pending, false)) {
      if (!walker.Next(item)) return false;
      const Value pair[] = {total, item};
      total = total.is_absent()    ? item
              : combine.is_given() ? Invoke(combine, Arguments(pair))
                                   : Binary(BinaryOp::kAdd, total, item);
    }
    item = total;
    return true;
  });
}

Value Pairwise(Args args) {
  return MakeIterator([walker = Walker(args[0]), last = Value()](Value& item) mutable {
    if ((last.is_absent() && !walker.Next(last)) || !walker.Next(item)) return false;
    Value first = std::exchange(last, item);
    item = Value::Pair(std::move(first), last);
    return true;
  });
}

Value ZipLongest(Args args) {
  std::vector<Walker> walkers(args.positional().begin(), args.positional().end());
  const Value fill = args.Named("fillvalue").is_absent() ? Value::None() : args.Named("fillvalue");
  return MakeIterator([=](Value& item) mutable {
    std::vector<Value> row(walkers.size());
    bool any = false;
    for (size_t i = 0; i < row.size(); ++i) {
      const bool more = walkers[i].Next(row[i]);
      if (!more) row[i] = fill;
      any = any || more;
    }
    item = Value::Sequence(Flavor::kTuple, row);
    return any;
  });
}

Value Starmap(Args args) {
  return MakeIterator([function = args[0], walker = Walker(args[1])](Value& item) mutable {
    if (!walker.Next(item)) return false;
    item = Invoke(function, Arguments(Gathered(Flavor::kTuple, item).items()));
    return true;
  });
}

Value TakeWhile(Args args) {
  return MakeIterator([test = args[0], walker = Walker(args[1])](Value& item) mutable {
    return walker.Next(item) && Truth(Invoke(test, item));
  });
}

// Drops the items that pass the test: all of them, or only those before the first that fails.
template <bool kLeadingOnly>
Value Drop(Args args) {
  return MakeIterator(
      [test = args[0], walker = Walker(args[1]), dropping = true](Value& item) mutable {
        for (; walker.Next(item); Spend(1)) {
          if (dropping && Truth(test.is_null() ? item : Invoke(test, item))) continue;
          dropping = !kLeadingOnly;
          return true;
        }
        return false;
      });
}

Value Compress(Args args) {
  return MakeIterator([data = Walker(args[0]), selectors = Walker(args[1])](Value& item) mutable {
    for (Value selected; data.Next(item) && selectors.Next(selected); Spend(1)) {
      if (Truth(selected)) return true;
    }
    return false;
  });
}

// The groups draw on one source, so each is empty once the next has been asked for.
Value GroupBy(Args args) {
  struct Source {
    bool Peek() {
      if (!next.is_absent()) return true;
      Value item;
      if (!walker.Next(item)) return false;
      next_key = key.is_given() ? Invoke(key, item) : item;
      next = std::move(item);
      return true;
    }
    Walker walker;
    Value key;
    Value next;
    Value next_key;
    Value group_key;
    uint64_t groups = 0;
  };
  return MakeIterator([source = std::make_shared<Source>(
                           Source{Walker(args[0]), args.Get(1, "key")})](Value& item) {
    const uint64_t group = ++source->groups;
    for (; source->Peek(); source->next = {}, Spend(1)) {
      if (source->next_key == source->group_key) continue;
      source->group_key = source->next_key;
      item = Value::Pair(
          source->group_key, MakeIterator([source, group](Value& member) {
            if (group != source->groups || !source->Peek() || source->next_key != source->group_key)
              return false;
            member = std::move(source->next);
            return true;
          }));
      return true;
    }
    return false;
  });
}

constexpr int kMany = BuiltinInfo::kMany;

constexpr BuiltinInfo kTable[] = {
    {"itertools", "combinations", Combinations<false>, 1, 2, kIterates | kListable, "r"},
    {"itertools", "combinations_with_replacement", Combinations<true>, 1, 2, kIterates | kListable,
     "r"},
    {"itertools", "permutations", Permutations, 1, 2, kIterates | kListable, "r"},
    {"itertools", "product", Product, 0, kMany, kIterates | kListable, "repeat"},
    {"itertools", "chain", Chain, 0, kMany, kIterates},
    {"chain", "from_iterable", [](Args args) { return Flattened(args[0]); }, 1, 1, kIterates},
    {"itertools", "count", Count, 0, 2, kIterates | kEndless, "start step"},
    {"itertools", "cycle", Cycle, 1, 1, kIterates | kEndless},
    {"itertools", "repeat", Repeat, 1, 2, kIterates | kEndless, "times"},
    {"itertools", "islice", Islice, 2, 4, kIterates | kAdvances},
    {"itertools", "accumulate", Accumulate, 1, 2, kIterates, "func initial"},
    {"itertools", "pairwise", Pairwise, 1, 1, kIterates},
    {"itertools", "zip_longest", ZipLongest, 0, kMany, kIterates, "fillvalue"},
    {"itertools", "starmap", Starmap, 2, 2, kIterates},
    {"itertools", "takewhile", TakeWhile, 2, 2, kIterates},
    {"itertools", "dropwhile", Drop<true>, 2, 2, kIterates},
    {"itertools", "filterfalse", Drop<false>, 2, 2, kIterates},
    {"itertools", "compress", Compress, 2, 2, kIterates},
    {"itertools", "groupby", GroupBy, 1, 2, kIterates | kAdvances, "key"},
};

}  // namespace
}  // namespace itertools_module

std::span<const BuiltinInfo> ItertoolsModule() { return itertools_module::kTable; }

}  // namespace puzzled::language
