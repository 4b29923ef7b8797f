#include "compiler/lowering/values/sequences.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/lowering/values/constants.h"
#include "compiler/lowering/values/numbers.h"
#include "compiler/lowering/values/unify.h"
#include "language/values/operations.h"
#include "model/limits.h"

namespace puzzled::compiler {
namespace {

constexpr int64_t kLongestListed = 1 << 14;
// Options of one length up to this are tuples, with a table and a type for each place.
constexpr int64_t kLongestInColumns = 64;

const Options::Flattened& Flatten(Graph& graph, Options& options) {
  if (!options.flattened) {
    std::vector<int64_t> lengths;
    std::vector<int64_t> offsets;
    int64_t offset = 0;
    for (const Value& value : options.values) {
      offsets.push_back(offset);
      offset += lengths.emplace_back(value.size());
    }
    const auto [shortest, longest] = std::ranges::minmax(lengths);
    options.flattened = {graph.AddTable(lengths), graph.AddTable(offsets), shortest, longest};
  }
  return *options.flattened;
}

// An item, or a dict's value, from all the options' items laid end to end.
Symbol FlatItem(Builder& builder, const Symbol& pick, NodeId place, bool dict_values) {
  Graph& graph = builder.graph;
  Options& options = *pick.options;
  const Catalogue& all = Derive(builder, options, dict_values ? kFlatValues : kFlatItems, {}, [&] {
    std::vector<Value> flat;
    for (const Value& value : options.values) {
      const Value whole = value.is_text() ? language::Items(value) : value;
      const std::span<const Value> items = dict_values ? whole.values() : whole.items();
      flat.insert(flat.end(), items.begin(), items.end());
      if (flat.size() > kMaxCompiledTableEntries / 2)
        throw TooLarge("its tables would be too large");
    }
    return flat;
  });
  const NodeId offset = graph.Lookup(Flatten(graph, options).offsets, pick.node);
  return Consult(graph, all, graph.Add(offset, place));
}

View ViewOfPick(Builder& builder, const Symbol& pick) {
  const Options::Flattened flat = Flatten(builder.graph, *pick.options);
  const bool in_columns = flat.shortest == flat.longest && flat.longest <= kLongestInColumns;
  const auto at = [&builder, pick, in_columns, flat](NodeId place) {
    const std::optional<int64_t> known = builder.graph.Known(place);
    if (!in_columns || !known || *known < 0 || *known >= flat.longest) {
      return FlatItem(builder, pick, place, false);
    }
    const Catalogue& column = Derive(builder, *pick.options, kColumn + *known, {}, [&] {
      std::vector<Value> items;
      for (const Value& value : pick.options->values) {
        items.push_back(value.is_dict() ? value.items()[*known]
                                        : language::Index(value, Value::Int(*known), false));
      }
      return items;
    });
    return Consult(builder.graph, column, pick.node);
  };
  return {builder.graph.Lookup(flat.lengths, pick.node), flat.longest, at, pick.is_dict()};
}

View ViewOfConstant(Builder& builder, const Value& constant) {
  const auto size = static_cast<int64_t>(constant.size());
  const auto at = [&builder, constant, size](NodeId place) {
    const std::optional<int64_t> known = builder.graph.Known(place);
    if (size == 0) return Symbol();
    if (!known) return Consult(builder.graph, CatalogueOf(builder, constant), place);
    const int64_t within = std::clamp<int64_t>(*known, 0, size - 1);
    return Symbol::Of(constant.is_text() ? language::Index(constant, Value::Int(within), false)
                                         : constant.items()[within]);
  };
  return {builder.graph.Integer(size), size, at, constant.is_dict()};
}

// A view of all the list's places, including those whose item is absent.
View ViewOfPlaces(Builder& builder, const Symbol& list) {
  const auto size = static_cast<int64_t>(list.items->size());
  const auto at = [&builder, list, size](NodeId place) {
    if (const std::optional<int64_t> known = builder.graph.Known(place)) {
      return (*list.items)[std::clamp<int64_t>(*known, 0, size - 1)].value;
    }
    std::vector<Symbol> values;
    for (const Item& item : *list.items) values.push_back(item.value);
    return OneOf(builder, place, values);
  };
  return {.length = builder.graph.Integer(size), .capacity = size, .at = at, .depth = list.depth};
}

View ViewOfList(Builder& builder, const Symbol& list) {
  View places = ViewOfPlaces(builder, list);
  if (IsDense(*list.items)) return places;
  Graph& graph = builder.graph;
  std::vector<NodeId> counts;  // Of the items up to each place.
  for (const Item& item : *list.items) {
    counts.push_back(graph.Add(counts.empty() ? Graph::kFalse : counts.back(), item.present));
  }
  const auto at = [&builder, &graph, places, counts](NodeId index) {
    builder.Spend(counts.size());
    NodeId place = Graph::kFalse;
    for (const NodeId count : counts) place = graph.Add(place, graph.Not(graph.Less(index, count)));
    return places.at(place);
  };
  return {.length = counts.back(), .capacity = places.capacity, .at = at, .depth = list.depth};
}

Symbol LookUp(Builder& builder, const Symbol& dict, const Symbol& key) {
  if (dict.is_constant() && key.is_pick()) {
    const Catalogue& found = Derive(builder, *key.options, kLookedUp, dict.constant, [&] {
      std::vector<Value> values;
      for (const Value& option : key.options->values) {
        const std::optional<size_t> place = dict.constant.Find(option);
        values.push_back(place ? dict.constant.values()[*place] : Value());
      }
      return values;
    });
    return ConsultOrBail(builder, found, key.node);
  }
  if (key.is_constant()) {
    // A dict used as a record may have a different type under each key.
    return *Tabulate(builder, std::array{dict, key}, [](std::span<const Value> values) {
      return language::Index(values[0], values[1], false);
    });
  }
  const Range places{-1, ViewOf(builder, dict).capacity};
  const NodeId place =
      NodeOf(builder.graph, Apply(builder, std::array{dict, key}, Type::Kind::kInteger, places,
                                  [](std::span<const Value> values) {
                                    const std::optional<size_t> found = values[0].Find(values[1]);
                                    return Value::Int(found ? static_cast<int64_t>(*found) : -1);
                                  }));
  builder.Bail(builder.graph.Less(place, Graph::kFalse));
  if (dict.is_pick()) return FlatItem(builder, dict, place, true);
  return Consult(builder.graph, CatalogueOf(builder, dict.constant, true), place);
}

}  // namespace

bool IsDense(std::span<const Item> items) {
  return std::ranges::all_of(items, [](const Item& item) { return item.present == Graph::kTrue; });
}

View ViewOf(Builder& builder, const Symbol& iterable) {
  if (iterable.is_number()) {
    throw TypeFault(TypeOf(builder, iterable).Text() + " has no items",
                    "a list is needed here; for the numbers below n, write range(n)");
  }
  if (iterable.is_constant()) return ViewOfConstant(builder, iterable.constant);
  if (iterable.is_pick()) return ViewOfPick(builder, iterable);
  if (iterable.is_listed()) return ViewOfList(builder, iterable);
  return iterable.view ? *iterable.view : View{.at = [](NodeId) { return Symbol(); }};
}

std::vector<Item> ItemsOf(Builder& builder, const Symbol& iterable) {
  if (iterable.is_listed()) {
    builder.Spend(1 + iterable.items->size() / 4);
    return *iterable.items;
  }
  const View view = ViewOf(builder, iterable);
  if (view.capacity > kLongestListed)
    throw TooLarge("a list that depends on the state is too long");
  builder.Spend(view.capacity);
  std::vector<Item> items;
  for (int64_t i = 0; i < view.capacity; ++i) {
    const NodeId place = builder.graph.Integer(i);
    items.push_back({view.at(place), builder.graph.Less(place, view.length)});
  }
  return items;
}

Walk WalkOf(Builder& builder, const Symbol& iterable) {
  if (!iterable.is_listed() || IsDense(*iterable.items)) {
    return {ViewOf(builder, iterable), [](NodeId) { return Graph::kTrue; }};
  }
  std::vector<NodeId> present;
  for (const Item& item : *iterable.items) present.push_back(item.present);
  return {ViewOfPlaces(builder, iterable),
          [&builder, present](NodeId place) { return builder.graph.Choose(place, present); }};
}

NodeId CheckedPlace(Builder& builder, const Symbol& index, NodeId length, int64_t capacity) {
  Graph& graph = builder.graph;
  const NodeId place = AsInteger(builder, index, "an index");
  if (capacity == 0) builder.Bail(Graph::kTrue);
  builder.Bail(graph.Or(graph.Less(place, Graph::kFalse), graph.Not(graph.Less(place, length))));
  return graph.Clamp(place, capacity - 1);
}

Symbol FromEnd(Builder& builder, const Symbol& container, const Symbol& index) {
  if (container.is_dict() || !index.is_number() || index.is_decimal()) return index;
  Graph& graph = builder.graph;
  const NodeId place = NodeOf(graph, index);
  const NodeId wrap = graph.Select(graph.Less(place, Graph::kFalse),
                                   ViewOf(builder, container).length, Graph::kFalse);
  return Number(graph, CheckedInteger(builder, Op::kAdd, place, wrap));
}

Symbol IndexOf(Builder& builder, const Symbol& container, const Symbol& index) {
  if (container.is_dict()) return LookUp(builder, container, index);
  const View view = ViewOf(builder, container);
  return view.at(CheckedPlace(builder, index, view.length, view.capacity));
}

Symbol WithItem(Builder& builder, const Symbol& list, const Symbol& index, const Symbol& item) {
  if (!list.is_list()) {
    throw Unsupported("changing an item of " + TypeOf(builder, list).Text());
  }
  const View view = ViewOf(builder, list);
  const NodeId place = CheckedPlace(builder, index, view.length, view.capacity);
  std::vector<Item> items = ItemsOf(builder, OfView(view));
  for (size_t i = 0; i < items.size(); ++i) {
    const NodeId here = builder.graph.Equal(place, builder.graph.Integer(static_cast<int64_t>(i)));
    if (here == Graph::kTrue) Meet(TypeOf(builder, items[i].value), TypeOf(builder, item));
    items[i].value = Either(builder, here, item, items[i].value);
  }
  return ListOf(std::move(items));
}

std::vector<Symbol> Unpacked(Builder& builder, const Symbol& iterable, size_t count) {
  Graph& graph = builder.graph;
  const View view = ViewOf(builder, iterable);
  const NodeId wanted = graph.Integer(static_cast<int64_t>(count));
  if (!iterable.is_constant() && graph.Known(view.length) && view.length != wanted) {
    throw TypeFault(
        fmt::format("{} values cannot be unpacked into {} names", view.capacity, count));
  }
  builder.Bail(graph.Not(graph.Equal(view.length, wanted)));
  std::vector<Symbol> parts;
  parts.reserve(count);
  for (size_t i = 0; i < count; ++i)
    parts.push_back(view.at(graph.Integer(static_cast<int64_t>(i))));
  return parts;
}

Symbol RangeOf(Builder& builder, NodeId start, NodeId stop, NodeId step) {
  Graph& graph = builder.graph;
  builder.Bail(graph.Equal(step, Graph::kFalse));
  const NodeId distance = CheckedInteger(builder, Op::kSubtract, start, stop);
  builder.Bail(graph.Equal(distance, graph.Integer(Range{}.low)));
  // The distance over the step, rounded up.
  const NodeId steps =
      step == Graph::kTrue
          ? graph.Subtract(stop, start)
          : graph.Subtract(Graph::kFalse, graph.Make(Op::kFloorDivide, {distance, step}));
  NodeId length = graph.Make(Op::kMax, {steps, Graph::kFalse});
  const NodeId longest = graph.Integer(kMaxItems / 4);
  builder.Bail(graph.Less(longest, length));
  length = graph.Make(Op::kMin, {length, longest});
  const int64_t capacity = graph.range(length).high;
  const auto at = [&graph, start, stop, step, capacity](NodeId place) {
    place = graph.Clamp(place, std::max<int64_t>(capacity - 1, 0));
    const NodeId value = graph.Add(start, graph.Multiply(place, step));
    if (graph.range(step).low < 0 || graph.range(stop).high == Range{}.low)
      return Number(graph, value);
    // No item reaches the stop, which the ranges of the start and the place alone do not show.
    return Number(graph, graph.Make(Op::kMin, {value, graph.Integer(graph.range(stop).high - 1)}));
  };
  return OfView(
      {length, capacity, at, true, {}, step == Graph::kTrue ? std::optional(start) : std::nullopt});
}

Symbol Zipped(Builder& builder, std::span<const Symbol> iterables) {
  std::vector<View> views;
  for (const Symbol& iterable : iterables) views.push_back(ViewOf(builder, iterable));
  View zipped{views[0].length, views[0].capacity};
  for (const View& view : views) {
    zipped.length = builder.graph.Make(Op::kMin, {zipped.length, view.length});
    zipped.capacity = std::min(zipped.capacity, view.capacity);
    zipped.distinct = zipped.distinct || view.distinct;
    zipped.depth = std::max(zipped.depth, view.depth);
  }
  zipped.at = [&builder,
               views = std::make_shared<std::vector<View>>(std::move(views))](NodeId place) {
    builder.Spend(1);
    std::vector<Item> items;
    for (const View& view : *views) {
      if (items.emplace_back(Item{view.at(place)}).value.is_nothing()) return Symbol();
    }
    return ListOf(std::move(items));
  };
  return OfView(std::move(zipped));
}

Symbol Enumerated(Builder& builder, const Symbol& iterable, NodeId start) {
  const View view = ViewOf(builder, iterable);
  const NodeId stop = CheckedInteger(builder, Op::kAdd, start, view.length);
  return Zipped(builder, std::array{RangeOf(builder, start, stop, Graph::kTrue), OfView(view)});
}

Symbol Reversed(Builder& builder, const Symbol& iterable) {
  Graph& graph = builder.graph;
  const View view = ViewOf(builder, iterable);
  const auto at = [&graph, view](NodeId place) {
    return view.at(graph.Subtract(graph.Subtract(view.length, Graph::kTrue), place));
  };
  return OfView({view.length, view.capacity, at, view.distinct, {}, {}, view.depth});
}

}  // namespace puzzled::compiler
