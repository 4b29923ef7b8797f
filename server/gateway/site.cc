#include "gateway/site.h"

#include <stdexcept>

#include "gateway/page.h"
#include "gateway/relay.h"

namespace puzzled::gateway {

Site::Site(Options options, std::shared_ptr<grpc::Channel> channel)
    : options_(std::move(options)), channel_(std::move(channel)), access_(options_) {
  allowance_.max_bytes = options_.max_body_bytes;
  if (!options_.private_key.empty()) {
    tls_ = MakeTlsContext(options_.certificate_chain, options_.private_key);
  }
  if (!options_.web_root.empty() && !Folder::Open(options_.web_root)) {
    throw std::runtime_error("there is no folder '" + options_.web_root +
                             "' to serve the page from");
  }
}

void Site::Serve(Connection& connection) try {
  const bool lacks_tls = tls_ && !connection.StartTls(tls_);
  Exchange exchange(connection, allowance_);
  do {
    try {
      exchange.ReadHead();
      // A container's health check need not know whether there is a certificate.
      if (lacks_tls && exchange.path() != "/healthz") {
        throw Refusal(400, "INVALID_ARGUMENT", "this server uses TLS: write https://");
      }
      Route(exchange);
    } catch (const Refusal& refusal) {
      exchange.Refuse(refusal);
    }
  } while (exchange.keep_alive());
  connection.Linger();
} catch (const std::exception&) {
  // The client is gone, or there is no memory to answer it; either way only this connection ends.
  connection.Close();
}

void Site::Route(Exchange& exchange) const {
  const std::string_view method = exchange.method();
  const std::string_view path = exchange.path();
  const std::string_view origin = exchange.header("Origin");
  if (path != "/healthz") {
    access_.Check(exchange.header("Host"), origin);
    if (!origin.empty()) exchange.AddHeader("Access-Control-Allow-Origin", origin);
  }

  const bool is_call = path.starts_with(kCallPrefix);
  const std::string allowed = is_call ? "POST" : "GET, HEAD";
  if (method == "OPTIONS") {
    exchange.AddHeader("Access-Control-Allow-Methods", allowed);
    exchange.AddHeader("Access-Control-Allow-Headers",
                       "Authorization, Content-Type, Puzzled-Client-Id");
    exchange.AddHeader("Access-Control-Max-Age", "600");
    exchange.Answer(204, {}, {});
  } else if (is_call && method == "POST") {
    Relay(exchange, channel_);
  } else if (method == "POST" && path != "/" && path != "/healthz" && path != "/metrics") {
    throw Refusal(404, "NOT_FOUND", "calls are at paths such as /puzzled.v1.SolverService/Solve");
  } else if (is_call || (method != "GET" && method != "HEAD")) {
    exchange.AddHeader("Allow", allowed);
    throw Refusal(405, "UNIMPLEMENTED", "this path takes only " + allowed);
  } else if (path == "/healthz") {
    if (!options_.healthy()) throw Refusal(503, "UNAVAILABLE", "the server is stopping");
    exchange.Answer(200, "text/plain; charset=utf-8", "ok\n");
  } else if (path == "/metrics") {
    exchange.Answer(200, "text/plain; version=0.0.4; charset=utf-8", options_.metrics());
  } else {
    ServePage(exchange, options_.web_root);
  }
}

}  // namespace puzzled::gateway
