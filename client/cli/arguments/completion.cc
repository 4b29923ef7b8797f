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

const Option* FindOption(const Command& command, const std::string& name) {
  for (const Option& option : command.options) {
    if (option.name == name && !option.positional()) return &option;
  }
  return nullptr;
}

// `words` are "__complete", the command, and its arguments up to the one being typed.
Lines CompleteArgument(const Command& command, const Lines& words) {
  const Option* awaited = nullptr;
  size_t positionals = 0;
  for (size_t i = 2; i + 1 < words.size(); ++i) {
    if (awaited != nullptr) {
      if (words[i] == "=") continue;  // Bash splits --option=value into three words.
      if (awaited->name == "--server" || awaited->name == "--token") awaited->set(words[i]);
      awaited = nullptr;
    } else if (const Option* option = FindOption(command, words[i])) {
      if (!option->value.empty()) awaited = option;
    } else if (!words[i].starts_with('-')) {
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
  return awaited->choices.empty() ? command.suggest(awaited->name) : awaited->choices;
}

}  // namespace

std::string CompletionScript(const std::string& shell) {
  if (shell == "bash") return kBashScript;
  return shell == "zsh" ? kZshScript : kFishScript;
}

Lines Complete(const std::vector<Command>& commands, const Lines& words) {
  Lines found;
  for (const Command& command : commands) {
    if (words.size() == 2) found.push_back(command.name);
    if (words.size() > 2 && words[1] == command.name) found = CompleteArgument(command, words);
  }
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  return found;
}

}  // namespace puzzled::cli
