// The checks that gRPC leaves out before it listens, or reports without a cause.
// All throw `std::runtime_error`.
#pragma once

#include <string>

#include "gateway/gateway.h"

namespace puzzled::service {

// Also checks that the key is the certificate's.
gateway::TlsPair ReadTlsPair(const std::string& certificate_file, const std::string& key_file);

bool IsUnixSocket(const std::string& address);

// gRPC would take a unix socket away from a running server, and would settle for one of the
// addresses of a name such as `localhost` while another server has the other.
void CheckAddressIsFree(const std::string& address);

// `HOST:PORT` with the port that was really bound; a unix socket's address as it is.
std::string WithPort(const std::string& address, int port);

}  // namespace puzzled::service
