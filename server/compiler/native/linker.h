// Links an object file into this process with LLVM's ORC.
//
// LLVM is opened on first use rather than at start, which keeps its time and memory out of every
// run that compiles nothing. Failures are thrown as `CompileFailure`. Safe on any thread.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/native/frame.h"

struct LLVMOrcOpaqueResourceTracker;

namespace puzzled::compiler {

// Opens LLVM if that has not been done, so that it can overlap with a compile.
void PrepareLinker();

// Owns linked code. No function may be running when it is destroyed.
class LinkedCode {
 public:
  // The object must define each of `names`, and no name that other linked code does.
  LinkedCode(const std::string& object, const std::vector<std::string>& names);

  const std::vector<NativeFunction>& functions() const { return functions_; }

 private:
  std::unique_ptr<LLVMOrcOpaqueResourceTracker, void (*)(LLVMOrcOpaqueResourceTracker*)> tracker_;
  std::vector<NativeFunction> functions_;
};

}  // namespace puzzled::compiler
