find_package(Boost 1.74 REQUIRED)
find_package(OpenSSL REQUIRED)

puzzled_library(gateway puzzled_base puzzled_page puzzled_proto Boost::headers OpenSSL::SSL)

# The services' descriptors are looked up by name, so nothing else makes the linker keep them.
target_link_options(puzzled_gateway INTERFACE
  LINKER:-u,descriptor_table_puzzled_2fv1_2fservices_2eproto)
