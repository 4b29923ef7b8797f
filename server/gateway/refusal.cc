#include "gateway/refusal.h"

#include <nlohmann/json.hpp>

namespace puzzled::gateway {

std::string Refusal::Json() const {
  nlohmann::ordered_json json;
  json["error"] = {{"code", code}, {"status", status}, {"message", message}};
  return json.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) +
         '\n';
}

std::string Quotable(std::string_view text) {
  std::string quotable(text.substr(0, 300));
  for (char& byte : quotable) {
    if (byte < ' ' || byte > '~') byte = byte == '\n' ? ' ' : '?';
  }
  return quotable;
}

}  // namespace puzzled::gateway
