// Between JSON and Protobuf's binary form.
#pragma once

#include <string>
#include <string_view>

namespace google::protobuf {
class Descriptor;
}

namespace puzzled::gateway {

// Both throw `Refusal`, and may run on any thread. Empty JSON is an empty message.
std::string FromJson(const google::protobuf::Descriptor& type, std::string_view json);

// On one line, with the field names of the `.proto` file and zero values printed.
std::string ToJson(const google::protobuf::Descriptor& type, const std::string& binary);

}  // namespace puzzled::gateway
