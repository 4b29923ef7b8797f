#include "base/file.h"

#include <gtest/gtest.h>

#include <system_error>

#include "catalog/scratch_folder.h"

namespace puzzled {
namespace {

std::error_code ErrorOfReading(const std::string& path, size_t max_bytes) {
  try {
    ReadWholeFile(path, max_bytes);
    return {};
  } catch (const std::system_error& error) {
    return error.code();
  }
}

TEST(ReadWholeFile, GivesEveryByteOrTheCause) {
  const ScratchFolder scratch;
  const std::string bytes(100'000, '\0');
  const std::string path = scratch.Write("zeros", bytes);
  EXPECT_EQ(ReadWholeFile(path, bytes.size()), bytes);
  EXPECT_EQ(ErrorOfReading(path, bytes.size() - 1), std::errc::file_too_large);
  EXPECT_EQ(ErrorOfReading(scratch / "absent", 1), std::errc::no_such_file_or_directory);
  EXPECT_EQ(ErrorOfReading(scratch / "", 1), std::errc::is_a_directory);
}

}  // namespace
}  // namespace puzzled
