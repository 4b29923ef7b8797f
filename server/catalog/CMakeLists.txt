puzzled_library(catalog puzzled_base absl::status absl::strings)

set(folder ${PROJECT_SOURCE_DIR}/server/puzzles)
set(script ${PROJECT_SOURCE_DIR}/server/embed.cmake)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB puzzles CONFIGURE_DEPENDS ${folder}/*.puzzle)
# The list changes when a puzzle is removed, which no puzzle's own date shows.
file(CONFIGURE OUTPUT ${generated}/puzzles.txt CONTENT "${puzzles}")
add_custom_command(OUTPUT ${generated}/built_in.cc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DPATTERN=*.puzzle -DNAMESPACE=puzzled::catalog
          -DFUNCTION=BuiltInFiles -DOUTPUT=${generated}/built_in.cc -P ${script}
  DEPENDS ${puzzles} ${script} ${generated}/puzzles.txt
  VERBATIM)
target_sources(puzzled_catalog PRIVATE ${generated}/built_in.cc)
