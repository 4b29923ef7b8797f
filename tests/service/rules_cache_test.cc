#include "service/handlers/rules_cache.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

#include "language/problem.h"

namespace puzzled::service {
namespace {

// The cache asks of rules only their size.
struct SizedRules : compiler::Rules {
  size_t bytes() const override { return code_bytes; }
  const language::Instance& instance() const override { throw std::logic_error("not asked"); }
  std::unique_ptr<compiler::Engine> Start(language::Problem, compiler::EngineChoice,
                                          Budget&) const override {
    throw std::logic_error("not asked");
  }
  size_t code_bytes = 0;
};

class Cache : public testing::Test {
 protected:
  // Returns whether the rules had to be loaded.
  bool Loads(const std::vector<std::string_view>& key, uint64_t bytes = 1) {
    bool loaded = false;
    cache.Get(key, [&] {
      loaded = true;
      latest = std::make_shared<SizedRules>();
      return RulesCache::Loaded{latest, bytes};
    });
    return loaded;
  }

  RulesCache cache{{.entries = 3, .bytes = 100}};
  std::shared_ptr<SizedRules> latest;
};

TEST_F(Cache, LoadsEachKeyOnce) {
  EXPECT_TRUE(Loads({"ab", "c"}));
  EXPECT_TRUE(Loads({"a", "bc"}));
  EXPECT_FALSE(Loads({"ab", "c"}));
  EXPECT_EQ(cache.usage().hits, 1U);
  EXPECT_EQ(cache.usage().misses, 2U);
}

TEST_F(Cache, DropsTheLeastRecentlyUsed) {
  for (const char* key : {"a", "b", "c", "a", "d"}) Loads({key});
  EXPECT_EQ(cache.usage().entries, 3U);
  EXPECT_FALSE(Loads({"a"}));
  EXPECT_TRUE(Loads({"b"}));
}

TEST_F(Cache, StaysWithinItsBytesAsRulesAreCompiled) {
  Loads({"a"}, 40);
  Loads({"b"}, 40);
  EXPECT_TRUE(Loads({"too large"}, 101));
  EXPECT_EQ(cache.usage().bytes, 80U);
  Loads({"c"}, 10);
  latest->code_bytes = 30;
  EXPECT_FALSE(Loads({"c"}));
  EXPECT_EQ(cache.usage().bytes, 80U);
  EXPECT_FALSE(Loads({"b"}));
  EXPECT_TRUE(Loads({"a"}));
}

TEST_F(Cache, ALoadBlocksNobodyAndTheFirstToFinishIsShared) {
  const std::vector<std::string_view> key = {"a"};
  const auto rules = cache.Get(key, [&] {
    EXPECT_TRUE(Loads({"b"}));
    EXPECT_TRUE(Loads(key));
    return RulesCache::Loaded{std::make_shared<SizedRules>()};
  });
  EXPECT_EQ(rules, latest);
}

TEST_F(Cache, KeepsNoFailure) {
  const std::vector<std::string_view> key = {"a"};
  EXPECT_THROW(
      cache.Get(key, []() -> RulesCache::Loaded { throw Stopped(StopReason::kTimeLimit); }),
      Stopped);
  EXPECT_TRUE(Loads(key));
}

}  // namespace
}  // namespace puzzled::service
