// What is at each path: the calls, health, metrics and the files of the web page.
#pragma once

#include "gateway/access.h"
#include "gateway/gateway.h"
#include "gateway/relay.h"

namespace puzzled::gateway {

class Site {
 public:
  Site(Options options, std::shared_ptr<grpc::Channel> channel);  // Throws `std::runtime_error`.

  // Answers the connection's requests until it ends. Both throw as `Connection` does.
  awaitable<void> Serve(Connection& connection);
  // Answers a connection for which there is no room, without waiting for its request.
  awaitable<void> TurnAway(Connection& connection);

  const Options& options() const { return options_; }

 private:
  awaitable<void> Route(Exchange& exchange);

  const Options options_;
  const Access access_;
  std::optional<asio::ssl::context> tls_;
  BodyAllowance allowance_;
  Relay relay_;
};

}  // namespace puzzled::gateway
