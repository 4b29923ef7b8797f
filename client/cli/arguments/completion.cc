#include <algorithm>

#include "cli/arguments/command_line.h"

namespace puzzled::cli {
namespace {

// The names come from a server, so they are quoted and never expanded. Files are the fallback.
constexpr char kBashScript[] = R"script(_puzzle() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _puzzle puzzle
)script";

constexpr char kZshScript[] = R"script(#compdef puzzle
_puzzle() {
  local -a found
  found=(${(f)"$("${words[1]}" __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ ${funcstack[1]} == _puzzle ]]; then _puzzle; else compdef _puzzle puzzle; fi
)script";

constexpr char kFishScript[] = R"script(function __puzzle_complete
    set -l current (commandline -ct)
    puzzle __complete (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c puzzle -a '(__puzzle_complete)'
)script";

// Completions that must be asked of a server, such as puzzles' names, and those of --solutions.
Lines Suggest(const Arguments& arguments, const std::string& option) {
  Lines names;
  if (option == "--solutions") return {"all", "count", "goals"};
  if (option == "--strategy") {
    const auto listing = Server(arguments.server).Call(&Solver::ListStrategies);
    for (const v1::Strategy& strategy : listing.strategies()) names.push_back(strategy.name());
  } else if (option == "PUZZLE" || option == "NAME") {
    const auto listing = Server(arguments.server).ListPuzzles();
    for (const v1::Puzzle& puzzle : listing.puzzles()) names.push_back(puzzle.name());
  }
  return names;
}

// `words` are "__complete", the command, and its arguments up to the one being typed.
Lines CompleteArgument(const Command& command, const Arguments& arguments, const Lines& words) {
  const Option* awaited = nullptr;
  size_t positionals = 0;
  for (size_t i = 2; i + 1 < words.size(); ++i) {
    if (awaited != nullptr) {
      if (words[i] == "=") continue;  // Bash splits --option=value into three words.
      if (awaited->name == "--server" || awaited->name == "--token") awaited->set(words[i]);
      awaited = nullptr;
    } else if (words[i].starts_with('-')) {
      const auto option = std::ranges::find(command.options, words[i], &Option::name);
      if (option != command.options.end() && !option->value.empty()) awaited = &*option;
    } else {
      ++positionals;
    }
  }
  if (awaited == nullptr && words.back().starts_with('-')) {
    Lines names = {"--help"};
    for (const Option& option : command.options) names.push_back(option.name);
    return names;
  }
  if (awaited == nullptr && positionals == 0) awaited = &command.options.front();
  if (awaited == nullptr) return {};
  return awaited->choices.empty() ? Suggest(arguments, awaited->name) : awaited->choices;
}

}  // namespace

std::string CompletionScript(const std::string& shell) {
  if (shell == "bash") return kBashScript;
  return shell == "zsh" ? kZshScript : kFishScript;
}

Lines Complete(const Lines& words) {
  Arguments arguments;
  Lines found;
  for (const Command& command : Commands(arguments)) {
    if (words.size() == 2) found.push_back(command.name);
    if (words.size() > 2 && words[1] == command.name)
      found = CompleteArgument(command, arguments, words);
  }
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  return found;
}

}  // namespace puzzled::cli
