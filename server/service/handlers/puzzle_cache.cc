#include "service/handlers/puzzle_cache.h"

#include "base/digest.h"

namespace puzzled::service {

std::shared_ptr<const Puzzle> PuzzleCache::Get(
    std::span<const std::string_view> key,
    const std::function<std::shared_ptr<const Puzzle>()>& load) {
  const std::string digest = Digest(key);
  std::list<Entry> dropped;  // Freed last, with no lock held.
  {
    const std::lock_guard lock(mutex_);
    if (auto puzzle = Touch(digest)) {
      ++usage_.hits;
      Measure(recent_.front());
      Evict(dropped);
      return puzzle;
    }
    ++usage_.misses;
  }

  std::shared_ptr<const Puzzle> loaded = load();
  const std::lock_guard lock(mutex_);
  if (auto puzzle = Touch(digest)) return puzzle;
  recent_.push_front({digest, loaded});
  index_.emplace(digest, recent_.begin());
  for (Entry& entry : recent_) Measure(entry);
  Evict(dropped);
  return loaded;
}

CacheUsage PuzzleCache::usage() const {
  const std::lock_guard lock(mutex_);
  return usage_;
}

// Makes the entry the most recently used. Returns null if there is none.
std::shared_ptr<const Puzzle> PuzzleCache::Touch(const std::string& digest) {
  const auto found = index_.find(digest);
  if (found == index_.end()) return nullptr;
  recent_.splice(recent_.begin(), recent_, found->second);
  return recent_.front().puzzle;
}

// A puzzle grows when it is compiled, which happens after it is cached and without notice.
void PuzzleCache::Measure(Entry& entry) {
  usage_.bytes -= entry.bytes;
  entry.bytes = entry.puzzle->bytes();
  usage_.bytes += entry.bytes;
}

void PuzzleCache::Evict(std::list<Entry>& dropped) {
  while (recent_.size() > limits_.entries || usage_.bytes > limits_.bytes) {
    // A puzzle that alone passes the limit goes first, and does not empty the cache.
    const auto victim =
        recent_.front().bytes > limits_.bytes ? recent_.begin() : std::prev(recent_.end());
    usage_.bytes -= victim->bytes;
    index_.erase(victim->digest);
    dropped.splice(dropped.end(), recent_, victim);
  }
  usage_.entries = recent_.size();
}

}  // namespace puzzled::service
