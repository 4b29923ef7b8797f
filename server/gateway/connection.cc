#include "gateway/connection.h"

#include <poll.h>

namespace puzzled::gateway {
namespace {

constexpr auto kHandshakeTime = std::chrono::seconds(20);
// The service has dropped the search of such a slow reader by then.
constexpr auto kWriteStallTime = std::chrono::seconds(120);
constexpr auto kHangUpCheckInterval = std::chrono::milliseconds(50);
constexpr size_t kReadBytes = 16 << 10;

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket)
    : peer_(socket.remote_endpoint().address().to_string()),
      tcp_(std::move(socket)),
      next_watch_(tcp_.get_executor()) {
  tcp_.socket().set_option(asio::ip::tcp::no_delay(true));
}

awaitable<void> Connection::AcceptTls(asio::ssl::context& context) {
  tcp_.expires_after(kHandshakeTime);
  const bool is_tls = co_await boost::beast::async_detect_ssl(tcp_, input_, use_awaitable);
  if (!is_tls) co_return;
  tls_.emplace(tcp_, context);
  input_.consume(
      co_await tls_->async_handshake(asio::ssl::stream_base::server, input_.data(), use_awaitable));
}

awaitable<void> Connection::Read(Clock::time_point deadline) {
  // The stream's own timer stops only a read that has to wait.
  if (Clock::now() > deadline) throw boost::system::system_error(asio::error::timed_out);
  tcp_.expires_at(deadline);
  const auto space = input_.prepare(kReadBytes);
  auto read = tls_ ? tls_->async_read_some(space, use_awaitable)
                   : tcp_.async_read_some(space, use_awaitable);
  input_.commit(co_await std::move(read));
}

awaitable<void> Connection::Write(std::string_view bytes) {
  for (asio::const_buffer rest(bytes.data(), bytes.size()); rest.size() > 0;) {
    tcp_.expires_after(kWriteStallTime);
    auto write = tls_ ? tls_->async_write_some(rest, use_awaitable)
                      : tcp_.async_write_some(rest, use_awaitable);
    rest += co_await std::move(write);
  }
}

awaitable<void> Connection::Linger(Clock::duration time) {
  const auto deadline = Clock::now() + time;
  tcp_.expires_at(deadline);
  error_code error;
  if (tls_) co_await tls_->async_shutdown(asio::redirect_error(use_awaitable, error));
  tcp_.socket().shutdown(asio::socket_base::shutdown_send);
  input_.clear();
  const auto discarded = input_.prepare(kReadBytes);
  do {
    co_await tcp_.async_read_some(discarded, use_awaitable);
  } while (Clock::now() < deadline);
}

void Connection::OnHangUp(std::function<void()> action) {
  on_hang_up_ = std::move(action);
  next_watch_.cancel();
  tcp_.cancel();
  if (on_hang_up_) WatchForHangUp();
}

void Connection::WatchForHangUp() {
  const auto self = shared_from_this();
  tcp_.socket().async_wait(asio::socket_base::wait_read, [this, self](error_code error) {
    if (error == asio::error::operation_aborted || !on_hang_up_) return;
    pollfd hang_up{.fd = tcp_.socket().native_handle(), .events = POLLRDHUP};
    if (error || poll(&hang_up, 1, 0) > 0) return on_hang_up_();
    // The client has sent more, so the socket stays readable until this call is over.
    next_watch_.expires_after(kHangUpCheckInterval);
    next_watch_.async_wait([this, self](error_code cancelled) {
      if (!cancelled && on_hang_up_) WatchForHangUp();
    });
  });
}

void Connection::Close() {
  tcp_.close();
  if (on_hang_up_) on_hang_up_();
}

}  // namespace puzzled::gateway
