// Indexing, slicing and walking.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "language/values/meter.h"
#include "language/values/operations.h"

namespace puzzled::language {
namespace {

int64_t SlicePart(const Value& part) {
  if (part.is_integral()) return part.integer();
  throw ValueError(fmt::format("a slice needs integers, not {}", TypeName(part)));
}

}  // namespace

size_t Place(const Value& index, size_t size, bool allow_negative) {
  if (!index.is_integral()) {
    throw ValueError(fmt::format("an index must be an integer, not {}{}", TypeName(index),
                                 index.is_decimal() ? "; `//` divides and gives an integer"
                                 : index.is_list()  ? "; write grid[r][c] for grid[r, c]"
                                                    : ""));
  }
  int64_t place = index.integer();
  if (place < 0 && allow_negative) place += static_cast<int64_t>(size);
  if (static_cast<uint64_t>(place) < size) return place;
  throw ValueError(fmt::format(
      "index {} is out of range for {}{}", index.integer(), Counted(size, "item"),
      place < 0 && !allow_negative ? " (a negative index counts from the end only in a constant)"
                                   : ""));
}

Value Index(const Value& container, const Value& index, bool allow_negative) {
  if (container.is_list()) return container.items()[Place(index, container.size(), allow_negative)];
  if (container.is_text()) {
    const size_t place = Place(index, container.size(), allow_negative);
    return Value::Text(container.Characters(place, place + 1));
  }
  if (!container.is_dict())
    throw ValueError(fmt::format("{} cannot be indexed", TypeName(container)));
  if (const std::optional<size_t> place = container.Find(index)) return container.values()[*place];
  throw ValueError(fmt::format("the key {} is missing from the dict", Brief(index)));
}

Value Slice(const Value& container, const Value& start, const Value& stop, const Value& step) {
  if (!container.is_list() && !container.is_text()) {
    throw ValueError(fmt::format("{} cannot be sliced", TypeName(container)));
  }
  const auto size = static_cast<int64_t>(container.size());
  const int64_t stride = step.is_none() ? 1 : std::clamp(SlicePart(step), -size - 1, size + 1);
  if (stride == 0) throw ValueError("the step of a slice cannot be 0");
  const int64_t lowest = stride > 0 ? 0 : -1;
  const int64_t highest = lowest + size;
  const auto bound = [&](const Value& part, int64_t otherwise) {
    if (part.is_none()) return otherwise;
    const int64_t place = SlicePart(part);
    return std::clamp(place < 0 ? place + size : place, lowest, highest);
  };
  const int64_t first = bound(start, stride > 0 ? lowest : highest);
  const int64_t end = bound(stop, stride > 0 ? highest : lowest);
  if (container.is_text() && stride == 1)
    return Value::Text(container.Characters(first, std::max(first, end)));
  std::string text;
  std::vector<Value> items;
  for (int64_t i = first; stride > 0 ? i < end : i > end; i += stride) {
    if (container.is_text()) {
      text += container.Characters(i, i + 1);
    } else {
      items.push_back(container.items()[i]);
    }
  }
  Spend(text.size());
  return container.is_text() ? Value::Text(text) : Value::List(std::move(items));
}

Value Items(const Value& iterable) {
  if (iterable.is_list()) return iterable;
  if (!iterable.is_dict() && !iterable.is_text()) {
    throw ValueError(fmt::format("{} has no items to go through{}", TypeName(iterable),
                                 iterable.is_int() ? "; write range(n) or a..b" : ""));
  }
  ExpectItems(iterable.size());
  if (iterable.is_dict()) return Value::List({iterable.items().begin(), iterable.items().end()});
  std::vector<Value> characters;
  characters.reserve(iterable.size());
  for (size_t i = 0; i < iterable.size(); ++i)
    characters.push_back(Value::Text(iterable.Characters(i, i + 1)));
  return Value::List(std::move(characters));
}

Value Distinct(const Value& iterable) {
  Value items = Items(iterable);
  Spend(items.weight());
  if (iterable.is_dict() || items.AllDistinct()) return items;
  Value seen = Value::List({});
  for (const Value& item : items.items()) {
    if (!seen.Find(item)) seen.Append(item);
  }
  return seen;
}

Value Unpack(const Value& iterable, size_t count) {
  if (iterable.is_number() || iterable.is_none()) {
    throw ValueError(
        fmt::format("cannot unpack {} into {}", TypeName(iterable), Counted(count, "name")));
  }
  if (iterable.size() != count) {
    throw ValueError(fmt::format("cannot unpack {} into {}: it has {}", Brief(iterable),
                                 Counted(count, "name"), Counted(iterable.size(), "item")));
  }
  return Items(iterable);
}

}  // namespace puzzled::language
