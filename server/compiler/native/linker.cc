#include "compiler/native/linker.h"

#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Orc.h>
#include <llvm/Config/llvm-config.h>

#include <bit>
#include <mutex>

#include "compiler/engine.h"

#define PUZZLED_QUOTE(name) #name
#define PUZZLED_NAME_OF(macro) PUZZLED_QUOTE(macro)
// The function of LLVM's C interface with this name.
#define PUZZLED_LLVM(name) reinterpret_cast<decltype(&(name))>(LlvmSymbol(#name))

namespace puzzled::compiler {
namespace {

void* LlvmSymbol(const char* name) {
  static void* const library = dlopen(PUZZLED_LLVM_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw CompileFailure(PUZZLED_LLVM_LIBRARY " could not be loaded");
  return symbol;
}

void ThrowIfFailed(LLVMErrorRef error) {
  if (error == nullptr) return;
  char* text = PUZZLED_LLVM(LLVMGetErrorMessage)(error);
  const std::string message = text;
  PUZZLED_LLVM(LLVMDisposeErrorMessage)(text);
  throw CompileFailure("the code could not be linked: " + message);
}

// Kept for the life of the process.
LLVMOrcLLJITRef Jit() {
  static LLVMOrcOpaqueLLJIT* const jit = [] {
    for (const char* name :
         {PUZZLED_NAME_OF(LLVM_NATIVE_TARGETINFO), PUZZLED_NAME_OF(LLVM_NATIVE_TARGET),
          PUZZLED_NAME_OF(LLVM_NATIVE_TARGETMC)}) {
      reinterpret_cast<void (*)()>(LlvmSymbol(name))();
    }
    LLVMOrcLLJITRef made = nullptr;
    ThrowIfFailed(PUZZLED_LLVM(LLVMOrcCreateLLJIT)(&made, nullptr));
    return made;
  }();
  return jit;
}

std::mutex linker_mutex;

void Unlink(LLVMOrcResourceTrackerRef tracker) {
  const std::lock_guard lock(linker_mutex);
  if (LLVMErrorRef error = PUZZLED_LLVM(LLVMOrcResourceTrackerRemove)(tracker)) {
    PUZZLED_LLVM(LLVMConsumeError)(error);
  }
  PUZZLED_LLVM(LLVMOrcReleaseResourceTracker)(tracker);
  PUZZLED_LLVM(LLVMOrcSymbolStringPoolClearDeadEntries)
  (PUZZLED_LLVM(LLVMOrcExecutionSessionGetSymbolStringPool)(
      PUZZLED_LLVM(LLVMOrcLLJITGetExecutionSession)(Jit())));
}

}  // namespace

void PrepareLinker() { Jit(); }

LinkedCode::LinkedCode(const std::string& object, const std::vector<std::string>& names)
    : tracker_(PUZZLED_LLVM(LLVMOrcJITDylibCreateResourceTracker)(
                   PUZZLED_LLVM(LLVMOrcLLJITGetMainJITDylib)(Jit())),
               Unlink) {
  const std::lock_guard lock(linker_mutex);
  LLVMMemoryBufferRef buffer = PUZZLED_LLVM(LLVMCreateMemoryBufferWithMemoryRangeCopy)(
      object.data(), object.size(), "rules");
  ThrowIfFailed(PUZZLED_LLVM(LLVMOrcLLJITAddObjectFileWithRT)(Jit(), tracker_.get(), buffer));
  for (const std::string& name : names) {
    LLVMOrcExecutorAddress address = 0;
    ThrowIfFailed(PUZZLED_LLVM(LLVMOrcLLJITLookup)(Jit(), &address, name.c_str()));
    functions_.push_back(std::bit_cast<NativeFunction>(address));
  }
}

}  // namespace puzzled::compiler
