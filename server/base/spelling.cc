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
  // A typo costs 2, so that a word's completion ranks between one typo and two.
  constexpr size_t kCompletionCost = 3;
  const size_t most_typos = lower.size() / 3;
  const bool may_complete = CountCodePoints(lower) >= 3;
  size_t least_cost = 2 * most_typos + 2;
  size_t work_left = 1'000'000;  // A hint is not worth a wait.
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    if (candidate.size() + most_typos < word.size()) continue;
    const bool near_in_length = candidate.size() <= word.size() + most_typos;
    const size_t work = (near_in_length ? candidate.size() + 1 : 1) * (word.size() + 1);
    if (work > work_left) break;
    work_left -= work;
    size_t cost = near_in_length ? 2 * CountTypos(lower, Lower(candidate)) : least_cost;
    if (may_complete && Lower(std::string_view(candidate).substr(0, word.size())) == lower) {
      cost = std::min(cost, kCompletionCost);
    }
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = candidate;
  }
  return best;
}

}  // namespace puzzled
