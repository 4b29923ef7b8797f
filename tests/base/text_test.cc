#include "base/text.h"

#include <gtest/gtest.h>

#include "base/display.h"
#include "base/spelling.h"

namespace puzzled {
namespace {

using Texts = std::vector<std::string>;

TEST(Utf8, ClassesFollowUnicode) {
  EXPECT_TRUE(IsAlphabetic(U'ж') && IsAlphabetic(U'北') && !IsAlphabetic(U'7'));
  EXPECT_TRUE(IsLetterOrDigit(U'\u0301') && IsLetterOrDigit(U'٣') && !IsLetterOrDigit(U'_'));
  EXPECT_TRUE(IsLetterNumber(U'Ⅷ') && IsNumeric(U'½') && !IsLetterNumber(U'½'));
  EXPECT_TRUE(IsBlank(U'\u00a0') && IsBlank(U'\u200b') && !IsBlank(U'\n') && IsSpace(U'\n'));
  EXPECT_TRUE(IsControl(0x1b) && IsControl(0x9b) && !IsControl(0xa0));
  EXPECT_EQ(FoldCase("ΟΔΟΣ οδος"), "οδοσ οδοσ");
}

TEST(Utf8, StrayBytesAreFoundAndReplaced) {
  EXPECT_TRUE(IsValidUtf8("é\ufffd"));
  for (const char* bytes : {"\xe9", "\xc0\x80", "\xed\xa0\x80", "a\xe2\x82"}) {
    EXPECT_FALSE(IsValidUtf8(bytes));
  }
  EXPECT_EQ(RepairedUtf8("é\xe9x"), "é\ufffdx");
}

TEST(Text, IsCutAndJoined) {
  EXPECT_EQ(Trim("\u00a0 a b\r\n"), "a b");
  EXPECT_EQ(SplitLines("a\r\n\nb\rc\n"), (Texts{"a", "", "b", "c"}));
  EXPECT_EQ(Joined(Split(", a, ", ", "), "|"), "|a|");
  EXPECT_EQ(Replaced("aaa", "aa", "a"), "aa");
  EXPECT_EQ(Shorten("ééé", 2), "éé...");
  EXPECT_EQ(Counted(1, "step"), "1 step");
  EXPECT_EQ(Counted(181440, "state"), "181,440 states");
}

TEST(Display, NothingPrintableDrivesATerminal) {
  EXPECT_EQ(Printable("é\x1b[1m\u202e\xff\n"), "é\\u001b[1m\\u202e\\xff\\n");
  EXPECT_EQ(PrintableLines("a\tb\r\nc\a"), "a\tb\nc\\u0007");
}

TEST(Display, ColumnsAlignWideAndJoinedCharacters) {
  EXPECT_EQ(Width("e\u0301"), 1);
  EXPECT_EQ(Width("👩\u200d🌾🇷🇴"), 4);
  EXPECT_EQ(Columns({{"北京", "1"}, {"a", "22"}}, "lr"), (Texts{"北京   1", "a     22"}));
}

TEST(Spelling, CountsTypos) {
  EXPECT_EQ(CountTypos("kitten", "sitting"), 3);
  EXPECT_EQ(CountTypos("slove", "solve"), 1);
}

TEST(Spelling, OffersANearWordOrACompletion) {
  const Texts words = {"alphabeta", "cell_count", "cell", "solve"};
  EXPECT_EQ(Closest("SLOVE", words), "solve");
  EXPECT_EQ(Closest("alp", words), "alphabeta");
  EXPECT_EQ(Closest("cel", words), "cell");
  EXPECT_EQ(Closest("al", words), std::nullopt);
  EXPECT_EQ(Closest("verify", words), std::nullopt);
}

}  // namespace
}  // namespace puzzled
