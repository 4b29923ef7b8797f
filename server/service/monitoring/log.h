// The server's log: one line an event, on standard error, as `key=value` text or as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace puzzled::service {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

// Call this once, before any thread starts.
void StartLog(const std::string& level, bool json);

// A value may be any bytes at all: it is shortened and escaped, and stays on its line.
class LogLine {
 public:
  LogLine(LogLevel level, std::string_view event) : level_(level) { Text("event", event); }

  LogLine& Text(std::string_view key, std::string_view value);  // Left out if it is empty.
  LogLine& Count(std::string_view key, uint64_t value) { return Add(key, std::to_string(value)); }
  LogLine& Seconds(std::string_view key, double value);
  LogLine& Flag(std::string_view key, bool value) { return Add(key, value ? "true" : "false"); }
  void Write() const;

 private:
  LogLine& Add(std::string_view key, std::string_view value);

  LogLevel level_;
  std::string fields_;
};

}  // namespace puzzled::service
