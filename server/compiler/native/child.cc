#include "compiler/native/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <system_error>
#include <utility>

#include "compiler/engine.h"

namespace puzzled::compiler {
namespace {

[[noreturn]] void FailWithError(const std::string& what, int error) {
  throw CompileFailure(what + ": " + std::generic_category().message(error));
}

// Found once, since an upgrade may replace the running program's file.
const std::string& ChildPath() {
  static const std::string path = [] {
    std::string self(PATH_MAX, '\0');
    const ssize_t length = readlink("/proc/self/exe", self.data(), self.size());
    self.resize(length > 0 ? length : 0);
    const std::string folder = self.substr(0, self.rfind('/'));
    const std::string beside = folder + "/puzzled-compile";
    // Test programs are built into a folder next to bin.
    return access(beside.c_str(), X_OK) == 0 ? beside : folder + "/../bin/puzzled-compile";
  }();
  return path;
}

// A file in memory, so that neither side waits for the other to read.
int InputFile(std::string_view text) {
  const int file = memfd_create("rules.ll", MFD_CLOEXEC);
  if (file < 0) FailWithError("the compiler's input could not be made", errno);
  for (size_t done = 0; done < text.size();) {
    const ssize_t written = pwrite(file, text.data() + done, text.size() - done, done);
    if (written < 0) {
      const int error = errno;
      close(file);
      FailWithError("the compiler's input could not be written", error);
    }
    done += written;
  }
  return file;
}

}  // namespace

CompilerChild::CompilerChild(const std::string& llvm_text, bool draft) {
  const int input = InputFile(llvm_text);
  std::array<int, 2> pipe_ends{-1, -1};
  int error = pipe2(pipe_ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
  if (error == 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDERR_FILENO);
    // Asio does not mark the gateway's sockets close-on-exec.
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string path = ChildPath();
    std::string option = "--draft";
    const std::array<char*, 3> arguments{path.data(), draft ? option.data() : nullptr, nullptr};
    error = posix_spawn(&process_, path.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(pipe_ends[1]);
    if (error != 0) close(pipe_ends[0]);
  }
  close(input);
  if (error != 0)
    FailWithError("puzzled-compile, which belongs beside puzzled, did not start", error);
  output_ = pipe_ends[0];
}

CompilerChild::~CompilerChild() {
  close(output_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

std::string CompilerChild::Object(const std::function<void()>& check) {
  std::string output;
  std::array<char, 16384> piece{};
  for (;; check()) {
    pollfd readable{.fd = output_, .events = POLLIN};
    if (poll(&readable, 1, 10) <= 0) continue;
    const ssize_t length = read(output_, piece.data(), piece.size());
    if (length == 0) break;
    if (length > 0) output.append(piece.data(), length);
  }
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  if (WIFSIGNALED(status)) throw CompileFailure("the compiler ran out of time or memory");
  if (WEXITSTATUS(status) != 0) throw CompileFailure(output.substr(0, 400));
  return output;
}

}  // namespace puzzled::compiler
