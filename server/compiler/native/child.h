// One run of puzzled-compile, the program beside this one that optimises and emits code.
#pragma once

#include <functional>
#include <string>

namespace puzzled::compiler {

// Returns the object file, or throws `CompileFailure`. A draft is not optimised. `meanwhile` is
// called once the child has started and every few milliseconds after; if it throws, the child is
// killed.
std::string CompileInChild(const std::string& llvm_text, bool draft,
                           const std::function<void()>& meanwhile);

}  // namespace puzzled::compiler
