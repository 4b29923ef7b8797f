#include "base/user_folder.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace puzzled {

std::string UserPuzzleFolder() {
  const auto variable = [](const char* name) -> std::filesystem::path {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  std::filesystem::path data = variable("XDG_DATA_HOME");
  if (!data.is_absolute()) {
    std::filesystem::path home = variable("HOME");
    if (const passwd* user = home.empty() ? getpwuid(getuid()) : nullptr) home = user->pw_dir;
    data = (home.empty() ? "/" : home) / ".local/share";
  }
  return data / "puzzled/puzzles";
}

}  // namespace puzzled
