#include "compiler/native/machine_code.h"

#include <fmt/format.h>

#include <chrono>
#include <deque>
#include <thread>

#include "compiler/engine.h"
#include "compiler/native/child.h"
#include "compiler/native/llvm_text.h"

namespace puzzled::compiler {
namespace {

// A compile outlives its searches by this much, so that a puzzle whose searches are all shorter
// than its compile still gets compiled.
constexpr std::chrono::milliseconds kLongestUnwanted(500);

// Optimising more than this takes a tenth of a second, which is longer than most searches. A draft
// takes a fifth of the time, and runs at about a third of the speed.
constexpr size_t kHeaviestWithoutDraft = 700;

struct Unwanted : std::exception {};

class CompileQueue {
 public:
  explicit CompileQueue(int threads) {
    for (int i = 0; i < threads; ++i) std::thread([this] { Serve(); }).detach();
  }

  void Add(std::weak_ptr<Compilation> compilation) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(compilation));
    added_.notify_one();
  }

 private:
  [[noreturn]] void Serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      added_.wait(lock, [&] { return !waiting_.empty(); });
      const std::shared_ptr<Compilation> next = waiting_.front().lock();
      waiting_.pop_front();
      lock.unlock();
      if (next) next->Run();
    }
  }

  std::mutex mutex_;
  std::condition_variable added_;
  std::deque<std::weak_ptr<Compilation>> waiting_;
};

// First code has its own queue and two threads, so it waits behind neither best code nor one long
// compile. The queues are never destroyed, since their threads run until the process ends.
CompileQueue& QueueFor(const Form& form) {
  static auto* const first = new CompileQueue(2);
  static auto* const best = new CompileQueue(1);
  return form.best ? *best : *first;
}

}  // namespace

Compilation::Interest Compilation::Request() {
  const std::lock_guard lock(mutex_);
  Interest interest = interest_.lock();
  if (!interest) interest_ = interest = std::make_shared<char>();
  if (!std::exchange(queued_, true)) QueueFor(form_).Add(weak_from_this());
  return interest;
}

void Compilation::WaitAMoment() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(1), [&] { return ended(); });
}

bool Compilation::GiveUpIfUnwanted() {
  const std::lock_guard lock(mutex_);
  queued_ = !interest_.expired();
  return !queued_;
}

void Compilation::Run() {
  if (GiveUpIfUnwanted()) return;
  try {
    Compile();
  } catch (const Unwanted&) {
    return;
  } catch (const TooLarge& error) {
    failure_ = fmt::format("the puzzle is too large to compile: {}", error.what());
  } catch (const std::exception& error) {
    failure_ = fmt::format("the puzzle could not be compiled: {}", error.what());
  }
  const std::lock_guard lock(mutex_);
  ended_.store(true, std::memory_order_release);
  changed_.notify_all();
}

void Compilation::Compile() {
  const auto began = std::chrono::steady_clock::now();
  Budget budget;
  const std::unique_ptr<Module> module = Lower(*instance_, form_, budget);
  static std::atomic<uint64_t> functions = 0;
  std::vector<std::string> names;
  for (Module::Entry& entry : module->entries) {
    names.push_back(entry.name = fmt::format("puzzled_rules_{}", ++functions));
  }
  LlvmText llvm = WriteLlvm(*module);
  const bool is_draft = !form_.best && module->weight > kHeaviestWithoutDraft;
  const std::string object = CompileInChild(llvm.text, is_draft, [&] {
    PrepareLinker();
    if (std::chrono::steady_clock::now() - began > kLongestUnwanted && GiveUpIfUnwanted())
      throw Unwanted();
  });
  code_ = std::make_unique<MachineCode>(
      MachineCode{LinkedCode(object, names), std::move(llvm.tables), std::move(module->call_outs),
                  module->carries_estimate, is_draft || module->held_back});
}

}  // namespace puzzled::compiler
