#include "gateway/gateway.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <csignal>
#include <map>
#include <system_error>
#include <thread>

#include "gateway/site.h"

namespace puzzled::gateway {
namespace {

constexpr uint64_t kListenerId = 0;
constexpr auto kFarewellTime = std::chrono::seconds(1);
constexpr auto kPauseWithoutDescriptors = std::chrono::milliseconds(20);

void Enable(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

Descriptor Listen(const std::string& address) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("cannot serve HTTP on {}: {}", address, cause));
  };
  const size_t colon = address.rfind(':');
  const char* end = address.data() + address.size();
  uint16_t port = 0;
  const auto parsed = std::from_chars(address.data() + (colon + 1), end, port);
  if (colon == std::string::npos || parsed.ec != std::errc() || parsed.ptr != end) {
    throw failure("write HOST:PORT, as in 127.0.0.1:8080, or off");
  }
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host == "localhost") host = "127.0.0.1";  // It may also name ::1, which fewer clients try.

  const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(host.empty() ? nullptr : host.c_str(),
                                   std::to_string(port).c_str(), &hints, &found)) {
    throw failure(gai_strerror(code));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (listener.get() >= 0) Enable(listener, SOL_SOCKET, SO_REUSEADDR);
  if (listener.get() < 0 || bind(listener.get(), found->ai_addr, found->ai_addrlen) < 0 ||
      listen(listener.get(), SOMAXCONN) < 0) {
    throw failure(std::generic_category().message(errno));
  }
  return listener;
}

struct Endpoint {
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&storage); }

  std::pair<std::string, int> HostAndPort() {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{'0'};
    getnameinfo(address(), size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
    return {host.data(), std::stoi(port.data())};
  }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

}  // namespace

// Its thread accepts connections, and watches for clients that hang up while a connection's own
// thread is waiting for the service.
class Gateway::Listener {
 public:
  Listener(Options options, std::shared_ptr<grpc::Channel> channel)
      : site_(std::move(options), std::move(channel)),
        socket_(Listen(site_.options().address)),
        events_(epoll_create1(EPOLL_CLOEXEC)) {
    Watch(socket_.get(), EPOLLIN, kListenerId);
    thread_ = std::thread([this] { Run(); });
  }

  ~Listener() {
    stopping_ = true;
    shutdown(socket_.get(), SHUT_RDWR);  // Wakes the thread.
    thread_.join();
    const auto deadline = std::chrono::steady_clock::now() + kFarewellTime;
    for (auto& [id, client] : clients_) {
      while (client.busy() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      client.connection.Close();
    }
  }

  int port() const {
    Endpoint own;
    getsockname(socket_.get(), own.address(), &own.size);
    return own.HostAndPort().second;
  }

 private:
  struct Client {
    Client(Descriptor socket, std::string peer) : connection(std::move(socket), std::move(peer)) {}
    bool busy() const { return !done && std::isinf(connection.idle_since()); }

    Connection connection;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void Watch(int socket, uint32_t events, uint64_t id) {
    epoll_event event{.events = events, .data = {.u64 = id}};
    if (epoll_ctl(events_.get(), EPOLL_CTL_ADD, socket, &event) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot watch a socket");
    }
  }

  void Run() {
    // OpenSSL's writes to a closed socket raise this; the connections' threads inherit the mask.
    sigset_t pipe;
    sigemptyset(&pipe);
    sigaddset(&pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe, nullptr);

    std::array<epoll_event, 64> events;
    while (!stopping_) {
      const int count = epoll_wait(events_.get(), events.data(), events.size(), 1000);
      std::erase_if(clients_, [](const auto& entry) { return entry.second.done.load(); });
      for (int index = 0; index < count && !stopping_; ++index) {
        const uint64_t id = events[index].data.u64;
        if (id == kListenerId) {
          Accept();
        } else if (const auto found = clients_.find(id); found != clients_.end()) {
          found->second.connection.HangUp();
        }
      }
    }
  }

  // Closes the connection that has waited longest for a request, if any is waiting.
  bool MakeRoom() {
    const auto idlest = std::ranges::min_element(
        clients_, {}, [](const auto& entry) { return entry.second.connection.idle_since(); });
    if (idlest == clients_.end() || idlest->second.busy()) return false;
    idlest->second.connection.Close();
    idlest->second.connection.SetIdle(false);  // Its thread will end, so it is not chosen again.
    return true;
  }

  void Accept() {
    Endpoint peer;
    Descriptor socket(
        accept4(socket_.get(), peer.address(), &peer.size, SOCK_NONBLOCK | SOCK_CLOEXEC));
    const int number = socket.get();
    if (number < 0) {
      if (errno != EMFILE && errno != ENFILE) return;
      MakeRoom();
      std::this_thread::sleep_for(kPauseWithoutDescriptors);
      return;
    }
    if (clients_.size() >= site_.options().max_connections && !MakeRoom()) {
      TurnAway(socket);
      return;
    }
    Enable(socket, IPPROTO_TCP, TCP_NODELAY);

    const uint64_t id = ++last_id_;
    try {
      Watch(number, EPOLLRDHUP | EPOLLONESHOT, id);
      Client& client =
          clients_.try_emplace(id, std::move(socket), peer.HostAndPort().first).first->second;
      client.thread = std::jthread([this, &client] {
        site_.Serve(client.connection);
        client.done = true;
      });
    } catch (const std::exception&) {
      clients_.erase(id);  // The system has no thread or memory for it.
    }
  }

  // With TLS an answer would need a handshake, and so a thread; the connection is just closed.
  void TurnAway(const Descriptor& socket) const {
    if (!site_.options().private_key.empty()) return;
    const std::string body =
        Refusal(503, "UNAVAILABLE", "the server has too many connections; try again shortly")
            .Json();
    const std::string answer = fmt::format(
        "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\n"
        "Content-Length: {}\r\nConnection: close\r\n\r\n{}",
        body.size(), body);
    send(socket.get(), answer.data(), answer.size(), MSG_NOSIGNAL);
    shutdown(socket.get(), SHUT_WR);
    recv(socket.get(), nullptr, 1 << 20, MSG_TRUNC);  // Input left unread would cause a reset.
  }

  Site site_;
  const Descriptor socket_;
  const Descriptor events_;
  std::map<uint64_t, Client> clients_;  // Only for `thread_`, while that runs.
  uint64_t last_id_ = kListenerId;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

Gateway::Gateway(Options options, std::shared_ptr<grpc::Channel> channel)
    : listener_(std::make_unique<Listener>(std::move(options), std::move(channel))) {}

Gateway::~Gateway() = default;

int Gateway::port() const { return listener_->port(); }

}  // namespace puzzled::gateway
