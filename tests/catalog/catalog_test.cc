#include "catalog/catalog.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <functional>
#include <thread>

#include "catalog/scratch_folder.h"

namespace puzzled::catalog {
namespace {

namespace fs = std::filesystem;
using enum absl::StatusCode;

constexpr size_t kMaxSourceBytes = 4 << 20;

std::optional<Code> FailureOf(const std::function<void()>& call) {
  try {
    call();
  } catch (const CatalogError& error) {
    return error.code;
  }
  return std::nullopt;
}

class Store : public testing::Test {
 protected:
  bool Lists(const std::string& name) const { return std::ranges::count(store.Names(), name) == 1; }

  ScratchFolder scratch;
  Catalog store{scratch / "store", kMaxSourceBytes};
};

TEST(BuiltIn, AreTheFilesOfThePuzzleFolder) {
  const Catalog catalog("", kMaxSourceBytes);
  size_t count = 0;
  for (const auto& file : fs::directory_iterator(PUZZLED_SOURCE_DIR "/server/puzzles")) {
    if (file.path().extension() != ".puzzle") continue;
    std::string text(file.file_size(), '\0');
    std::ifstream(file.path()).read(text.data(), text.size());
    const Entry entry = catalog.Get(file.path().stem().string());
    EXPECT_EQ(entry.source, text);
    EXPECT_TRUE(entry.built_in);
    ++count;
  }
  EXPECT_EQ(catalog.Names().size(), count);
  EXPECT_EQ(FailureOf([&] { catalog.Put("new", "text"); }), kFailedPrecondition);
  EXPECT_EQ(FailureOf([&] { catalog.Get("new"); }), kNotFound);
}

TEST_F(Store, BuiltInsCannotBeChanged) {
  for (const char* name : {"hanoi", "hanoi.puzzle", "builtin/hanoi", "builtin/new"}) {
    EXPECT_EQ(FailureOf([&] { store.Put(name, "text"); }), kFailedPrecondition) << name;
    EXPECT_EQ(FailureOf([&] { store.Delete(name); }), kFailedPrecondition) << name;
  }
  EXPECT_TRUE(fs::is_empty(scratch / "store"));
}

TEST_F(Store, AFileOlderThanABuiltInKeepsItsName) {
  scratch.Write("store/hanoi.puzzle", "ours");
  EXPECT_EQ(store.Get("hanoi").source, "ours");
  EXPECT_TRUE(store.Get("builtin/hanoi").built_in);
  EXPECT_TRUE(Lists("hanoi") && Lists("builtin/hanoi"));
  store.Put("hanoi", "ours, mended");
  EXPECT_EQ(store.Get("hanoi").source, "ours, mended");
  store.Delete("hanoi");
  EXPECT_TRUE(store.Get("hanoi").built_in);
  EXPECT_FALSE(Lists("builtin/hanoi"));
}

TEST_F(Store, KeepsWhatIsPutAsPlainFiles) {
  const std::array<std::string, 5> names = {"mine", "josé/迷路", "ada/week 1/maze (2)",
                                            "a/b/c/d/e/f", std::string(128, 'x')};
  for (const std::string& name : names) {
    const std::string etag = store.Put(name, name + "\r\n");
    EXPECT_EQ(store.Get(name).source, name + "\r\n");
    EXPECT_EQ(store.Get(name + ".puzzle").etag, etag);
    EXPECT_TRUE(fs::is_regular_file(scratch / ("store/" + name + ".puzzle")));
    EXPECT_TRUE(Lists(name));
    store.Delete(name, etag);
    EXPECT_EQ(FailureOf([&] { store.Get(name); }), kNotFound);
    EXPECT_EQ(FailureOf([&] { store.Delete(name); }), kNotFound);
  }
  EXPECT_TRUE(fs::is_empty(scratch / "store/a"));
}

TEST_F(Store, RefusesNamesThatCouldLeaveTheFolder) {
  const std::vector<std::string> names = {"",
                                          ".",
                                          "..",
                                          "../x",
                                          "a/../../x",
                                          "/x",
                                          "a//b",
                                          "a/",
                                          ".git/x",
                                          "a\\b",
                                          "a\nb",
                                          "\xff",
                                          "a.puzzle/b",
                                          "a/b/c/d/e/f/g",
                                          ".puzzle",
                                          " a",
                                          "a\u202e",
                                          std::string("a\0b", 3),
                                          std::string(129, 'x')};
  for (const std::string& name : names) {
    EXPECT_EQ(FailureOf([&] { store.Put(name, "text"); }), kInvalidArgument) << name;
    EXPECT_EQ(FailureOf([&] { store.Get(name); }), kInvalidArgument) << name;
    EXPECT_EQ(FailureOf([&] { store.Delete(name); }), kInvalidArgument) << name;
  }
  EXPECT_TRUE(fs::is_empty(scratch / "store"));
}

TEST_F(Store, FollowsNoLink) {
  const std::string secret = scratch.Write("outside/secret.puzzle", "secret");
  fs::create_symlink(secret, scratch / "store/link.puzzle");
  fs::create_symlink(scratch / "outside", scratch / "store/out");
  EXPECT_EQ(FailureOf([&] { store.Get("link"); }), kFailedPrecondition);
  EXPECT_EQ(FailureOf([&] { store.Get("out/secret"); }), kFailedPrecondition);
  EXPECT_EQ(FailureOf([&] { store.Put("out/secret", "text"); }), kFailedPrecondition);
  EXPECT_EQ(FailureOf([&] { store.Delete("out/secret"); }), kFailedPrecondition);
  EXPECT_FALSE(Lists("out/secret"));
  store.Put("link", "replaces the link");
  fs::create_symlink(secret, scratch / "store/.writing");
  EXPECT_EQ(FailureOf([&] { store.Put("other", "text"); }), kFailedPrecondition);
  EXPECT_EQ(Catalog(scratch / "outside", kMaxSourceBytes).Get("secret").source, "secret");
}

TEST_F(Store, ListsOddFilesAndIsNotHarmedByThem) {
  ASSERT_EQ(mkfifo((scratch / "store/pipe.puzzle").c_str(), 0600), 0);
  fs::create_directory(scratch / "store/folder.puzzle");
  scratch.Write("store/huge.puzzle", std::string(kMaxSourceBytes + 1, ' '));
  for (const char* name : {"pipe", "folder", "huge"}) {
    EXPECT_TRUE(Lists(name));
    EXPECT_EQ(FailureOf([&] { store.Get(name); }), kFailedPrecondition) << name;
  }
  scratch.Write("store/largest.puzzle", std::string(kMaxSourceBytes, ' '));
  EXPECT_EQ(store.Get("largest").source.size(), kMaxSourceBytes);
  scratch.Write("store/twice.puzzle.puzzle", "twice");
  EXPECT_TRUE(Lists("twice.puzzle.puzzle"));
  EXPECT_EQ(store.Get("twice.puzzle.puzzle").source, "twice");

  const size_t count = store.Names().size();
  for (const char* name : {".git/x.puzzle", "._x.puzzle", "x.puzzle~", "README.md"}) {
    scratch.Write(std::string("store/") + name, "text");
  }
  EXPECT_EQ(store.Names().size(), count);
}

TEST_F(Store, AnEtagSeesOtherWritersAndEditsByHand) {
  const std::string first = store.Put("mine", "one", {.absent = true});
  EXPECT_EQ(FailureOf([&] { store.Put("mine", "two", {.absent = true}); }), kAlreadyExists);
  const std::string second =
      Catalog(scratch / "store", kMaxSourceBytes).Put("mine", "two", {first});
  EXPECT_EQ(FailureOf([&] { store.Put("mine", "three", {first}); }), kAborted);
  scratch.Write("store/mine.puzzle", "TWO");
  EXPECT_EQ(FailureOf([&] { store.Delete("mine", second); }), kAborted);
  EXPECT_EQ(store.Get("mine").source, "TWO");
  store.Delete("mine");
  EXPECT_EQ(FailureOf([&] { store.Put("mine", "four", {second}); }), kAborted);
}

TEST_F(Store, RacingWritersLoseNoUpdate) {
  constexpr int kWriters = 4;
  constexpr int kUpdates = 10;
  store.Put("ada/deep/counter", "0");
  std::vector<std::jthread> writers(kWriters);
  for (std::jthread& writer : writers) {
    writer = std::jthread([&] {
      const Catalog replica(scratch / "store", kMaxSourceBytes);
      for (int done = 0; done < kUpdates;) {
        const Entry old = replica.Get("ada/deep/counter");
        const std::string next = std::to_string(std::stoi(old.source) + 1);
        if (!FailureOf([&] { replica.Put(old.name, next, {old.etag}); })) ++done;
      }
    });
  }
  writers.clear();
  EXPECT_EQ(store.Get("ada/deep/counter").source, std::to_string(kWriters * kUpdates));
}

TEST_F(Store, TakesOverTheDraftOfAKilledServer) {
  scratch.Write("store/.writing", "half of a much longer puzzle");
  store.Put("mine", "short");
  EXPECT_EQ(store.Get("mine").source, "short");
  EXPECT_FALSE(fs::exists(scratch / "store/.writing"));
}

TEST_F(Store, AQuotaBoundsOneFolder) {
  const auto put = [&](const char* name, const char* text) {
    return FailureOf([&] { store.Put(name, text, {}, Quota{.puzzles = 2, .bytes = 10}); });
  };
  EXPECT_EQ(put("ada/a", "12345"), std::nullopt);
  EXPECT_EQ(put("ada/deep/b", "123456"), kResourceExhausted);
  EXPECT_EQ(put("ada/deep/b", "1"), std::nullopt);
  EXPECT_EQ(put("ada/c", "1"), kResourceExhausted);
  EXPECT_EQ(put("ada/a", "123456789"), std::nullopt);
  EXPECT_EQ(put("ada/a", "1234567890"), kResourceExhausted);
  EXPECT_EQ(put("bob/a", "1234567890"), std::nullopt);
}

}  // namespace
}  // namespace puzzled::catalog
