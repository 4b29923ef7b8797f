// JSON on one line, with control codes escaped so that it is safe on a terminal.
#pragma once

#include <google/protobuf/message.h>
#include <nlohmann/json.hpp>

namespace puzzled::cli {

// Uses the proto's field names, prints zero values, and keeps keys in a fixed order.
std::string Json(const google::protobuf::Message& message);
// The texts in `value` must be valid UTF-8.
std::string Json(const nlohmann::ordered_json& value);

}  // namespace puzzled::cli
