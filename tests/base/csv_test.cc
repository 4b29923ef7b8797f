#include "base/csv.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"

namespace puzzled {
namespace {

// Each row as "LINE:CELL|CELL".
std::string CsvRows(std::string_view text, std::string_view separators = ",") {
  std::vector<std::string> rows;
  for (CsvReader reader(text, separators); !reader.rest().empty();) {
    const size_t line = reader.line();
    rows.push_back(std::to_string(line) + ':' + Joined(reader.NextRow(), "|"));
  }
  return Joined(rows, " ");
}

TEST(CsvReader, ReadsTheExamplesOfRfc4180) {
  EXPECT_EQ(CsvRows("aaa,bbb,ccc\nzzz,yyy,xxx"), "1:aaa|bbb|ccc 2:zzz|yyy|xxx");
  EXPECT_EQ(CsvRows("\"aaa\",\"b\nbb\",\"ccc\"\nzzz,yyy,xxx\n"), "1:aaa|b\nbb|ccc 3:zzz|yyy|xxx");
  EXPECT_EQ(CsvRows(R"("aaa","b""bb","ccc")"), "1:aaa|b\"bb|ccc");
}

TEST(CsvReader, ReadsPaddingBlankLinesAndOtherSeparators) {
  EXPECT_EQ(CsvRows(" a , \"b,c\" ,,d,,\n\n,e,"), "1:a|b,c||d 2: 3:|e");
  EXPECT_EQ(CsvRows("a\t\t\"b\tc\"", "\t"), "1:a||b\tc");
  EXPECT_EQ(CsvRows("  a \t b\t\"c \td\" \ne", " \t"), "1:a|b|c \td 2:e");
  EXPECT_EQ(CsvRows("a;b,\"c;d\"", ",;"), "1:a|b|c;d");
}

TEST(CsvReader, AMisplacedQuoteSwallowsNoRow) {
  EXPECT_EQ(CsvRows("\"Ada\" King,1\n\"Bob\"by,2\n5\" disk,a \"b\" c\n"),
            "1:Ada King|1 2:Bobby|2 3:5\" disk|a \"b\" c");
}

TEST(CsvReader, SaysHowEachCellWasQuoted) {
  CsvReader reader("a\"b,\" c \",\"d\" e,\"f,\ng", ",");
  EXPECT_EQ(reader.NextCell().quoting, Quoting::kNone);
  const CsvCell whole = reader.NextCell();
  EXPECT_EQ(whole.quoting, Quoting::kWhole);
  EXPECT_EQ(whole.text, " c ");
  EXPECT_EQ(reader.NextCell().quoting, Quoting::kPartial);
  const CsvCell open = reader.NextCell();
  EXPECT_EQ(open.quoting, Quoting::kUnclosed);
  EXPECT_TRUE(open.ends_row);
  EXPECT_EQ(reader.rest(), "");
}

TEST(CsvRow, MakesFormulasText) {
  EXPECT_EQ(CsvRow({"=1+1", " @x", "+1", "-a", "-2.5", "a=b", "\t=1"}),
            "'=1+1,' @x,'+1,'-a,-2.5,a=b,\\t=1\n");
  EXPECT_EQ(CsvRow({"a,b", "a;=b", "\"", "a\nb"}), "\"a,b\",\"a;=b\",\"\"\"\",a\\nb\n");
}

TEST(CsvRow, IsReadBack) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::vector<std::string> cells(1 + random() % 4);
    for (std::string& cell : cells) {
      do cell += "ab,;\""[random() % 5];
      while (random() % 4 != 0);
    }
    ASSERT_EQ(CsvReader(CsvRow(cells), ",").NextRow(), cells);
  }
}

}  // namespace
}  // namespace puzzled
