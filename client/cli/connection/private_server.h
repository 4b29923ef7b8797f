// A `puzzled` for this process alone.
#pragma once

#include <sys/types.h>

#include <string>

namespace puzzled::cli {

// The server watches its standard input, which only this process holds open, so it goes when this
// process does, however that happens.
class PrivateServer {
 public:
  // Starts the server without waiting for it. Throws `Failure`.
  PrivateServer();
  ~PrivateServer();
  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;

  // Waits until the server is ready and returns a connected socket, which the caller owns. The
  // socket's name is then removed, so that nothing can be left behind. Throws `Failure`.
  int Connect();

 private:
  std::string SocketPath() const { return folder_ + "/socket"; }
  void RemoveFolder();

  std::string folder_;
  pid_t process_ = 0;
  int lifeline_ = -1;      // The server's standard input.
  int announcement_ = -1;  // Its standard output.
};

}  // namespace puzzled::cli
