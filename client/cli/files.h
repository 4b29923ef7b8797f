// What the client needs of the machine that it runs on. Failures are thrown as `BadInput`.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace puzzled::cli {

// An environment variable's value, or "".
std::string Environment(const char* name);

// A file's bytes as they are; "-" is standard input.
std::string ReadFile(const std::string& path);
// A file's text in UTF-8, with its line ends as saved. Refuses a binary file, such as a workbook.
std::string ReadText(const std::string& path);
bool IsFile(const std::string& path);
bool IsFolder(const std::string& path);
void MakeFolder(const std::string& path);

// The files in and below a folder, sorted, without the hidden ones.
std::vector<std::string> FilesUnder(const std::string& folder);

// A file that is opened before the work that fills it, so that a bad path fails early;
// "-" is standard output.
class OutputFile {
 public:
  enum class Existing { kReplace, kRefuse };

  explicit OutputFile(std::string path, Existing existing = Existing::kReplace);
  void Save(std::string_view text);  // Writes the whole file, and closes it.

 private:
  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace puzzled::cli
