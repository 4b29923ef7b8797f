// Hash, equality and order.
#include <algorithm>
#include <bit>
#include <cmath>

#include "language/values/errors.h"
#include "language/values/meter.h"
#include "language/values/value.h"

namespace puzzled::language {
namespace {

constexpr char kHashSeed = 0;

// The seed is an address, which differs from run to run: no file can be written to collide.
uint32_t Scramble(uint64_t bits) {
  bits += reinterpret_cast<uintptr_t>(&kHashSeed);
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
  return ((bits ^ (bits >> 29)) * 0xbf58476d1ce4e5b9) >> 32;
}

uint64_t BothHashes(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

// Holds every 64-bit integer and every double exactly.
long double Exact(const Value& number) {
  return number.is_decimal() ? number.number() : static_cast<long double>(number.integer());
}

template <typename T>
int Sign(const T& a, const T& b) {
  return a < b ? -1 : static_cast<int>(b < a);
}

// A comparison of two short tuples is paid for by the expression that asked for it.
void SpendOnItems(size_t count, int depth) {
  if (count > 4 || depth > 2) Spend(1 + count / 2);
}

int CompareTexts(const Value& a, const Value& b) {
  if (a.size() > 64) Spend(std::min(a.text().size(), b.text().size()) / sizeof(Value));
  return a.text().compare(b.text());  // UTF-8 sorts as its code points do.
}

// A set's items, or a dict's keys each followed by its value, in the order of the keys.
std::vector<const Value*> SortedParts(const Value& collection, int depth) {
  std::vector<const Value*> parts;
  for (const Value& key : collection.items()) parts.push_back(&key);
  std::ranges::sort(parts, [&](auto* a, auto* b) { return TotalOrder(*a, *b, depth) < 0; });
  if (!collection.is_dict()) return parts;
  std::vector<const Value*> pairs;
  for (const Value* key : parts)
    pairs.insert(pairs.end(), {key, &collection.values()[key - collection.items().data()]});
  return pairs;
}

}  // namespace

uint32_t Value::ComputeHash(int depth) const {
  if (is_decimal()) {
    const double value = payload_.decimal;
    const bool whole = value == std::trunc(value) && value >= -0x1p63 && value < 0x1p63;
    return Scramble(whole ? static_cast<int64_t>(value) : std::bit_cast<int64_t>(value));
  }
  if (!is_text() && !is_collection()) return Scramble(is_null() ? INT64_MIN : payload_.integer);
  uint64_t sum = size();
  if (is_text()) {
    sum = std::hash<std::string_view>()(text());
  } else {
    depth = Deeper(depth);
    SpendOnItems(size(), depth);
    if (is_list()) {
      for (const Value& item : items()) {
        sum += item.is_integral() ? Scramble(item.integer()) : item.Hash(depth);
        sum = std::rotl(sum, 27) * 0x9e3779b97f4a7c15;
      }
    } else {
      for (size_t i = 0; i < size(); ++i)
        sum +=
            Scramble(BothHashes(items()[i].Hash(depth), is_dict() ? values()[i].Hash(depth) : 0));
    }
  }
  const uint32_t hash = std::max(Scramble(sum), 1U);
  if (stable()) object().hash = hash;
  return hash;
}

bool Value::EqualObjects(const Value& a, const Value& b, int depth) {
  if (a.type() != b.type() || a.is_decimal())
    return a.is_number() && b.is_number() && Exact(a) == Exact(b);
  if ((!a.is_text() && !a.is_collection()) || a.size() != b.size()) return false;
  if (a.is_text()) return a.size() == 1 ? a.text() == b.text() : CompareTexts(a, b) == 0;
  depth = Deeper(depth);
  SpendOnItems(a.size(), depth);
  const std::span<const Value> left = a.items();
  const std::span<const Value> right = b.items();
  if (a.is_list()) {
    for (size_t i = 0; i < left.size(); ++i) {
      if (!Equal(left[i], right[i], depth)) return false;
    }
    return (a.flavor() == Flavor::kDeque) == (b.flavor() == Flavor::kDeque);
  }
  CheckStack();  // `Find` counts its depth from 0 again.
  for (size_t i = 0; i < left.size(); ++i) {
    const bool aligned = left[i].Hash() == right[i].Hash() && Equal(left[i], right[i], depth);
    const std::optional<size_t> place = aligned ? i : b.Find(left[i]);
    if (!place || (a.is_dict() && !Equal(a.values()[i], b.values()[*place], depth))) return false;
  }
  return true;
}

int Order(const Value& a, const Value& b, int depth) {
  if (a.is_integral() && b.is_integral()) return Sign(a.integer(), b.integer());
  if (a.is_number() && b.is_number()) return Sign(Exact(a), Exact(b));
  if (a.is_text() && b.is_text()) return CompareTexts(a, b);
  if (a.is_set() && b.is_set())
    ThrowError("sets have no order to sort them by; compare `sorted(...)` of each");
  if (!a.is_list() || !b.is_list())
    ThrowError("cannot tell which is smaller of {} and {}", TypeName(a), TypeName(b));
  const size_t shared = std::min(a.size(), b.size());
  depth = Deeper(depth);
  SpendOnItems(shared, depth);
  for (size_t i = 0; i < shared; ++i) {
    const Value& left = a.items()[i];
    const Value& right = b.items()[i];
    if (left.is_list() && right.is_list() && left.identity() != right.identity()) {
      if (const int order = Order(left, right, depth); order != 0) return order;
    } else if (!Value::Equal(left, right, depth)) {
      return Order(left, right, depth);
    }
  }
  return Sign(a.size(), b.size());
}

int TotalOrder(const Value& a, const Value& b, int depth) {
  if (a.is_number() && b.is_number()) return Order(a, b);
  if (a.type() != b.type()) return Sign(a.type(), b.type());
  if (a.identity() == b.identity()) return 0;
  if (a.is_text()) return CompareTexts(a, b);
  if (!a.is_collection()) ThrowError("{} cannot be part of the state", TypeName(a));
  depth = Deeper(depth);
  SpendOnItems(a.size(), depth);
  if (a.is_list()) {
    for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
      if (const int order = TotalOrder(a.items()[i], b.items()[i], depth)) return order;
    }
    return Sign(std::pair(a.size(), a.is(Flavor::kDeque)),
                std::pair(b.size(), b.is(Flavor::kDeque)));
  }
  const std::vector<const Value*> left = SortedParts(a, depth);
  const std::vector<const Value*> right = SortedParts(b, depth);
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    if (const int order = TotalOrder(*left[i], *right[i], depth)) return order;
  }
  return Sign(a.size(), b.size());
}

bool Identical(const Value& a, const Value& b, int depth) {
  if (a.type() != b.type()) return false;
  if (a.integer() == b.integer()) return true;  // The same bits, or the same object.
  if (a.is_text()) return a == b;
  if (!a.is_collection() || a.flavor() != b.flavor()) return false;
  depth = Deeper(depth);
  SpendOnItems(a.size(), depth);
  const auto same = [depth](const Value& x, const Value& y) { return Identical(x, y, depth); };
  return std::ranges::equal(a.items(), b.items(), same) &&
         std::ranges::equal(a.values(), b.values(), same) && same(a.extra(), b.extra());
}

}  // namespace puzzled::language
