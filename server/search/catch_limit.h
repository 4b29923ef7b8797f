// Lets work that reaches one of its own limits go on to say what it has found.
#pragma once

#include <optional>

#include "model/budget.h"
#include "search/events.h"

namespace puzzled::search {

// Runs `work`, and returns the limit that stopped it, if any. Cancellation, and a server that is
// out of memory, are no limits of the request's own and pass through.
template <typename Work>
std::optional<Outcome> CatchLimit(Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const Stopped& stopped) {
    if (stopped.reason() == StopReason::kNodeLimit) return Outcome::kNodeLimit;
    if (stopped.reason() == StopReason::kTimeLimit) return Outcome::kTimeLimit;
    if (stopped.reason() == StopReason::kMemoryLimit) return Outcome::kMemoryLimit;
    throw;
  }
}

}  // namespace puzzled::search
