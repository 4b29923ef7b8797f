#include "service/monitoring/metrics.h"

#include <prometheus/gauge.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <fstream>

#include "service/handlers/puzzle_cache.h"

namespace puzzled::service {
namespace {

uint64_t ResidentBytes() {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

void Metrics::CountRequest(std::string_view method, std::string_view code, double seconds) {
  static const std::vector<double> buckets = {0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 30, 120};
  prometheus::Labels labels = {{"method", std::string(method)}};
  durations_.Add(labels, buckets).Observe(seconds);
  labels.emplace("code", code);
  requests_.Add(labels).Increment();
}

void Metrics::CountSearch(std::string_view strategy, std::string_view outcome, bool native,
                          uint64_t expanded, double seconds) {
  searches_
      .Add({{"strategy", std::string(strategy)},
            {"outcome", std::string(outcome)},
            {"engine", native ? "native" : "evaluator"}})
      .Increment();
  expanded_.Increment(static_cast<double>(expanded));
  search_seconds_.Increment(seconds);
}

std::string Metrics::Render(const scheduler::Scheduler& scheduler, const CacheUsage& cache) {
  prometheus::Registry now;
  const auto gauge = [&](const char* name, const char* help, uint64_t value) {
    prometheus::BuildGauge().Name(name).Help(help).Register(now).Add({},
                                                                     static_cast<double>(value));
  };
  const scheduler::Load load = scheduler.load();
  gauge("puzzled_requests_active", "Requests admitted and not ended.", load.jobs);
  gauge("puzzled_requests_waiting", "Requests that wait for a core.", load.waiting);
  gauge("puzzled_callers_active", "Callers with a request under way.", load.callers);
  gauge("puzzled_workers_busy", "Cores in use.", load.running);
  gauge("puzzled_workers", "Cores that searches may use.", scheduler.options().workers);
  gauge("puzzled_search_memory_bytes", "Memory that searches hold.", load.bytes);
  gauge("puzzled_search_memory_limit_bytes", "Memory that searches may hold together.",
        scheduler.options().total_bytes);
  gauge("puzzled_cache_entries", "Puzzles kept checked or compiled.", cache.entries);
  gauge("puzzled_cache_bytes", "Memory that those puzzles hold.", cache.bytes);
  gauge("process_resident_memory_bytes", "Memory that the whole server holds.", ResidentBytes());
  auto& lookups = prometheus::BuildCounter()
                      .Name("puzzled_cache_lookups_total")
                      .Help("Requests whose puzzle was, or was not, kept.")
                      .Register(now);
  lookups.Add({{"result", "hit"}}).Increment(static_cast<double>(cache.hits));
  lookups.Add({{"result", "miss"}}).Increment(static_cast<double>(cache.misses));

  const prometheus::TextSerializer serializer;
  return serializer.Serialize(registry_.Collect()) + serializer.Serialize(now.Collect());
}

}  // namespace puzzled::service
