// Breadth-first census of the pocket cube as a specialist would write it: the corners' order and
// their twists each known by a number, a table of turns for each, and one bit a state.
#include <array>
#include <cstdint>
#include <cstdio>
#include <map>
#include <vector>

namespace {

using Corners = std::array<int, 7>;
using Turns = std::vector<std::array<uint16_t, 3>>;  // By number, then by face.

constexpr std::array<std::array<int, 4>, 3> kRings{{{0, 1, 2, 3}, {0, 3, 6, 4}, {0, 4, 5, 1}}};
constexpr std::array<std::array<int, 4>, 3> kGains{{{0, 0, 0, 0}, {2, 1, 2, 1}, {1, 2, 1, 2}}};

// Numbers all that quarter turns reach from the start.
Turns Tabulate(Corners start, bool twists) {
  std::vector<Corners> found{start};
  std::map<Corners, uint16_t> numbers{{start, 0}};
  Turns turns;
  for (size_t number = 0; number < found.size(); ++number) {
    const Corners before = found[number];
    turns.emplace_back();
    for (int face = 0; face < 3; ++face) {
      Corners after = before;
      for (int i = 0; i < 4; ++i) {
        const int moved = before[kRings[face][(i + 1) % 4]];
        after[kRings[face][i]] = twists ? (moved + kGains[face][i]) % 3 : moved;
      }
      const auto [at, is_new] = numbers.emplace(after, found.size());
      if (is_new) found.push_back(after);
      turns.back()[face] = at->second;
    }
  }
  return turns;
}

}  // namespace

int main() {
  const Turns orders = Tabulate({0, 1, 2, 3, 4, 5, 6}, false);
  const Turns twists = Tabulate({}, true);
  constexpr int kTwistBits = 10;
  std::vector<bool> seen(orders.size() << kTwistBits);
  std::vector<uint32_t> layer{0};
  std::vector<uint32_t> next;
  seen[0] = true;
  int64_t states = 0;
  for (; !layer.empty(); layer.swap(next), next.clear()) {
    states += static_cast<int64_t>(layer.size());
    for (const uint32_t state : layer) {
      for (int face = 0; face < 3; ++face) {
        uint32_t order = state >> kTwistBits;
        uint32_t twist = state % (1 << kTwistBits);
        for (int quarters = 1; quarters <= 3; ++quarters) {
          order = orders[order][face];
          twist = twists[twist][face];
          const uint32_t child = order << kTwistBits | twist;
          if (seen[child]) continue;
          seen[child] = true;
          next.push_back(child);
        }
      }
    }
  }
  std::printf("states %ld\n", states);
}
