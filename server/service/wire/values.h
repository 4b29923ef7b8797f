// Values between Protobuf's JSON-like messages and `Datum`.
#pragma once

#include <google/protobuf/struct.pb.h>

#include <map>
#include <string_view>

#include "model/puzzle.h"

namespace puzzled::service {

// The most that a number, or the wrapping of a text or a list, takes in a message.
inline constexpr size_t kValueBytes = 11;

// Protobuf's maps have no order, not even the same one twice.
template <typename Item>
std::map<std::string_view, const Item*> Sorted(
    const google::protobuf::Map<std::string, Item>& map) {
  std::map<std::string_view, const Item*> sorted;
  for (const auto& [key, item] : map) sorted.emplace(key, &item);
  return sorted;
}

// The entries of the request's `field`, sorted by name. Throws `Refusal`.
Datum::Object ReadValues(std::string_view field,
                         const google::protobuf::Map<std::string, google::protobuf::Value>& values);

// These take the bytes that they write out of `room`, and return false when that is not enough.
bool WriteValue(const Datum& datum, size_t& room, google::protobuf::Value& out);
bool WriteValues(const Datum::Object& values, size_t& room, google::protobuf::Struct& out);

}  // namespace puzzled::service
