// The service's calls as plain functions. Only server.cc knows gRPC.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cli/exit_code.h"
#include "puzzled/v1/catalog.pb.h"
#include "puzzled/v1/grading.pb.h"
#include "puzzled/v1/search.pb.h"

namespace puzzled::cli {

struct ServerAddress {
  std::string address;  // Empty for a private server.
  std::string token;
  bool tls = false;
  std::string authority_file;  // The certificates to trust in place of the system's.
};

// Every call throws `Failure`: a `BadInput` where the request is at fault, so that another request
// may yet succeed. Ctrl-C cancels the call, which then fails with `ExitCode::kInterrupted`.
class Server {
 public:
  using Listener = std::function<void(const v1::SolveResponse&)>;

  explicit Server(const ServerAddress& address);
  ~Server();

  void Solve(const v1::SolveRequest& request, const Listener& listener);
  void Explore(const v1::ExploreRequest& request, const Listener& listener);
  v1::VerifyResponse Verify(const v1::VerifyRequest& request);
  v1::AuditResponse Audit(const v1::AuditRequest& request);
  v1::ListMovesResponse ListMoves(const v1::ListMovesRequest& request);
  v1::ListStrategiesResponse ListStrategies();

  // Returns all pages as one.
  v1::ListPuzzlesResponse ListPuzzles();
  v1::GetPuzzleResponse GetPuzzle(const std::string& name);
  v1::CheckPuzzleResponse CheckPuzzle(const v1::CheckPuzzleRequest& request);
  v1::PutPuzzleResponse PutPuzzle(const v1::PutPuzzleRequest& request);
  v1::DeletePuzzleResponse DeletePuzzle(const v1::DeletePuzzleRequest& request);

 private:
  class Channel;
  std::unique_ptr<Channel> channel_;
};

// The error for a faulty puzzle. Its message is the server's diagnostics.
BadInput FaultsOf(const google::protobuf::RepeatedPtrField<v1::Diagnostic>& diagnostics);

}  // namespace puzzled::cli
