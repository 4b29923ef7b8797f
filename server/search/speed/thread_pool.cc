#include "search/speed/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace puzzled::search {
namespace {

constexpr std::chrono::milliseconds kShiftLength{4};
constexpr std::chrono::milliseconds kWaitBetweenChecks{1};
constexpr int kMostThreads = 64;

// Waking a thread that has gone to sleep takes longer than most waits between shifts.
template <typename Ready>
void SpinAMoment(std::unique_lock<std::mutex>& lock, const std::atomic<uint64_t>& changes,
                 Ready ready) {
  constexpr std::chrono::microseconds kLongestSpin{300};
  const auto end = std::chrono::steady_clock::now() + kLongestSpin;
  while (!ready() && std::chrono::steady_clock::now() < end) {
    const uint64_t seen = changes;
    lock.unlock();
    while (changes == seen && std::chrono::steady_clock::now() < end) std::this_thread::yield();
    lock.lock();
  }
}

}  // namespace

// Also the host of the helpers' budgets.
struct Crew::State final : Host {
  explicit State(Search& owner) : search(owner) {}

  void Checkpoint() override {
    if (stopping) throw Stopped(StopReason::kCancelled);
  }
  bool Reserve(size_t bytes) override {
    if (reserved.fetch_add(bytes) + bytes <= may_reserve) return true;
    reserved -= bytes;
    throw Stopped(StopReason::kMemoryLimit);
  }
  void Release(size_t bytes) override { reserved -= bytes; }

  // A helper's life. Its first shift is to clone the model, while the search's thread waits.
  void Serve(size_t index, uint64_t last_shift) {
    Budget budget({}, this);
    std::unique_ptr<Model> model;
    Attempt([&] { model = search.model.Clone(budget); });
    std::unique_lock lock(mutex);
    while (true) {
      --busy;
      ++changes;
      finished.notify_one();
      const auto is_called = [&] { return dismissed || (shift != last_shift && index < hands); };
      SpinAMoment(lock, changes, is_called);
      begun.wait(lock, is_called);
      if (dismissed) return;
      last_shift = shift;
      lock.unlock();
      Hand hand{index, *model, budget};
      Attempt([&] { (*work)(hand); });
      search.budget.host().ReturnCores(1);
      lock.lock();
    }
  }

  // Keeps the first exception, since the others only follow from it.
  void Attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      stopping = true;
    }
  }

  void AwaitHelpers() {
    std::unique_lock lock(mutex);
    SpinAMoment(lock, changes, [&] { return busy == 0; });
    while (!finished.wait_for(lock, kWaitBetweenChecks, [&] { return busy == 0; })) {
      lock.unlock();
      if (!stopping) Attempt([&] { search.budget.Check(); });
      lock.lock();
    }
    if (failure) std::rethrow_exception(failure);
    const size_t now = reserved;
    now > charged ? search.budget.Charge(now - charged) : search.budget.Refund(charged - now);
    charged = now;
  }

  Search& search;
  std::vector<std::thread> helpers;
  int borrowed = 0;  // Cores that no helper has yet been given.
  size_t charged = 0;

  std::atomic<size_t> reserved = 0;
  std::atomic<size_t> may_reserve = 0;
  std::atomic<bool> stopping = false;
  std::atomic<uint64_t> changes = 0;  // To what the mutex guards, for threads that spin.

  std::mutex mutex;  // Guards the rest, which does not change while a helper works.
  std::condition_variable begun;
  std::condition_variable finished;
  uint64_t shift = 0;
  size_t hands = 0;
  size_t busy = 0;
  bool dismissed = false;
  const std::function<void(Hand&)>* work = nullptr;
  std::chrono::steady_clock::time_point end_of_shift;
  std::exception_ptr failure;
};

Crew::Crew(Search& search) : state_(std::make_unique<State>(search)) {}

Crew::~Crew() {
  State& state = *state_;
  {
    const std::lock_guard lock(state.mutex);
    state.dismissed = true;
  }
  state.begun.notify_all();
  for (std::thread& helper : state.helpers) helper.join();
  if (state.borrowed > 0) state.search.budget.host().ReturnCores(state.borrowed);
  state.search.budget.Refund(state.charged);
}

size_t Crew::Gather() {
  State& state = *state_;
  Budget& budget = state.search.budget;
  const int wanted = std::min(state.search.options.threads, kMostThreads) - 1;
  if (wanted > 0) state.borrowed = budget.host().BorrowCores(wanted);
  state.may_reserve = state.charged + budget.bytes_left() / 2;
  while (std::ssize(state.helpers) < state.borrowed) {
    {
      const std::lock_guard lock(state.mutex);
      state.helpers.emplace_back(&State::Serve, &state, state.helpers.size() + 1, state.shift);
      ++state.busy;
    }
    state.AwaitHelpers();
  }
  return state.borrowed + 1;
}

void Crew::Work(const std::function<void(Hand&)>& work) {
  State& state = *state_;
  {
    const std::lock_guard lock(state.mutex);
    ++state.shift;
    state.busy = std::exchange(state.borrowed, 0);
    state.hands = state.busy + 1;
    state.work = &work;
    state.end_of_shift = std::chrono::steady_clock::now() + kShiftLength;
  }
  ++state.changes;
  state.begun.notify_all();
  Hand own{0, state.search.model, state.search.budget};
  state.Attempt([&] { work(own); });
  state.AwaitHelpers();
}

bool Crew::shift_is_over() const {
  return state_->stopping || std::chrono::steady_clock::now() >= state_->end_of_shift;
}

}  // namespace puzzled::search
