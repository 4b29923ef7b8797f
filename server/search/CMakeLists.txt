find_package(Boost REQUIRED)

puzzled_library(search puzzled_model Boost::headers)
