// What the server tells Prometheus.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "scheduler/scheduler.h"

namespace puzzled::service {

struct CacheUsage;

// Safe to use from any thread. A label is never a user's text, so their number is bounded.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // `method` as `Solve`, `code` as `OK` or `NOT_FOUND`; `seconds` by the clock on the wall.
  void CountRequest(std::string_view method, std::string_view code, double seconds);

  // `outcome` as `OUTCOME_SOLVED`; `seconds` of processor time.
  void CountSearch(std::string_view strategy, std::string_view outcome, bool native,
                   uint64_t expanded, double seconds);

  // The text for `/metrics`.
  std::string Render(const scheduler::Scheduler& scheduler, const CacheUsage& cache);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace puzzled::service
