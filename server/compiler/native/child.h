// One run of puzzled-compile, the program beside this one that optimises and emits code.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

namespace puzzled::compiler {

// Failures are thrown as `CompileFailure`. The child is killed if it is still running at the end.
class CompilerChild {
 public:
  CompilerChild(const std::string& llvm_text, bool draft);  // A draft is not optimised.
  CompilerChild(const CompilerChild&) = delete;
  CompilerChild& operator=(const CompilerChild&) = delete;
  ~CompilerChild();

  // Waits for the object file, calling `check` every few milliseconds, which may throw to give up.
  std::string Object(const std::function<void()>& check);

 private:
  pid_t process_ = 0;
  int output_ = -1;
};

}  // namespace puzzled::compiler
