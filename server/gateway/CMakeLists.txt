puzzled_library(gateway puzzled_base puzzled_page puzzled_proto Boost::headers
  absl::status absl::strings nlohmann_json::nlohmann_json OpenSSL::SSL)
# Asio and Beast are slow to compile, so every kind of build reads them only once.
set_target_properties(puzzled_gateway PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The services' descriptors are looked up by name, so nothing else makes the linker keep them.
target_link_options(puzzled_gateway INTERFACE
  LINKER:-u,descriptor_table_puzzled_2fv1_2fservices_2eproto)
