#include "search/containers/state_set.h"

#include <gtest/gtest.h>

#include <numeric>
#include <set>
#include <thread>

#include "search/random.h"

namespace puzzled::search {
namespace {

// One word that turns to a bitmap, one that cannot, two with and without a spare bit, and three.
const std::vector<Traits>& ShapesOfState() {
  static const std::vector<Traits> shapes = {{.words = 1, .bits = 22},
                                             {.words = 1, .bits = 64},
                                             {.words = 2, .bits = 63},
                                             {.words = 2, .bits = 64},
                                             {.words = 3, .bits = 5}};
  return shapes;
}

// Many are equal or differ in one word, and words are often those that could pass for a marker.
std::vector<Word> StatesWithRepeats(const Traits& traits, size_t count, Random& random) {
  const uint64_t choices = traits.words == 1 ? 40'000 : 300;
  std::vector<Word> states;
  for (size_t i = 1; i <= count * traits.words; ++i) {
    const Word word =
        random.Below(4) == 0 ? random.Below(3) - 1 : Random(random.Below(choices)).Next();
    states.push_back(i % traits.words == 0 ? word & ~Word{0} >> (64 - traits.bits) : word);
  }
  return states;
}

State StateAt(States states, size_t place, size_t words) {
  return {&states[place * words], &states[place * words] + words};
}

TEST(StateSet, SaysWhichStatesAreNewAsItGrows) {
  for (const Traits& traits : ShapesOfState()) {
    Budget budget;
    Random random(1);
    StateSet set(traits, budget);
    std::set<State> seen;
    for (size_t count = 1; count < 40'000; count *= 2) {
      const std::vector<Word> states = StatesWithRepeats(traits, count, random);
      std::vector<uint32_t> expected;
      for (size_t i = 0; i < count; ++i) {
        if (seen.insert(StateAt(states, i, traits.words)).second) expected.push_back(i);
      }
      std::vector<uint32_t> fresh(count);
      fresh.resize(set.Insert(states, fresh.data()));
      ASSERT_EQ(fresh, expected) << traits.words << " words, " << traits.bits << " bits";
    }
  }
}

TEST(StateSet, FillsMostOfALimitThatIsNoPowerOfTwo) {
  for (const size_t words : {1, 2}) {
    const Traits traits{.words = words, .bits = 63};
    const size_t bytes = 1'900'000;
    Budget budget({.bytes = bytes});
    StateSet set(traits, budget);
    std::vector<Word> states(bytes / sizeof(Word) * 2 / 3 / 200 * 200);
    std::iota(states.begin(), states.end(), 0);
    std::vector<uint32_t> fresh(200);
    for (const size_t expected : {200 / words, size_t{0}}) {
      for (size_t first = 0; first < states.size(); first += 200)
        ASSERT_EQ(set.Insert(States(states).subspan(first, 200), fresh.data()), expected);
    }
  }
}

TEST(StateSet, GivesEachNewStateToOneThread) {
  constexpr size_t kCount = 20'000;
  for (const Traits& traits : ShapesOfState()) {
    Budget budget;
    Random random(2);
    StateSet set(traits, budget);
    const std::vector<Word> states = StatesWithRepeats(traits, kCount, random);
    std::vector fresh(3, std::vector<uint32_t>(kCount));
    set.Reserve(fresh.size() * kCount);
    {
      std::vector<std::jthread> threads;
      threads.reserve(fresh.size());
      for (std::vector<uint32_t>& own : fresh)
        threads.emplace_back([&] { own.resize(set.InsertShared(states, own.data())); });
    }
    std::set<State> unclaimed;
    for (size_t i = 0; i < kCount; ++i) unclaimed.insert(StateAt(states, i, traits.words));
    for (const std::vector<uint32_t>& own : fresh) {
      for (const uint32_t place : own)
        ASSERT_EQ(unclaimed.erase(StateAt(states, place, traits.words)), 1);
    }
    EXPECT_TRUE(unclaimed.empty()) << traits.words << " words, " << traits.bits << " bits";
  }
}

}  // namespace
}  // namespace puzzled::search
