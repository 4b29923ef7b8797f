// Numbers with units, as people type them on a command line. Each reader gives nothing for a text
// that is not a finite number of 0 or more with one of its units, in any case, or with none.
#pragma once

#include <optional>
#include <string>

namespace puzzled {

std::optional<double> ReadPlainNumber(const std::string& text);  // 1.5
std::optional<double> ReadSeconds(const std::string& text);      // 500ms, 10s, 2m, 1h
std::optional<double> ReadByteCount(const std::string& text);    // 512MiB, 64MB, 2G

}  // namespace puzzled
