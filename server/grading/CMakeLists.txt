find_package(nlohmann_json REQUIRED)

puzzled_library(grading puzzled_search nlohmann_json::nlohmann_json)
