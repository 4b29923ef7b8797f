#include "scheduler/worker_pool.h"

#include <pthread.h>

#include <memory>
#include <utility>

#include "scheduler/scheduler.h"

namespace puzzled::scheduler {
namespace {

constexpr size_t kStackBytes = 8 << 20;
constexpr std::chrono::seconds kIdleLife{10};

}  // namespace

struct WorkerPool::Worker {
  WorkerPool& pool;
  std::function<void()> task;
  std::condition_variable wanted;
};

WorkerPool::~WorkerPool() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  for (Worker* worker : idle_) worker->wanted.notify_one();
  all_gone_.wait(lock, [&] { return threads_ == 0; });
}

void WorkerPool::Run(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (!idle_.empty()) {
    idle_.back()->task = std::move(task);
    idle_.back()->wanted.notify_one();
    idle_.pop_back();
    return;
  }
  auto* worker = new Worker{*this, std::move(task)};  // Its thread deletes it.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, Work, worker);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    delete worker;
    throw Overloaded("the server cannot start another thread; try again shortly");
  }
  ++threads_;
}

void* WorkerPool::Work(void* argument) {
  const std::unique_ptr<Worker> worker(static_cast<Worker*>(argument));
  do {
    std::exchange(worker->task, nullptr)();
  } while (worker->pool.AwaitTask(*worker));
  return nullptr;
}

bool WorkerPool::AwaitTask(Worker& worker) {
  std::unique_lock lock(mutex_);
  idle_.push_back(&worker);
  worker.wanted.wait_for(lock, kIdleLife, [&] { return worker.task || closing_; });
  if (worker.task) return true;
  std::erase(idle_, &worker);
  if (--threads_ == 0) all_gone_.notify_all();
  return false;
}

}  // namespace puzzled::scheduler
