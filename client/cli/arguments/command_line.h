// The command line as a table, from which come the parser, the help and the shells' completion.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/arguments/arguments.h"

namespace puzzled::cli {

struct Option {
  std::string name;   // "--start"; without dashes, a required positional argument.
  std::string value;  // What the help calls its value; empty for a flag.
  std::string help;
  // Throws `BadInput`. A flag is given "", or one of its `choices` if one follows it.
  std::function<void(const std::string&)> set;
  Lines choices;
  bool repeats = false;
  std::string group = "Options";

  bool positional() const { return !name.starts_with('-'); }
};

struct Command {
  std::string name;
  std::string summary;
  Lines examples;  // Each without the words "puzzle NAME".
  std::vector<Option> options;
  ExitCode (*run)(const Arguments&);
};

// The commands' options write into `arguments`, which must outlive them.
std::vector<Command> Commands(Arguments& arguments);

ExitCode RunCommandLine(Lines words);

// What a shell reads to complete this program's words. It calls `puzzle __complete WORD…`.
std::string CompletionScript(const std::string& shell);

// What the last of these words may become.
Lines Complete(const Lines& words);

}  // namespace puzzled::cli
