// How a call ends when it does not end well.
#pragma once

#include <absl/status/status.h>

#include <stdexcept>
#include <string>

namespace puzzled::service {

using Code = absl::StatusCode;  // The same numbers as gRPC's.

class Refusal : public std::runtime_error {
 public:
  Refusal(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  Code code() const { return code_; }

 private:
  Code code_;
};

struct Ending {
  Code code = Code::kOk;
  std::string message;  // Short enough to pass through a proxy.
};

// The status for the exception that is being handled, whichever part of the server threw it.
Ending EndingOfException();

}  // namespace puzzled::service
