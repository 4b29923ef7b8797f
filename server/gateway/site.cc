#include "gateway/site.h"

#include <stdexcept>

#include "base/folder.h"
#include "gateway/page.h"

namespace puzzled::gateway {
namespace {

constexpr auto kLingerTime = std::chrono::seconds(5);
constexpr auto kTurnAwayLingerTime = std::chrono::milliseconds(1);

}  // namespace

Site::Site(Options options, std::shared_ptr<grpc::Channel> channel)
    : options_(std::move(options)), access_(options_), relay_(std::move(channel)) {
  allowance_.max_bytes = options_.max_body_bytes;
  if (!options_.private_key.empty()) {
    tls_.emplace(MakeTlsContext(options_.certificate_chain, options_.private_key));
  }
  if (!options_.web_root.empty() && !Folder::Open(options_.web_root)) {
    throw std::runtime_error("there is no folder '" + options_.web_root +
                             "' to serve the page from");
  }
}

awaitable<void> Site::Serve(Connection& connection) {
  if (tls_) co_await connection.AcceptTls(*tls_);
  for (bool keep_alive = true; keep_alive;) {
    Exchange exchange(connection, allowance_);
    std::optional<Refusal> refusal;  // A coroutine cannot wait inside `catch`.
    try {
      co_await exchange.ReadHead();
      co_await Route(exchange);
    } catch (const Refusal& thrown) {
      refusal = thrown;
    }
    if (refusal) co_await exchange.Refuse(*refusal);
    keep_alive = exchange.keep_alive();
  }
  co_await connection.Linger(kLingerTime);
}

awaitable<void> Site::TurnAway(Connection& connection) {
  if (tls_) co_return;  // An answer would have to wait for a handshake.
  Exchange exchange(connection, allowance_);
  const Refusal full(503, "UNAVAILABLE", "the server has too many connections; try again shortly");
  co_await exchange.Refuse(full);
  co_await connection.Linger(kTurnAwayLingerTime);
}

awaitable<void> Site::Route(Exchange& exchange) {
  const std::string_view method = exchange.method();
  const std::string_view path = exchange.path();
  const std::string_view origin = exchange.header("Origin");
  // A container's health check need not know the server's name, or whether it has a certificate.
  if (path != "/healthz") {
    if (tls_ && !exchange.connection().has_tls()) {
      throw Refusal(400, "INVALID_ARGUMENT", "this server uses TLS: write https://");
    }
    access_.Check(exchange.header("Host"), origin);
    if (!origin.empty()) exchange.SetHeader("Access-Control-Allow-Origin", origin);
  }

  const bool is_call = path.starts_with(kCallPrefix);
  const std::string allowed = is_call ? "POST" : "GET, HEAD";
  if (method == "OPTIONS") {
    exchange.SetHeader("Access-Control-Allow-Methods", allowed);
    exchange.SetHeader("Access-Control-Allow-Headers",
                       "Authorization, Content-Type, Puzzled-Client-Id");
    exchange.SetHeader("Access-Control-Max-Age", "600");
    co_await exchange.Answer(204, {}, {});
  } else if (is_call && method == "POST") {
    co_await relay_.Serve(exchange);
  } else if (method == "POST" && path != "/" && path != "/healthz" && path != "/metrics") {
    throw Refusal(404, "NOT_FOUND", "calls are at paths such as /puzzled.v1.SolverService/Solve");
  } else if (is_call || (method != "GET" && method != "HEAD")) {
    exchange.SetHeader("Allow", allowed);
    throw Refusal(405, "UNIMPLEMENTED", "this path takes only " + allowed);
  } else if (path == "/healthz") {
    if (!options_.healthy()) throw Refusal(503, "UNAVAILABLE", "the server is stopping");
    co_await exchange.Answer(200, "text/plain; charset=utf-8", "ok\n");
  } else if (path == "/metrics") {
    const std::string metrics = options_.metrics();
    co_await exchange.Answer(200, "text/plain; version=0.0.4; charset=utf-8", metrics);
  } else {
    const PageFile file = FindPageFile(path, options_.web_root);
    exchange.SetHeader("ETag", file.etag);
    if (exchange.header("If-None-Match").find(file.etag) != std::string_view::npos) {
      co_await exchange.Answer(304, {}, {});
    } else {
      co_await exchange.Answer(200, file.content_type, file.bytes);
    }
  }
}

}  // namespace puzzled::gateway
