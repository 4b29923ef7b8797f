find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

puzzled_library(base fmt::fmt)
target_link_libraries(puzzled_base PRIVATE OpenSSL::Crypto PkgConfig::UTF8PROC)
