#include "gateway/connection.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <limits>
#include <stdexcept>

namespace puzzled::gateway {
namespace {

constexpr double kHandshakeSeconds = 20;
// The service has dropped the search of such a slow reader by then.
constexpr double kWriteStallSeconds = 120;
constexpr double kLingerSeconds = 5;
constexpr char kTlsHandshakeRecord = 0x16;

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::shared_ptr<BIO> ReaderOf(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

// Without this OpenSSL would ask at the terminal.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return 0; }

}  // namespace

TlsContext MakeTlsContext(const std::string& certificate_chain, const std::string& private_key) {
  TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context) throw std::runtime_error("OpenSSL could not start");
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);

  const auto chain = ReaderOf(certificate_chain);
  const auto next_certificate = [&] {
    return std::unique_ptr<X509, void (*)(X509*)>(
        PEM_read_bio_X509(chain.get(), nullptr, NoPassword, nullptr), X509_free);
  };
  const auto own = next_certificate();
  bool good = own && SSL_CTX_use_certificate(context.get(), own.get()) == 1;
  while (const auto issuer = next_certificate()) {
    good = good && SSL_CTX_add1_chain_cert(context.get(), issuer.get()) == 1;
  }
  if (!good) throw std::runtime_error("the TLS certificate is not a usable one in PEM form");

  const std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(ReaderOf(private_key).get(), nullptr, NoPassword, nullptr),
      EVP_PKEY_free);
  if (!key || SSL_CTX_use_PrivateKey(context.get(), key.get()) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    throw std::runtime_error("the TLS key is not the certificate's, in PEM form with no password");
  }
  ERR_clear_error();
  return context;
}

Connection::Connection(Descriptor socket, std::string peer)
    : socket_(std::move(socket)), peer_(std::move(peer)), idle_since_(Now()) {}

bool Connection::StartTls(const TlsContext& context) {
  const double deadline = Now() + kHandshakeSeconds;
  char first = 0;
  Transfer(POLLIN, deadline, [&] { return recv(socket_.get(), &first, 1, MSG_PEEK); });
  if (first != kTlsHandshakeRecord) return false;
  tls_.reset(SSL_new(context.get()), SSL_free);
  if (!tls_ || SSL_set_fd(tls_.get(), socket_.get()) != 1) throw Disconnected();
  Transfer(POLLIN, deadline, [&] { return SSL_accept(tls_.get()); });
  return true;
}

void Connection::SetReadDeadline(double seconds_from_now) {
  read_deadline_ = Now() + seconds_from_now;
}

size_t Connection::Read(std::span<char> into) {
  if (Now() > read_deadline_) throw Disconnected();
  return Transfer(POLLIN, read_deadline_, [&]() -> ptrdiff_t {
    return tls_ ? SSL_read(tls_.get(), into.data(), static_cast<int>(into.size()))
                : recv(socket_.get(), into.data(), into.size(), 0);
  });
}

void Connection::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(Transfer(POLLOUT, Now() + kWriteStallSeconds, [&]() -> ptrdiff_t {
      return tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
                  : send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }));
  }
}

void Connection::Linger() {
  if (tls_) SSL_shutdown(tls_.get());
  tls_.reset();
  shutdown(socket_.get(), SHUT_WR);
  SetReadDeadline(kLingerSeconds);
  std::array<char, 16 << 10> discarded;
  while (true) Read(discarded);
}

void Connection::OnHangUp(std::function<void()> action) {
  const std::lock_guard lock(mutex_);
  on_hang_up_ = std::move(action);
  if (hung_up_ && on_hang_up_) on_hang_up_();
}

void Connection::HangUp() {
  const std::lock_guard lock(mutex_);
  hung_up_ = true;
  if (on_hang_up_) on_hang_up_();
}

void Connection::Close() {
  shutdown(socket_.get(), SHUT_RDWR);
  HangUp();
}

void Connection::SetIdle(bool idle) {
  const std::lock_guard lock(mutex_);
  idle_since_ = idle ? Now() : std::numeric_limits<double>::infinity();
}

double Connection::idle_since() const {
  const std::lock_guard lock(mutex_);
  return idle_since_;
}

void Connection::Await(int events, double deadline) const {
  pollfd wanted{socket_.get(), static_cast<short>(events), 0};
  const double left = deadline - Now();
  if (left <= 0 || poll(&wanted, 1, static_cast<int>(left * 1000) + 1) == 0) throw Disconnected();
}

// Repeats `step` until it gets somewhere. TLS may have to read in order to write, and the reverse.
size_t Connection::Transfer(int events, double deadline, const std::function<ptrdiff_t()>& step) {
  while (true) {
    if (tls_) ERR_clear_error();
    const ptrdiff_t count = step();
    if (count > 0) return count;
    if (tls_) {
      const int need = SSL_get_error(tls_.get(), static_cast<int>(count));
      if (need != SSL_ERROR_WANT_READ && need != SSL_ERROR_WANT_WRITE) throw Disconnected();
      events = need == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      throw Disconnected();
    }
    Await(events, deadline);
  }
}

}  // namespace puzzled::gateway
