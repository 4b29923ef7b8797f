#include "gateway/json.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include "gateway/refusal.h"

namespace puzzled::gateway {
namespace {

namespace util = google::protobuf::util;

constexpr const char* kTypePrefix = "type.googleapis.com";
// Protobuf's JSON reader bounds only objects, and is quadratic in the depth of lists. Its binary
// reader takes 100 levels, so nothing deeper could be used.
constexpr int kMaxJsonDepth = 100;

util::TypeResolver* Resolver() {
  static auto* const resolver = util::NewTypeResolverForDescriptorPool(
      kTypePrefix, google::protobuf::DescriptorPool::generated_pool());
  return resolver;
}

std::string UrlOf(const google::protobuf::Descriptor& type) {
  return std::string(kTypePrefix) + '/' + std::string(type.full_name());
}

bool NestsTooDeeply(std::string_view json) {
  int depth = 0;
  char quote = 0;  // Protobuf also takes single quotes.
  for (size_t offset = 0; offset < json.size() && depth <= kMaxJsonDepth; ++offset) {
    const char byte = json[offset];
    if (quote != 0) {
      if (byte == '\\') ++offset;
      if (byte == quote) quote = 0;
    } else if (byte == '"' || byte == '\'') {
      quote = byte;
    } else {
      depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    }
  }
  return depth > kMaxJsonDepth;
}

}  // namespace

std::string FromJson(const google::protobuf::Descriptor& type, std::string_view json) {
  if (json.starts_with("\xEF\xBB\xBF")) json.remove_prefix(3);
  if (json.empty()) return {};
  if (NestsTooDeeply(json)) {
    throw Refusal(400, "INVALID_ARGUMENT",
                  fmt::format("the JSON nests more than {} deep", kMaxJsonDepth));
  }
  std::string binary;
  const auto status =
      util::JsonToBinaryString(Resolver(), UrlOf(type), {json.data(), json.size()}, &binary);
  if (!status.ok()) {
    throw Refusal(400, "INVALID_ARGUMENT",
                  fmt::format("the body is not a {} in JSON: {}", std::string(type.name()),
                              Quotable(std::string(status.message()))));
  }
  return binary;
}

std::string ToJson(const google::protobuf::Descriptor& type, const std::string& binary) {
  util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = true;
#else
  options.always_print_primitive_fields = true;
#endif
  std::string json;
  if (!util::BinaryToJsonString(Resolver(), UrlOf(type), binary, &json, options).ok()) {
    throw Refusal(500, "INTERNAL", "the answer cannot be written as JSON");
  }
  return json;
}

}  // namespace puzzled::gateway
