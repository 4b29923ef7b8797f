#include "service/handlers/puzzle_cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace puzzled::service {
namespace {

// The cache asks of a puzzle only its size.
struct SizedPuzzle : Puzzle {
  size_t bytes() const override { return size; }
  MOCK_METHOD(Header, header, (), (const, override));
  MOCK_METHOD(const Traits&, traits, (), (const, override));
  MOCK_METHOD(std::vector<Parameter>, Parameters, (), (const, override));
  MOCK_METHOD(std::vector<Variable>, Variables, (), (const, override));
  MOCK_METHOD(std::vector<std::string>, ActionNames, (), (const, override));
  MOCK_METHOD(std::unique_ptr<PosedPuzzle>, Pose, (const StateInput&, const std::string&, Budget&),
              (const, override));
  MOCK_METHOD(void, RefuseAt, (int, int, std::string), (const, override));
  size_t size = 0;
};

class Cache : public testing::Test {
 protected:
  // Returns whether the puzzle had to be loaded.
  bool Loads(const std::vector<std::string_view>& key, uint64_t bytes = 1) {
    bool loaded = false;
    cache.Get(key, [&] {
      loaded = true;
      latest = std::make_shared<SizedPuzzle>();
      latest->size = bytes;
      return latest;
    });
    return loaded;
  }

  PuzzleCache cache{{.entries = 3, .bytes = 100}};
  std::shared_ptr<SizedPuzzle> latest;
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
  latest->size += 30;
  EXPECT_FALSE(Loads({"c"}));
  EXPECT_EQ(cache.usage().bytes, 80U);
  EXPECT_FALSE(Loads({"b"}));
  EXPECT_TRUE(Loads({"a"}));
}

TEST_F(Cache, ALoadBlocksNobodyAndTheFirstToFinishIsShared) {
  const std::vector<std::string_view> key = {"a"};
  const auto puzzle = cache.Get(key, [&] {
    EXPECT_TRUE(Loads({"b"}));
    EXPECT_TRUE(Loads(key));
    return std::make_shared<SizedPuzzle>();
  });
  EXPECT_EQ(puzzle, latest);
}

TEST_F(Cache, KeepsNoFailure) {
  const std::vector<std::string_view> key = {"a"};
  EXPECT_THROW(
      cache.Get(key,
                []() -> std::shared_ptr<const Puzzle> { throw Stopped(StopReason::kTimeLimit); }),
      Stopped);
  EXPECT_TRUE(Loads(key));
}

}  // namespace
}  // namespace puzzled::service
