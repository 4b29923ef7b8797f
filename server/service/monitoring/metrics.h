// What the server tells Prometheus.
#pragma once

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "scheduler/scheduler.h"

namespace puzzled::service {

struct CacheUsage;

// Safe to use from any thread. A label is never a user's text, so their number is bounded.
class Metrics {
 public:
  // `method` as `Solve`, `code` as `OK` or `NOT_FOUND`; `seconds` by the clock on the wall.
  void CountRequest(std::string_view method, std::string_view code, double seconds);

  // `outcome` as `OUTCOME_SOLVED`; `seconds` of processor time.
  void CountSearch(std::string_view strategy, std::string_view outcome, bool native,
                   uint64_t expanded, double seconds);

  // The text for `/metrics`.
  std::string Render(const scheduler::Scheduler& scheduler, const CacheUsage& cache);

 private:
  using Counters = prometheus::Family<prometheus::Counter>;
  Counters& Register(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
  }

  prometheus::Registry registry_;
  Counters& requests_ =
      Register("puzzled_requests_total", "Requests ended, by method and gRPC status.");
  Counters& searches_ =
      Register("puzzled_searches_total", "Searches ended, by strategy, outcome and engine.");
  prometheus::Counter& expanded_ =
      Register("puzzled_expanded_nodes_total", "Nodes expanded by ended searches.").Add({});
  prometheus::Counter& search_seconds_ =
      Register("puzzled_search_seconds_total", "Processor time of ended searches.").Add({});
  prometheus::Family<prometheus::Histogram>& durations_ =
      prometheus::BuildHistogram()
          .Name("puzzled_request_duration_seconds")
          .Help("Time from a request's arrival to its end.")
          .Register(registry_);
};

}  // namespace puzzled::service
