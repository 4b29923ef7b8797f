// The errors that the gateway answers with.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace puzzled::gateway {

// Thrown to answer with an error. `code` is an HTTP status, and `status` a gRPC code's name.
struct Refusal : std::exception {
  Refusal(int code, std::string_view status, std::string message)
      : code(code), status(status), message(std::move(message)) {}

  // {"error": {"code": 404, "status": "NOT_FOUND", "message": "…"}} and a newline.
  std::string Json() const;

  int code;
  std::string_view status;
  std::string message;
};

// A client's own text, made fit to quote in a message: short, and printable ASCII.
std::string Quotable(std::string_view text);

}  // namespace puzzled::gateway
