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

// A file that is written piece by piece; "-" is standard output.
class OutputFile {
 public:
  enum class Existing { kReplace, kRefuse };

  explicit OutputFile(std::string path, Existing existing = Existing::kReplace);
  void Write(std::string_view text);
  // Throws if anything was not written.
  void Close();

 private:
  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// The path of a program in the same folder as this one, or else its bare name, for PATH to find.
std::string SiblingProgram(const std::string& name);

// An identifier that is constant for one user on one machine, and reveals nothing about either.
std::string ClientId();

}  // namespace puzzled::cli
