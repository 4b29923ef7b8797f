#include "service/transport/listening.h"

#include <fmt/core.h>
#include <netdb.h>
#include <openssl/pem.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <charconv>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "base/file.h"

namespace puzzled::service {
namespace {

constexpr std::string_view kUnixScheme = "unix:";
constexpr size_t kMaxPemBytes = 16 << 20;

template <typename Object>
auto ParsePem(const std::string& text, Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
              void (*free)(Object*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  pem_password_cb* const no_password = [](char*, int, int, void*) { return -1; };
  return std::unique_ptr<Object, void (*)(Object*)>(
      read(input.get(), nullptr, no_password, nullptr), free);
}

std::runtime_error CannotListen(const std::string& address, std::string_view cause) {
  return std::runtime_error(fmt::format("cannot listen on {}: {}", address, cause));
}

void CheckSocketIsFree(const std::string& address) {
  std::string path = address.substr(kUnixScheme.size());
  if (path.starts_with("//")) path.erase(0, 2);
  sockaddr_un name{.sun_family = AF_UNIX};
  if (path.empty() || path.size() >= sizeof(name.sun_path)) {
    throw CannotListen(address,
                       fmt::format("the path needs 1 to {} bytes", sizeof(name.sun_path) - 1));
  }
  path.copy(name.sun_path, path.size());
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int result = connect(probe.get(), reinterpret_cast<const sockaddr*>(&name), sizeof(name));
  if (result == 0 || errno == EAGAIN) throw CannotListen(address, strerror(EADDRINUSE));
}

// Returns 0 if the address can be bound, or else an `errno`.
int BindError(const addrinfo& place) {
  const Descriptor probe(socket(place.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (probe.get() < 0) return errno;
  const int yes = 1;
  setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  return bind(probe.get(), place.ai_addr, place.ai_addrlen) == 0 ? 0 : errno;
}

void CheckPortIsFree(const std::string& address) {
  const size_t colon = address.rfind(':');
  std::string host = address.substr(0, colon);
  const std::string port = colon == std::string::npos ? "" : address.substr(colon + 1);
  uint16_t number = 0;
  const auto [end, fault] = std::from_chars(port.data(), port.data() + port.size(), number);
  if (host.empty() || fault != std::errc() || end != port.data() + port.size()) {
    throw CannotListen(address, "write HOST:PORT, as in 0.0.0.0:50051, or unix:PATH");
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found)) {
    throw CannotListen(address, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> places(found, freeaddrinfo);
  bool some_free = false;
  int error = 0;
  for (const addrinfo* place = found; place != nullptr; place = place->ai_next) {
    error = BindError(*place);
    if (error == EADDRINUSE) throw CannotListen(address, strerror(error));
    // On a machine without IPv6, gRPC serves [::] by IPv4 alone.
    some_free |= error == 0 || error == EAFNOSUPPORT;
  }
  if (!some_free) throw CannotListen(address, strerror(error));
}

}  // namespace

gateway::TlsPair ReadTlsPair(const std::string& certificate_file, const std::string& key_file) {
  gateway::TlsPair pair{ReadWholeFile(certificate_file, kMaxPemBytes),
                        ReadWholeFile(key_file, kMaxPemBytes)};
  const auto certificate = ParsePem(pair.certificate_chain, PEM_read_bio_X509, X509_free);
  if (!certificate) throw std::runtime_error(certificate_file + " holds no PEM certificate");
  const auto key = ParsePem(pair.private_key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!key) throw std::runtime_error(key_file + " holds no PEM private key without a password");
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    throw std::runtime_error(fmt::format("{} is not the key of {}", key_file, certificate_file));
  }
  return pair;
}

bool IsUnixSocket(const std::string& address) { return address.starts_with(kUnixScheme); }

void CheckAddressIsFree(const std::string& address) {
  if (IsUnixSocket(address)) return CheckSocketIsFree(address);
  CheckPortIsFree(address);
}

std::string WithPort(const std::string& address, int port) {
  if (IsUnixSocket(address)) return address;
  return fmt::format("{}:{}", address.substr(0, address.rfind(':')), port);
}

}  // namespace puzzled::service
