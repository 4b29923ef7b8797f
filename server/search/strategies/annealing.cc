// Simulated annealing, after Russell and Norvig, 4th edition, figure 4.5.
//
//   current = the start
//   while current is no goal:
//     lower the temperature T
//     next = a child of current, picked at random
//     rise = h(next) - h(current)
//     if rise <= 0, or else with the probability exp(-rise / T): current = next
//
// The book stops when T reaches 0. This goes on downhill from there for as long as it can.
#include <cmath>

#include "search/loops/local_search.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {

Outcome Annealing(Search& search) {
  constexpr double kDefaultTemperature = 10;
  constexpr double kDefaultCooling = 0.9995;
  constexpr double kFrozen = 1e-4;  // As a share of the first temperature.
  const double cooling = search.options.cooling.value_or(kDefaultCooling);
  const double first_temperature = search.options.temperature.value_or(kDefaultTemperature);
  Random random(search.options.seed);
  LocalSearch walk(search);
  if (!walk.Restart()) return Outcome::kUnsolvable;

  double share = 1;  // Of the first temperature.
  while (const size_t neighbours = walk.ExpandCurrent()) {
    std::optional<size_t> accepted;
    for (; !accepted && share > kFrozen; share *= cooling) {
      search.budget.Tick();
      const double temperature = share * first_temperature;
      const size_t next = random.Below(neighbours);
      const double rise = walk.Rise(next);
      if (rise <= 0 || random.Fraction() < std::exp(-rise / temperature)) accepted = next;
    }
    if (!accepted) {
      if (const size_t best = walk.BestNeighbour(random); walk.Rise(best) < 0) accepted = best;
    }
    walk.MoveTo(accepted);
    if (!accepted) break;
  }
  if (!walk.solved()) {
    search.Note(
        "The walk ended short of a winning state; slower cooling or another seed may help.");
  }
  return walk.Finish();
}

}  // namespace puzzled::search
