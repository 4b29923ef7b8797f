// The errors that the gateway answers with.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace puzzled::gateway {

// Thrown to answer with an error. `code` is an HTTP status, and `status` a gRPC code's name.
struct Refusal : std::exception {
  Refusal(int code, std::string status, std::string message)
      : code(code), status(std::move(status)), message(std::move(message)) {}

  int code;
  std::string status;
  std::string message;
};

// A client's own text, made fit to quote in a message: short, and printable ASCII.
inline std::string Quotable(std::string_view text) {
  std::string quotable(text.substr(0, 300));
  for (char& byte : quotable) {
    if (byte < ' ' || byte > '~') byte = byte == '\n' ? ' ' : '?';
  }
  return quotable;
}

}  // namespace puzzled::gateway
