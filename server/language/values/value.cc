#include "language/values/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>

#include "base/text.h"
#include "language/values/meter.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

constexpr size_t kLongestScan = 16;  // A longer list gets an index, if it is searched often.
constexpr uint32_t kSearchesBeforeIndex = 3;
constexpr uint64_t kAllocationSteps = 10;
constexpr size_t kAllocationOverhead = 32;

// The seed is an address, which differs from run to run: no file can be written to collide.
size_t Scramble(uint64_t bits) {
  bits += reinterpret_cast<uintptr_t>(&kLongestScan);
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 29)) * 0xbf58476d1ce4e5b9;
  return bits ^ (bits >> 32);
}

// Holds every 64-bit integer and every double exactly.
long double Exact(const Value& number) {
  return number.is_decimal() ? number.number() : static_cast<long double>(number.integer());
}

template <typename T>
int Sign(const T& a, const T& b) {
  return a < b ? -1 : static_cast<int>(b < a);
}

}  // namespace

// An open-addressed table of the first place of each item.
class Value::HashIndex {
 public:
  explicit HashIndex(std::span<const Value> items) { Rebuild(items); }

  std::optional<size_t> Find(std::span<const Value> items, const Value& item) const {
    const uint32_t entry = entries_[Probe(items, item)];
    return entry == 0 ? std::nullopt : std::optional<size_t>(entry - 1);
  }
  void AddLast(std::span<const Value> items) {
    if (items.size() * 2 > entries_.size()) return Rebuild(items);
    Add(items, items.size() - 1);
  }
  size_t distinct() const { return distinct_; }

 private:
  size_t Probe(std::span<const Value> items, const Value& item) const {
    const size_t hash = item.Hash();
    const size_t mask = entries_.size() - 1;
    size_t slot = hash & mask;
    for (; entries_[slot] != 0; slot = (slot + 1) & mask) {
      const Value& other = items[entries_[slot] - 1];
      if ((!other.on_heap() || other.Hash() == hash) && other == item) break;
    }
    return slot;
  }
  void Add(std::span<const Value> items, size_t place) {
    uint32_t& entry = entries_[Probe(items, items[place])];
    if (entry != 0) return;
    entry = static_cast<uint32_t>(place + 1);
    ++distinct_;
  }
  void Rebuild(std::span<const Value> items) {
    entries_.assign(std::bit_ceil(items.size() * 2 + 1), 0);
    distinct_ = 0;
    for (size_t place = 0; place < items.size(); ++place) Add(items, place);
  }

  std::vector<uint32_t> entries_;  // A place plus one, or 0.
  size_t distinct_ = 0;
};

Value Value::Decimal(double value) {
  if (!std::isfinite(value)) throw ValueError("this decimal is too large: it is not finite");
  return {Type::kDecimal, {.decimal = value}};
}

Value Value::Text(std::string_view utf8) {
  if (utf8.size() == 1) {
    // A map is a million texts of one character, so those are made once and belong to no meter.
    static const auto* const characters = [] {
      auto* table = new std::array<Value, 128>;
      for (size_t i = 0; i < table->size(); ++i) {
        (*table)[i] = NewText(std::string(1, static_cast<char>(i)));
      }
      return table;
    }();
    return (*characters)[utf8[0] & 0x7f];
  }
  ExpectTextBytes(utf8.size());
  Value value = NewText(utf8);
  value.Account();
  Spend(kAllocationSteps + utf8.size() / 4);
  return value;
}

Value Value::NewText(std::string_view utf8) {
  auto* data = new TextData;
  Value value(Type::kText, {.heap = data});
  data->utf8 = utf8;
  data->weight = 1 + utf8.size() / sizeof(Value);
  if (const size_t length = CountCodePoints(utf8); length != utf8.size()) {
    data->offsets.reserve(length + 1);
    for (size_t offset = 0; offset < utf8.size(); NextCodePoint(utf8, offset)) {
      data->offsets.push_back(static_cast<uint32_t>(offset));
    }
    data->offsets.push_back(static_cast<uint32_t>(utf8.size()));
  }
  return value;
}

Value Value::List(std::vector<Value> items) {
  auto* data = new Collection;
  Value value(Type::kList, {.heap = data});
  data->items = std::move(items);
  data->depth = 1;
  for (const Value& item : data->items) value.Admit(item);
  value.Account();
  Spend(kAllocationSteps + data->items.size());
  return value;
}

Value Value::Dict() {
  Value value = List({});
  value.type_ = Type::kDict;
  return value;
}

size_t Value::size() const {
  if (!is_text()) return collection().items.size();
  const auto& data = *static_cast<const TextData*>(payload_.heap);
  return data.offsets.empty() ? data.utf8.size() : data.offsets.size() - 1;
}

std::string_view Value::Characters(size_t begin, size_t end) const {
  const auto& offsets = static_cast<const TextData*>(payload_.heap)->offsets;
  if (offsets.empty()) return text().substr(begin, end - begin);
  return text().substr(offsets[begin], offsets[end] - offsets[begin]);
}

const Value::HashIndex& Value::Indexed() const {
  const Collection& data = collection();
  HashIndex* index = data.index.load(std::memory_order_acquire);
  if (index != nullptr) return *index;
  auto made = std::make_unique<HashIndex>(data.items);
  return data.index.compare_exchange_strong(index, made.get()) ? *made.release() : *index;
}

// The steps charged do not depend on whether an index exists, since another thread may have made
// it.
std::optional<size_t> Value::Find(const Value& item) const {
  const Collection& data = collection();
  const size_t size = data.items.size();
  Spend(std::min(size, kLongestScan) / 2 + item.weight());
  if (size > kLongestScan) {
    const uint32_t searches = data.searches.load(std::memory_order_relaxed);
    if (is_dict() || searches >= kSearchesBeforeIndex) return Indexed().Find(data.items, item);
    data.searches.store(searches + 1, std::memory_order_relaxed);
  }
  for (size_t place = 0; place < size; ++place) {
    if (data.items[place] == item) return place;
  }
  return std::nullopt;
}

bool Value::AllDistinct() const {
  const Collection& data = collection();
  if (is_dict() || data.distinct.load(std::memory_order_relaxed)) return true;
  const auto& items = data.items;
  if (items.size() > kLongestScan) {
    if (Indexed().distinct() != items.size()) return false;
  } else {
    for (auto item = items.begin(); item != items.end(); ++item) {
      if (std::find(items.begin(), item, *item) != item) return false;
    }
  }
  data.distinct.store(true, std::memory_order_relaxed);
  return true;
}

size_t Value::Hash() const {
  if (is_decimal()) {
    const double value = payload_.decimal;
    const bool whole = value == std::trunc(value) && value >= -0x1p63 && value < 0x1p63;
    return Scramble(whole ? static_cast<int64_t>(value) : std::bit_cast<int64_t>(value));
  }
  if (!on_heap()) return Scramble(payload_.integer);
  size_t hash = payload_.heap->hash.load(std::memory_order_relaxed);
  if (hash != 0) return hash;
  if (is_text()) {
    hash = Scramble(std::hash<std::string_view>()(text()));
  } else if (is_list()) {
    for (const Value& item : items()) hash = Scramble(hash * 3 + item.Hash());
  } else {
    for (size_t i = 0; i < size(); ++i)
      hash += Scramble(items()[i].Hash() * 3 + values()[i].Hash());
  }
  if (hash == 0) hash = 1;
  payload_.heap->hash.store(hash, std::memory_order_relaxed);
  return hash;
}

bool Value::Equal(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return Exact(a) == Exact(b);
  if (a.type_ != b.type_) return false;
  if (a.identity() == b.identity()) return true;
  if (a.is_text()) return a.text() == b.text();
  if (a.size() != b.size()) return false;
  if (a.is_list()) return std::equal(a.items().begin(), a.items().end(), b.items().begin());
  for (size_t i = 0; i < a.size(); ++i) {
    const std::optional<size_t> place = b.Find(a.items()[i]);
    if (!place || a.values()[i] != b.values()[*place]) return false;
  }
  return true;
}

Value::Collection& Value::Unshared() {
  if (payload_.heap->references.load(std::memory_order_acquire) != 1) {
    ExpectItems(size());
    Value copy = List(collection().items);
    copy.type_ = type_;
    auto& data = *static_cast<Collection*>(copy.payload_.heap);
    data.values = collection().values;
    data.weight = payload_.heap->weight;
    data.depth = payload_.heap->depth;
    *this = std::move(copy);
    Account();
  }
  auto& data = *static_cast<Collection*>(payload_.heap);
  if (data.hash.exchange(0, std::memory_order_relaxed) != 0) Spend(size());
  data.distinct.store(false, std::memory_order_relaxed);
  return data;
}

void Value::Append(Value item) {
  Collection& data = Unshared();
  Admit(item);
  data.items.push_back(std::move(item));
  if (HashIndex* index = data.index.load(std::memory_order_relaxed)) index->AddLast(data.items);
  Account();
  Spend(1);
}

void Value::Set(const Value& key, Value item) {
  if (const std::optional<size_t> place = Find(key)) {
    Exchange(*place, std::move(item));
    return;
  }
  Collection& data = Unshared();
  Admit(item);
  data.values.push_back(std::move(item));
  Append(key);
}

Value Value::Exchange(size_t place, Value item) {
  Collection& data = Unshared();
  if (is_list()) {
    // A search after this starts afresh, which is work that `Find` does not count.
    const std::unique_ptr<HashIndex> stale(data.index.exchange(nullptr));
    if (data.searches.exchange(0) != 0 || stale != nullptr) Spend(size() * kSearchesBeforeIndex);
  }
  Value& slot = (is_list() ? data.items : data.values)[place];
  data.weight -= slot.weight();
  Admit(item);
  std::swap(slot, item);
  Account();
  return item;
}

void Value::Admit(const Value& item) {
  Heap& heap = *payload_.heap;
  heap.weight += item.weight();
  if (item.on_heap()) heap.depth = std::max(heap.depth, item.payload_.heap->depth + 1);
}

// Holds a new or changed value to the limits, and tells the meter how much it has grown.
void Value::Account() {
  Heap& heap = *payload_.heap;
  size_t bytes = kAllocationOverhead;
  if (is_text()) {
    const auto& data = static_cast<const TextData&>(heap);
    bytes += sizeof data + data.utf8.size() + data.offsets.size() * sizeof(uint32_t);
  } else {
    const Collection& data = collection();
    bytes += sizeof data + (data.items.capacity() + data.values.capacity()) * sizeof(Value);
    if (size() > kMaxItems) ExpectItems(size());
    if (heap.depth > kMaxNesting) {
      throw LimitError(fmt::format("lists are nested too deeply: the limit is {}", kMaxNesting));
    }
    if (heap.weight > kMaxValueWeight) {
      throw LimitError(
          fmt::format("this value is too large: the limit is {} items in all", kMaxValueWeight));
    }
  }
  const size_t growth = bytes - std::exchange(heap.bytes, bytes);
  if (Meter* meter = Meter::current()) meter->Hold(growth);
}

void Value::Release() noexcept {
  Heap* heap = payload_.heap;
  if (heap->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (Meter* meter = Meter::current()) meter->Drop(heap->bytes);
  if (is_text()) {
    delete static_cast<TextData*>(heap);
  } else {
    auto* data = static_cast<Collection*>(heap);
    delete data->index.load(std::memory_order_relaxed);
    delete data;
  }
}

int Order(const Value& a, const Value& b) {
  if (a.is_integral() && b.is_integral()) return Sign(a.integer(), b.integer());
  if (a.is_number() && b.is_number()) return Sign(Exact(a), Exact(b));
  // UTF-8 sorts as its code points do.
  if (a.is_text() && b.is_text()) return a.text().compare(b.text());
  if (!a.is_list() || !b.is_list()) {
    throw ValueError(
        fmt::format("cannot tell which is smaller of {} and {}", TypeName(a), TypeName(b)));
  }
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const Value& left = a.items()[i];
    const Value& right = b.items()[i];
    if (left.is_list() && right.is_list()) {
      if (const int order = Order(left, right); order != 0) return order;
    } else if (left != right) {
      return Order(left, right);
    }
  }
  return Sign(a.size(), b.size());
}

}  // namespace puzzled::language
