// A client's socket, plain or with TLS, on which every wait has an end.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "base/folder.h"

struct ssl_ctx_st;
struct ssl_st;

namespace puzzled::gateway {

// The client went away or took too long.
class Disconnected : public std::exception {};

using TlsContext = std::shared_ptr<ssl_ctx_st>;

// From PEM text. Throws `std::runtime_error`.
TlsContext MakeTlsContext(const std::string& certificate_chain, const std::string& private_key);

// `Close`, `HangUp` and `idle_since` are for any thread; the rest is for the connection's own,
// and throws `Disconnected`.
class Connection {
 public:
  // `socket` does not block.
  Connection(Descriptor socket, std::string peer);

  // Returns false, and leaves the connection plain, if the client did not begin with TLS.
  bool StartTls(const TlsContext& context);

  void SetReadDeadline(double seconds_from_now);
  size_t Read(std::span<char> into);  // At least one byte.
  void Write(std::string_view bytes);

  // Ends the output, and for a moment discards what the client still sends: closing with input
  // unread would reset the connection and lose the answer.
  void Linger();

  // `action`, if any, runs when the client hangs up, or at once if it has.
  void OnHangUp(std::function<void()> action);
  void HangUp();
  void Close();  // Also ends whatever wait the connection's thread is in.

  // A connection is idle while it waits for a request, and may then be closed to make room.
  void SetIdle(bool idle);
  double idle_since() const;  // Infinity while it is not.

  const std::string& peer() const { return peer_; }

 private:
  void Await(int events, double deadline) const;
  size_t Transfer(int events, double deadline, const std::function<ptrdiff_t()>& step);

  Descriptor socket_;
  std::string peer_;
  std::shared_ptr<ssl_st> tls_;
  double read_deadline_ = 0;

  mutable std::mutex mutex_;
  std::function<void()> on_hang_up_;
  bool hung_up_ = false;
  double idle_since_;
};

}  // namespace puzzled::gateway
