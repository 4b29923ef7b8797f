// A `puzzled` for this process alone.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/file.h"

namespace puzzled::cli {

// The server exits when its standard input closes. Only this process holds that open, so the server
// never outlives it.
class PrivateServer {
 public:
  // Starts the server without waiting for it. Throws `Failure`.
  PrivateServer();
  ~PrivateServer();

  // Waits until the server is ready and returns a connected socket, which the caller owns. The
  // socket's name is then removed, so that nothing can be left behind. Throws `Failure`.
  int Connect();

 private:
  std::string SocketPath() const { return folder_ + "/socket"; }
  void RemoveFolder();

  std::string folder_;
  pid_t process_ = 0;
  Descriptor server_stdin_;
  Descriptor server_stdout_;
};

}  // namespace puzzled::cli
