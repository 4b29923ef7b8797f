#include "service/monitoring/metrics.h"

#include <gtest/gtest.h>

#include "scheduler/scheduler.h"
#include "service/handlers/puzzle_cache.h"

namespace puzzled::service {
namespace {

TEST(Metrics, RendersCountsAndLoad) {
  scheduler::Scheduler scheduler({.workers = 3});
  const auto job = scheduler.Admit("ada");
  Metrics metrics;
  metrics.CountRequest("Solve", "OK", 0.002);
  metrics.CountRequest("Solve", "OK", 2);
  metrics.CountSearch("bfs", "OUTCOME_SOLVED", true, 14, 0.5);
  const std::string text = metrics.Render(scheduler, {.hits = 5});
  for (const char* line :
       {R"(puzzled_requests_total{code="OK",method="Solve"} 2)",
        R"(puzzled_request_duration_seconds_bucket{method="Solve",le="1"} 1)",
        R"(puzzled_searches_total{engine="native",outcome="OUTCOME_SOLVED",strategy="bfs"} 1)",
        R"(puzzled_cache_lookups_total{result="hit"} 5)", "puzzled_expanded_nodes_total 14",
        "puzzled_requests_active 1", "puzzled_workers 3"}) {
    EXPECT_NE(text.find(std::string("\n") + line + "\n"), std::string::npos) << line << text;
  }
}

}  // namespace
}  // namespace puzzled::service
