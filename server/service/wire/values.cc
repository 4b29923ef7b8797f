#include "service/wire/values.h"

#include <fmt/core.h>

#include <cmath>

#include "service/wire/clip.h"
#include "service/wire/errors.h"

namespace puzzled::service {
namespace {

using Json = google::protobuf::Value;

constexpr int64_t kLargestExactNumber = int64_t{1} << 53;

// The parser's own limit on nesting bounds the recursion.
Datum ReadValue(const Json& json, const std::string& place) {
  switch (json.kind_case()) {
    case Json::kBoolValue:
      return {json.bool_value()};
    case Json::kStringValue:
      return {json.string_value()};
    case Json::kNumberValue: {
      const double number = json.number_value();
      if (number != std::trunc(number) || std::abs(number) >= 0x1p63) return {number};
      if (std::abs(number) <= 0x1p53) return {static_cast<int64_t>(number)};
      throw BadInput(place + ": a number beyond 2^53 may have been rounded; send it as a string");
    }
    case Json::kListValue: {
      Datum::List items;
      items.reserve(json.list_value().values_size());
      for (const Json& item : json.list_value().values()) items.push_back(ReadValue(item, place));
      return {std::move(items)};
    }
    case Json::kStructValue: {
      Datum::Object items;
      for (const auto& [key, item] : Sorted(json.struct_value().fields())) {
        items.push_back({std::string(key), ReadValue(*item, place)});
      }
      return {std::move(items)};
    }
    default:
      return {};
  }
}

}  // namespace

Datum::Object ReadValues(std::string_view field,
                         const google::protobuf::Map<std::string, Json>& values) {
  Datum::Object read;
  for (const auto& [name, json] : Sorted(values)) {
    const std::string place = fmt::format("{}.{}", field, Clip(name, kMaxShownNameBytes));
    read.push_back({std::string(name), ReadValue(*json, place)});
  }
  return read;
}

bool WriteValue(const Datum& datum, size_t& room, Json& out) {
  const auto* text = std::get_if<std::string>(&datum.value);
  const size_t bytes = kValueBytes + (text != nullptr ? text->size() : 0);
  if (bytes > room) return false;
  room -= bytes;
  if (const auto* integer = std::get_if<int64_t>(&datum.value)) {
    if (*integer > kLargestExactNumber || *integer < -kLargestExactNumber) {
      out.set_string_value(std::to_string(*integer));
    } else {
      out.set_number_value(static_cast<double>(*integer));
    }
  } else if (text != nullptr) {
    out.set_string_value(*text);
  } else if (const auto* flag = std::get_if<bool>(&datum.value)) {
    out.set_bool_value(*flag);
  } else if (const auto* decimal = std::get_if<double>(&datum.value)) {
    out.set_number_value(*decimal);
  } else if (const auto* items = std::get_if<Datum::List>(&datum.value)) {
    google::protobuf::ListValue& list = *out.mutable_list_value();
    for (const Datum& item : *items) {
      if (!WriteValue(item, room, *list.add_values())) return false;
    }
  } else if (const auto* object = std::get_if<Datum::Object>(&datum.value)) {
    return WriteValues(*object, room, *out.mutable_struct_value());
  } else {
    out.set_null_value(google::protobuf::NULL_VALUE);
  }
  return true;
}

bool WriteValues(const Datum::Object& values, size_t& room, google::protobuf::Struct& out) {
  for (const auto& [name, datum] : values) {
    room -= std::min(room, name.size());
    if (!WriteValue(datum, room, (*out.mutable_fields())[name])) return false;
  }
  return true;
}

}  // namespace puzzled::service
