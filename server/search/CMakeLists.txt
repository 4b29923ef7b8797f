puzzled_library(search puzzled_model Boost::headers)
