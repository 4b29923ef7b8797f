#include "cli/connection/private_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "cli/exit_code.h"
#include "cli/files.h"

namespace puzzled::cli {
namespace {

namespace fs = std::filesystem;

Failure CannotStart(std::string_view cause) {
  return {ExitCode::kNoServer, fmt::format("cannot start a private server: {}", cause)};
}

std::string MakePrivateFolder() {
  for (const std::string& parent : {Environment("TMPDIR"), std::string("/tmp")}) {
    std::string folder = parent + "/puzzled-XXXXXX";
    const bool fits = folder.size() + sizeof("/socket") <= sizeof(sockaddr_un::sun_path);
    if (parent.starts_with('/') && fits && mkdtemp(folder.data()) != nullptr) return folder;
  }
  throw CannotStart(fmt::format("no folder for its socket in /tmp: {}", std::strerror(errno)));
}

// The path of a program in the same folder as this one, or else its bare name, for PATH to find.
std::string SiblingProgram(const std::string& name) {
  std::error_code error;
  const fs::path sibling = fs::read_symlink("/proc/self/exe", error).parent_path() / name;
  return !error && access(sibling.c_str(), X_OK) == 0 ? sibling.string() : name;
}

// Returns 0 or an `errno`. The child gets a session of its own, so that Ctrl-C does not reach it.
int Spawn(std::array<std::string, 3> command, int input, int output, pid_t& process) {
  const std::array<char*, 4> arguments{command[0].data(), command[1].data(), command[2].data()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const int error =
      posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

PrivateServer::PrivateServer() {
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  if (pipe2(input.data(), O_CLOEXEC) != 0 || pipe2(output.data(), O_CLOEXEC) != 0) {
    throw CannotStart(std::strerror(errno));
  }
  server_stdin_ = Descriptor(input[1]);
  server_stdout_ = Descriptor(output[0]);
  folder_ = MakePrivateFolder();
  const int error = Spawn({SiblingProgram("puzzled"), "--private", "--listen=unix:" + SocketPath()},
                          input[0], output[1], process_);
  close(input[0]);
  close(output[1]);
  if (error == 0) return;
  RemoveFolder();
  throw CannotStart(fmt::format(
      "{}\nInstall puzzled, or name a server with --server ADDRESS or PUZZLED_SERVER.",
      error == ENOENT ? "puzzled is neither beside puzzle nor on PATH" : std::strerror(error)));
}

PrivateServer::~PrivateServer() {
  // Every call has ended, so there is nothing that an orderly stop would save.
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
  RemoveFolder();
}

int PrivateServer::Connect() {
  std::array<char, 512> line{};
  if (read(server_stdout_.get(), line.data(), line.size()) <= 0) {
    throw CannotStart("puzzled stopped before it was ready");
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  SocketPath().copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0 ||
      connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) {
    throw CannotStart(std::strerror(errno));
  }
  RemoveFolder();
  return connection;
}

void PrivateServer::RemoveFolder() {
  std::error_code ignored;
  fs::remove_all(std::exchange(folder_, ""), ignored);
}

}  // namespace puzzled::cli
