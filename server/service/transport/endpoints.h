// gRPC's side of each call.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace grpc {
class ServerContextBase;
class Service;
}  // namespace grpc

namespace puzzled::service {

class Dispatcher;

// The services of services.proto, which hand every call to `dispatcher`.
std::vector<std::unique_ptr<grpc::Service>> MakeServices(Dispatcher& dispatcher);

// A value of the call's metadata, or empty if there is none. It lasts as long as the call.
std::string_view Metadata(const grpc::ServerContextBase& context, const char* key);

}  // namespace puzzled::service
