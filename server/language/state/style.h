// Which of several equal values stands for them all in a state.
//
// 1, 1.0 and True are equal, and so are a tuple and a list, or a set and a frozenset. Equal states
// must be one state, whichever was seen first, so a variable's start decides: at each depth, values
// take the form that the start's have there. Where the start has none, or mixes several, a value
// keeps its own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "language/values/value.h"

namespace puzzled::language {

struct Style {
  // What `samples` have in common. `count` numbers the styles of one instance.
  static Style Of(std::span<const Value> samples, uint16_t& count);

  Value Number(const Value& number) const;            // Any other value is returned as it is.
  const Value& Model(const Value& collection) const;  // One with the flavor that it takes.
  const Style& Items() const;                         // A dict's are its keys.
  const Style& Values() const;

  uint16_t id = 0;  // 0 if it decides nothing.
  Value::Type number = Value::Type::kAbsent;
  Value list;  // Samples, each absent unless all of its type share a flavor.
  Value dict;
  Value set;
  std::shared_ptr<const Style> items;
  std::shared_ptr<const Style> values;
};

}  // namespace puzzled::language
