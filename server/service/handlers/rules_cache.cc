#include "service/handlers/rules_cache.h"

#include <list>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/digest.h"

namespace puzzled::service {

struct RulesCache::State {
  struct Kept {
    std::string digest;
    Loaded loaded;
    uint64_t bytes = 0;
  };

  // Makes the entry the most recently used.
  std::shared_ptr<const compiler::Rules> Touch(const std::string& digest) {
    const auto found = index.find(digest);
    if (found == index.end()) return nullptr;
    recent.splice(recent.begin(), recent, found->second);
    return recent.front().loaded.rules;
  }

  // Rules grow when they are compiled, which is after they are cached and not seen here.
  void Measure(Kept& kept) {
    usage.bytes -= kept.bytes;
    kept.bytes = kept.loaded.instance_bytes + kept.loaded.rules->bytes();
    usage.bytes += kept.bytes;
  }

  void Trim(std::list<Kept>& dropped) {
    while (recent.size() > limits.entries || usage.bytes > limits.bytes) {
      // Rules that alone pass the limit go first, and do not empty the cache.
      const auto victim =
          recent.front().bytes > limits.bytes ? recent.begin() : std::prev(recent.end());
      usage.bytes -= victim->bytes;
      index.erase(victim->digest);
      dropped.splice(dropped.end(), recent, victim);
    }
    usage.entries = recent.size();
  }

  CacheLimits limits;
  std::mutex mutex;
  std::list<Kept> recent;
  std::unordered_map<std::string, std::list<Kept>::iterator> index;
  CacheUsage usage;
};

RulesCache::RulesCache(CacheLimits limits) : state_(std::make_unique<State>()) {
  state_->limits = limits;
}

RulesCache::~RulesCache() = default;

std::shared_ptr<const compiler::Rules> RulesCache::Get(std::span<const std::string_view> key,
                                                       const std::function<Loaded()>& load) {
  State& state = *state_;
  const std::string digest = Digest(key);
  std::list<State::Kept> dropped;  // Freed last, with no lock held.
  {
    const std::lock_guard lock(state.mutex);
    if (auto rules = state.Touch(digest)) {
      ++state.usage.hits;
      state.Measure(state.recent.front());
      state.Trim(dropped);
      return rules;
    }
    ++state.usage.misses;
  }

  const Loaded loaded = load();
  const std::lock_guard lock(state.mutex);
  if (auto rules = state.Touch(digest)) return rules;
  state.recent.push_front({digest, loaded});
  state.index.emplace(digest, state.recent.begin());
  for (State::Kept& kept : state.recent) state.Measure(kept);
  state.Trim(dropped);
  return loaded.rules;
}

CacheUsage RulesCache::usage() const {
  const std::lock_guard lock(state_->mutex);
  return state_->usage;
}

}  // namespace puzzled::service
