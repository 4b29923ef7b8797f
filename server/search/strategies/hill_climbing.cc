// Hill climbing with random restarts, after Russell and Norvig, 4th edition, figure 4.2. The book
// climbs a value; this descends the heuristic.
//
//   repeat, once and then for each restart:
//     current = the start, or after the first time the end of a random walk from it
//     while current is no goal:
//       neighbour = the child of current that has the lowest h
//       if h(neighbour) >= h(current): end this climb
//       current = neighbour
//
// A solution must begin at the start, which is why a restart walks from there, further each time.
#include "search/loops/local_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace {

// False if the walk ended before it had taken all its steps.
bool WalkAtRandom(LocalSearch& walk, Random& random, uint64_t steps) {
  for (; steps > 0; --steps) {
    const size_t neighbours = walk.ExpandCurrent();
    if (neighbours == 0) return false;
    walk.MoveTo(random.Below(neighbours));
  }
  return true;
}

void Climb(LocalSearch& walk, Random& random) {
  while (walk.ExpandCurrent() > 0) {
    const size_t neighbour = walk.BestNeighbour(random);
    if (walk.Rise(neighbour) >= 0) return walk.MoveTo(std::nullopt);
    walk.MoveTo(neighbour);
  }
}

}  // namespace

Outcome HillClimbing(Search& search) {
  constexpr uint32_t kDefaultRestarts = 20;
  const uint64_t restarts = search.options.restarts.value_or(kDefaultRestarts);
  Random random(search.options.seed);
  LocalSearch walk(search);
  for (uint64_t attempt = 0; attempt <= restarts && !walk.solved(); ++attempt) {
    search.budget.Tick();
    BeginIteration(search, std::nullopt);
    if (!walk.Restart()) return Outcome::kUnsolvable;
    const uint64_t steps = attempt == 0 ? 0 : 1 + random.Below(4 * attempt);
    if (WalkAtRandom(walk, random, steps)) Climb(walk, random);
  }
  if (!walk.solved()) search.Note("No climb reached a winning state; more restarts may.");
  return walk.Finish();
}

}  // namespace puzzled::search
