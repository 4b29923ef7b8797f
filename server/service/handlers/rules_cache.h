// Keeps the rules of recently used puzzles, and with them their machine code, so that a second
// request for the same source and parameters neither checks nor compiles again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "compiler/engine.h"

namespace puzzled::service {

struct CacheLimits {
  size_t entries = 512;  // More than a class has open at once.
  uint64_t bytes = uint64_t{128} << 20;
};

struct CacheUsage {
  size_t entries = 0;
  uint64_t bytes = 0;
  uint64_t hits = 0;
  uint64_t misses = 0;
};

// Safe to use from any thread. The least recently used rules go first.
class RulesCache {
 public:
  struct Loaded {
    std::shared_ptr<const compiler::Rules> rules;
    uint64_t instance_bytes = 0;  // What keeping them costs besides `Rules::bytes`.
  };

  explicit RulesCache(CacheLimits limits = {});
  ~RulesCache();

  // `key` is all that the rules depend on: the source, then the parameters in a fixed order. Only
  // a digest of it is kept.
  //
  // On a miss this calls `load` with no lock held, and passes on what that throws. Nobody waits
  // for another's load, whose limits and cancellation are not theirs: of loads that overlap, all
  // return the rules of the first to finish.
  std::shared_ptr<const compiler::Rules> Get(std::span<const std::string_view> key,
                                             const std::function<Loaded()>& load);

  CacheUsage usage() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace puzzled::service
