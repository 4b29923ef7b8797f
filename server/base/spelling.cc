#include "base/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/utf8.h"

namespace puzzled {

size_t CountTypos(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::optional<std::string> Closest(std::string_view word, std::span<const std::string> candidates) {
  constexpr size_t kLongestWord = 100;
  if (word.size() > kLongestWord) return std::nullopt;
  const std::string lower = Lower(word);
  size_t least = lower.size() / 3 + 1;
  size_t work_left = 1'000'000;  // A hint is not worth a wait.
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    if (std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size()) >= least)
      continue;
    const size_t work = (candidate.size() + 1) * (word.size() + 1);
    if (work > work_left) break;
    work_left -= work;
    const size_t distance = CountTypos(lower, Lower(candidate));
    if (distance >= least) continue;
    least = distance;
    best = candidate;
  }
  return best;
}

}  // namespace puzzled
