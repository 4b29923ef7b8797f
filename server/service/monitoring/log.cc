#include "service/monitoring/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/display.h"
#include "service/wire/clip.h"

namespace puzzled::service {
namespace {

constexpr size_t kMaxLoggedBytes = 400;

bool log_is_json = false;

// A JSON string, which suits both formats. JSON leaves some controls and changes of direction
// unescaped, so a text that has any is written in ASCII; other texts keep their script.
std::string QuotedForLog(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/Printable(text) != text);
}

bool NeedsNoQuotes(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) {
    return letter > ' ' && letter < 0x7f && letter != '"' && letter != '\\' && letter != '=';
  });
}

}  // namespace

void StartLog(const std::string& level, bool json) {
  log_is_json = json;
  spdlog::set_default_logger(spdlog::stderr_logger_mt("puzzled"));
  spdlog::set_level(spdlog::level::from_str(level));
  spdlog::set_pattern(
      json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l"%v})" : "time=%Y-%m-%dT%T.%eZ level=%l%v",
      spdlog::pattern_time_type::utc);
}

LogLine& LogLine::Text(std::string_view key, std::string_view value) {
  if (value.empty()) return *this;
  const std::string text = Clip(value, kMaxLoggedBytes);
  return Add(key, !log_is_json && NeedsNoQuotes(text) ? text : QuotedForLog(text));
}

LogLine& LogLine::Seconds(std::string_view key, double value) {
  return Add(key, fmt::format("{:.6f}", value));
}

LogLine& LogLine::Add(std::string_view key, std::string_view value) {
  fields_.append(log_is_json ? ",\"" : " ").append(key);
  fields_.append(log_is_json ? "\":" : "=").append(value);
  return *this;
}

void LogLine::Write() const {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  spdlog::default_logger_raw()->log(kLevels[static_cast<size_t>(level_)],
                                    spdlog::string_view_t(fields_));
}

}  // namespace puzzled::service
