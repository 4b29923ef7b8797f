// A client's socket, plain or with TLS, on which every wait has a deadline.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include "gateway/async.h"

namespace puzzled::gateway {

// The coroutines throw `boost::system::system_error` if the client has gone or takes too long.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(asio::ip::tcp::socket socket);

  // Leaves the connection plain if the client does not begin with a TLS handshake.
  awaitable<void> AcceptTls(asio::ssl::context& context);
  bool has_tls() const { return tls_.has_value(); }

  // Adds at least one byte to `input`.
  awaitable<void> Read(Clock::time_point deadline);
  boost::beast::flat_buffer& input() { return input_; }

  awaitable<void> Write(std::string_view bytes);

  // Ends the output, and discards what the client still sends for up to `time`. Closing with input
  // unread would reset the connection, and the client could lose the answer.
  awaitable<void> Linger(Clock::duration time);

  // Runs `action` if the client hangs up or `Close` is called; a null `action` ends the watch.
  // Call it while no `Read` or `Write` is under way.
  void OnHangUp(std::function<void()> action);
  void Close();

  // A connection is idle until it has a call to make, and may then be closed to make room.
  void MarkIdle() { idle_since_ = Clock::now(); }
  void MarkBusy() { idle_since_ = Clock::time_point::max(); }
  bool busy() const { return idle_since_ == Clock::time_point::max(); }
  Clock::time_point idle_since() const { return idle_since_; }

  const std::string& peer() const { return peer_; }  // The client's address, without its port.

 private:
  void WatchForHangUp();

  std::string peer_;
  boost::beast::tcp_stream tcp_;
  std::optional<asio::ssl::stream<boost::beast::tcp_stream&>> tls_;
  boost::beast::flat_buffer input_;
  std::function<void()> on_hang_up_;
  asio::steady_timer next_watch_;
  Clock::time_point idle_since_ = Clock::now();
};

}  // namespace puzzled::gateway
