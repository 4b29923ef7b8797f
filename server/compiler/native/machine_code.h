// Compiling in the background, and the code that comes of it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/ir/module.h"
#include "compiler/lowering/lower.h"
#include "compiler/native/linker.h"
#include "language/instance.h"

namespace puzzled::compiler {

// Immutable, and safe to run on many threads.
struct MachineCode {
  LinkedCode linked;  // The module's entries, in order.
  std::vector<char> tables;
  std::vector<CallOut> call_outs;
  bool carries_estimate;
  bool can_be_improved;
};

// One compile, shared by the searches that want it. Safe on any thread.
class Compilation : public std::enable_shared_from_this<Compilation> {
 public:
  // A compile that nobody holds one of these for is given up, and can be asked for again.
  using Interest = std::shared_ptr<const void>;

  Compilation(std::shared_ptr<const language::Instance> instance, Form form)
      : instance_(std::move(instance)), form_(form) {}

  // Queues the compile, unless it is already queued, running or ended.
  Interest Request();

  bool ended() const { return ended_.load(std::memory_order_acquire); }
  void WaitAMoment();

  // Once the compile has ended: the code, or else null and the reason.
  const MachineCode* code() const { return code_.get(); }
  const std::string& failure() const { return failure_; }
  size_t table_bytes() const { return ended() && code_ ? code_->tables.size() : 0; }

  // Called by the compile queue's threads.
  void Run();

 private:
  void Compile();
  bool GiveUpIfUnwanted();

  const std::shared_ptr<const language::Instance> instance_;
  const Form form_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::weak_ptr<const void> interest_;
  bool queued_ = false;
  std::atomic<bool> ended_ = false;
  std::unique_ptr<MachineCode> code_;
  std::string failure_;
};

// One search's wait for a compile, during which it goes on with what it has.
class CodeOrder {
 public:
  bool placed() const { return compilation_ != nullptr; }
  void Place(Compilation& compilation, bool wait = false) {
    compilation_ = &compilation;
    interest_ = compilation.Request();
    while (wait && !compilation.ended()) compilation.WaitAMoment();
  }

  bool ended() const { return placed() && compilation_->ended(); }
  const MachineCode* code() const { return ended() ? compilation_->code() : nullptr; }

 private:
  Compilation* compilation_ = nullptr;
  Compilation::Interest interest_;
};

}  // namespace puzzled::compiler
