// Recursion whose depth is bounded by the memory budget, and not by the thread's stack.
//
// A recursive function returns `Recursive<T>`, and says `co_await F(...)` for a call and
// `co_return` for a return. A plain function may return a `T` or pass such a call on. An exception
// leaves `CallStack::Run` without destroying the callers' locals, so they must own nothing.
#pragma once

#include <cassert>
#include <coroutine>
#include <cstddef>
#include <memory_resource>
#include <vector>

#include "model/budget.h"

namespace puzzled::search {

template <typename T>
class Recursive;

class CallStack {
 public:
  explicit CallStack(Budget& budget) : frames_(&budget) {}

  // Runs `call`, which returns a `Recursive`, to its end. Runs on one thread must not nest.
  template <typename Call>
  auto Run(Call call) {
    running_ = this;
    depth_ = 0;
    auto root = call();
    if (!root.await_ready()) root.await_suspend({});
    while (depth_ > 0) frames_[depth_ - 1].coroutine.resume();
    assert(running_ == this);
    return root.await_resume();
  }

 private:
  template <typename T>
  friend class Recursive;

  struct Frame {
    std::coroutine_handle<> coroutine;
    std::pmr::vector<std::max_align_t> storage;  // Reused by every call at this depth.
  };

  void* Push(size_t bytes) {
    if (depth_ == frames_.size()) {
      frames_.push_back({{}, std::pmr::vector<std::max_align_t>(frames_.get_allocator())});
    }
    auto& storage = frames_[depth_++].storage;
    const size_t size = bytes / sizeof(std::max_align_t) + 1;
    if (storage.size() < size) storage.resize(size);
    return storage.data();
  }

  static inline constinit thread_local CallStack* running_ = nullptr;
  std::pmr::vector<Frame> frames_;
  size_t depth_ = 0;
};

template <typename T>
class [[nodiscard]] Recursive {
 public:
  struct promise_type {
    static void* operator new(size_t bytes) { return CallStack::running_->Push(bytes); }
    static void operator delete(void* /*frame*/) { --CallStack::running_->depth_; }
    Recursive get_return_object() {
      CallStack& stack = *CallStack::running_;
      stack.frames_[stack.depth_ - 1].coroutine =
          std::coroutine_handle<promise_type>::from_promise(*this);
      return Recursive(this);
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(const T& value) { *result = value; }
    void unhandled_exception() { throw; }

    T* result = nullptr;
  };

  Recursive(const T& value) : value_(value) {}

  bool await_ready() const { return callee_ == nullptr; }
  void await_suspend(std::coroutine_handle<> /*caller*/) { callee_->result = &value_; }
  T await_resume() const { return value_; }

 private:
  explicit Recursive(promise_type* callee) : callee_(callee) {}

  promise_type* callee_ = nullptr;
  T value_{};
};

}  // namespace puzzled::search
