// Keeps recently used puzzles, and with them their machine code, so that a second
// request for the same source and parameters neither checks nor compiles again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <unordered_map>

#include "model/puzzle.h"

namespace puzzled::service {

struct CacheLimits {
  size_t entries = 512;  // More puzzles than a class has open at once.
  uint64_t bytes = uint64_t{128} << 20;
};

struct CacheUsage {
  size_t entries = 0;
  uint64_t bytes = 0;
  uint64_t hits = 0;
  uint64_t misses = 0;
};

// Safe to use from any thread. The least recently used puzzle goes first.
class PuzzleCache {
 public:
  explicit PuzzleCache(CacheLimits limits = {}) : limits_(limits) {}

  // `key` is all that the puzzle depends on: the source, then the parameters in a fixed order. Only
  // a digest of it is kept.
  //
  // On a miss this calls `load` with no lock held, and passes on what that throws. Nobody waits
  // for another's load, whose limits and cancellation are not theirs: of loads that overlap, all
  // return the puzzle of the first to finish.
  std::shared_ptr<const Puzzle> Get(std::span<const std::string_view> key,
                                    const std::function<std::shared_ptr<const Puzzle>()>& load);

  CacheUsage usage() const;

 private:
  struct Entry {
    std::string digest;
    std::shared_ptr<const Puzzle> puzzle;
    uint64_t bytes = 0;
  };

  std::shared_ptr<const Puzzle> Touch(const std::string& digest);
  void Measure(Entry& entry);
  void Evict(std::list<Entry>& dropped);

  const CacheLimits limits_;
  mutable std::mutex mutex_;
  std::list<Entry> recent_;
  std::unordered_map<std::string, std::list<Entry>::iterator> index_;
  CacheUsage usage_;
};

}  // namespace puzzled::service
