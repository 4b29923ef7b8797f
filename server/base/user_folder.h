// Where one user's own puzzles are stored.
#pragma once

#include <string>

namespace puzzled {

// `$XDG_DATA_HOME/puzzled/puzzles`, by default under `~/.local/share`. It need not exist.
std::string UserPuzzleFolder();

}  // namespace puzzled
