// Numbers, sizes and hints as the command line writes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/csv.h"
#include "base/display.h"
#include "base/text.h"

namespace puzzled::cli {

using Lines = std::vector<std::string>;
using Rows = std::vector<std::vector<std::string>>;

std::string Number(double value);              // 11, 2.5
std::string Grouped(std::string_view digits);  // 3,628,800
std::string Grouped(uint64_t count);
std::string Seconds(double seconds);  // 1.2 ms, 3.45 s
std::string Bytes(uint64_t bytes);    // 1.5 MiB

// "; did you mean …?" with the candidate that `word` most likely misspells, or "".
std::string DidYouMean(std::string_view word, const Lines& candidates);

}  // namespace puzzled::cli
