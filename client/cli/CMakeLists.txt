puzzled_library(cli puzzled_base puzzled_proto Threads::Threads)
target_link_libraries(puzzled_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

file(READ commands/template.puzzle PUZZLE_TEMPLATE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS commands/template.puzzle)
file(CONFIGURE OUTPUT cli/built_in.h @ONLY CONTENT [[
#pragma once

namespace puzzled::cli {

inline constexpr char kVersion[] = "@PROJECT_VERSION@";
inline constexpr char kTemplate[] = R"puzzle(@PUZZLE_TEMPLATE@)puzzle";

}  // namespace puzzled::cli
]])
target_include_directories(puzzled_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_executable(puzzle main.cc)
target_link_libraries(puzzle PRIVATE puzzled_cli)
puzzled_warnings(puzzle)
