// Keeps other sites' pages from using a visitor's browser to reach the server.
//
// A page of another origin is known by its Origin header. In DNS rebinding, a site points its own
// name at this server and so has the right origin; it is known by its Host header. So a Host must
// be one that no stranger can own: an address, a name without dots, a name in a domain kept for
// local networks, this machine's name, or one that the operator gave.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gateway/gateway.h"

namespace puzzled::gateway {

class Access {
 public:
  explicit Access(const Options& options);  // Throws `std::runtime_error` for a malformed origin.

  // Takes the two headers, of which `origin` may be empty. Throws `Refusal`.
  void Check(std::string_view host, std::string_view origin) const;

 private:
  bool tls_;
  std::vector<std::string> hosts_;
  std::vector<std::string> origins_;
};

}  // namespace puzzled::gateway
