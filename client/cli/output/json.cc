#include "cli/output/json.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include "base/display.h"
#include "cli/exit_code.h"

namespace puzzled::cli {
namespace {

namespace protobuf = google::protobuf;

// Protobuf renamed this option.
void PrintZeroValues(auto& options) {
  if constexpr (requires { options.always_print_fields_with_no_presence; }) {
    options.always_print_fields_with_no_presence = true;
  } else {
    options.always_print_primitive_fields = true;
  }
}

}  // namespace

std::string Json(const protobuf::Message& message) {
  // Protobuf writes a null as "NULL_VALUE" under any other prefix.
  static const std::string kPrefix = "type.googleapis.com";
  static const std::unique_ptr<protobuf::util::TypeResolver> kTypes(
      protobuf::util::NewTypeResolverForDescriptorPool(kPrefix,
                                                       protobuf::DescriptorPool::generated_pool()));
  // MessageToJsonString would print a map's keys in a different order on each run.
  std::string bytes;
  {
    protobuf::io::StringOutputStream stream(&bytes);
    protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeToCodedStream(&coded);
  }
  protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  PrintZeroValues(options);
  std::string json;
  const std::string type = kPrefix + "/" + std::string(message.GetDescriptor()->full_name());
  const auto status = protobuf::util::BinaryToJsonString(kTypes.get(), type, bytes, &json, options);
  if (!status.ok()) throw BadInput("cannot write JSON: " + status.ToString());
  // `Printable` writes \u escapes, so the result is still JSON.
  return Printable(json);
}

std::string Json(const nlohmann::ordered_json& value) { return Printable(value.dump()); }

}  // namespace puzzled::cli
