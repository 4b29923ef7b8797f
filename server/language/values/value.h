// The values of the puzzle language.
//
// A `Value` is 16 bytes, cheap to copy, and safe to share between threads: what it points to never
// changes while another value points there too. Equality, order and hash are Python's, so
// True == 1 == 1.0. Making a value past a limit of model/limits.h throws `LimitError`.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace puzzled::language {

// An operation failed. `what()` is the cause alone, as in "division by zero".
class ValueError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

class LimitError : public ValueError {
  using ValueError::ValueError;
};

class Value {
 public:
  // `kNone` is no value of the language: it stands for something left out or not yet set.
  enum class Type : uint8_t { kNone, kBool, kInt, kDecimal, kText, kList, kDict };

  Value() = default;
  Value(const Value& other) noexcept : type_(other.type_), payload_(other.payload_) {
    if (on_heap()) payload_.heap->references.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept
      : type_(std::exchange(other.type_, Type::kNone)), payload_(other.payload_) {}
  Value& operator=(Value other) noexcept {
    std::swap(type_, other.type_);
    std::swap(payload_, other.payload_);
    return *this;
  }
  ~Value() {
    if (on_heap()) Release();
  }

  static Value Bool(bool value) { return {Type::kBool, {.integer = value ? 1 : 0}}; }
  static Value Int(int64_t value) { return {Type::kInt, {.integer = value}}; }
  static Value Decimal(double value);        // Throws `ValueError` unless it is finite.
  static Value Text(std::string_view utf8);  // Must be valid UTF-8.
  static Value List(std::vector<Value> items);
  static Value Dict();  // Empty; fill it with `Set`.

  Type type() const { return type_; }
  bool is_none() const { return type_ == Type::kNone; }
  bool is_bool() const { return type_ == Type::kBool; }
  bool is_int() const { return type_ == Type::kInt; }
  bool is_decimal() const { return type_ == Type::kDecimal; }
  bool is_text() const { return type_ == Type::kText; }
  bool is_list() const { return type_ == Type::kList; }
  bool is_dict() const { return type_ == Type::kDict; }
  bool is_integral() const { return is_int() || is_bool(); }
  bool is_number() const { return is_integral() || is_decimal(); }

  // Each of these needs a value of the right type. Views last as long as any copy of the value.
  bool boolean() const { return payload_.integer != 0; }
  int64_t integer() const { return payload_.integer; }  // Of a boolean too.
  double number() const {                               // Of any number.
    return is_decimal() ? payload_.decimal : static_cast<double>(payload_.integer);
  }
  std::string_view text() const { return static_cast<const TextData*>(payload_.heap)->utf8; }
  std::span<const Value> items() const { return collection().items; }    // A dict's are its keys.
  std::span<const Value> values() const { return collection().values; }  // Of a dict.
  size_t size() const;  // Of a list or dict; of a text, in code points.

  // The code points of a text from `begin` up to `end`, in constant time.
  std::string_view Characters(size_t begin, size_t end) const;

  // The first place of `item` in a list, or among a dict's keys. Long ones are searched by hash.
  std::optional<size_t> Find(const Value& item) const;

  // Whether no two of a list's items are equal. The answer is remembered.
  bool AllDistinct() const;

  // The same for all copies of one text, list or dict while any is alive; null for the rest.
  const void* identity() const { return on_heap() ? payload_.heap : nullptr; }

  // How much there is of it; see `kMaxValueWeight`.
  uint64_t weight() const { return on_heap() ? payload_.heap->weight : 1; }

  size_t Hash() const;
  friend bool operator==(const Value& a, const Value& b) {
    return a.is_integral() && b.is_integral() ? a.integer() == b.integer() : Equal(a, b);
  }

  // These change this value alone: in place if nothing shares it, and otherwise on a copy.
  void Append(Value item);                 // To a list.
  void Set(const Value& key, Value item);  // In a dict. A new key goes last.
  // Swaps `item` for the one at `place` in a list, or for the value at `place` in a dict.
  Value Exchange(size_t place, Value item);

 private:
  struct Heap {
    std::atomic<uint32_t> references = 1;
    uint32_t depth = 0;
    uint64_t weight = 1;
    size_t bytes = 0;
    mutable std::atomic<size_t> hash = 0;  // 0 until it is first wanted.
  };
  struct TextData : Heap {
    std::string utf8;
    std::vector<uint32_t> offsets;  // Of each code point and of the end; empty for ASCII.
  };
  class HashIndex;
  struct Collection : Heap {
    std::vector<Value> items;
    std::vector<Value> values;
    mutable std::atomic<HashIndex*> index = nullptr;
    mutable std::atomic<uint32_t> searches = 0;
    mutable std::atomic<bool> distinct = false;
  };
  union Payload {
    int64_t integer;
    double decimal;
    Heap* heap;
  };

  Value(Type type, Payload payload) : type_(type), payload_(payload) {}
  static Value NewText(std::string_view utf8);
  static bool Equal(const Value& a, const Value& b);
  bool on_heap() const { return type_ >= Type::kText; }
  const Collection& collection() const { return *static_cast<const Collection*>(payload_.heap); }
  const HashIndex& Indexed() const;
  Collection& Unshared();
  void Admit(const Value& item);
  void Account();
  void Release() noexcept;

  Type type_ = Type::kNone;
  Payload payload_ = {.integer = 0};
};

struct ValueHash {
  size_t operator()(const Value& value) const { return value.Hash(); }
};

struct NamedValue {
  std::string name;
  Value value;
};

// Below, at or above zero as `a` is less than, equal to or more than `b`. An integer and a decimal
// compare exactly. Throws `ValueError` where Python's `<` would fail.
int Order(const Value& a, const Value& b);

std::string Str(const Value& value);             // Python's `str`: Arad, ['Arad', 1.0]
std::string Repr(const Value& value);            // As a file would spell it: "Arad", ["Arad", 1.0]
std::string Brief(const Value& value);           // `Repr`, cut short for a message.
std::string LabelText(const Value& value);       // In an action's label: Arad, [Arad, 1.0]
std::string StateValueText(const Value& value);  // Likewise, but quoted where it must be.
std::string_view TypeName(const Value& value);   // "an integer", "a text"

}  // namespace puzzled::language
