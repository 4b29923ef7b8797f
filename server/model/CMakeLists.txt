puzzled_library(model puzzled_base Threads::Threads)
