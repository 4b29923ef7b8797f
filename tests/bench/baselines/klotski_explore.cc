// Breadth-first census of Klotski as a specialist would write it: a bitboard for each shape, all
// the moves of one shape in one direction found at once, and a set whose slots are fetched ahead.
// Usage: klotski_explore LAYOUT   (as in klotski.puzzle; at most 21 squares and 8 M positions)
#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace {

// A position is three planes of 21 bits, which mark the blocks' top left squares: the small ones,
// the upright ones and the lying ones. A big block is marked in both of the last two.
constexpr int kPlane = 21;
constexpr uint64_t kSmall = 1;
constexpr uint64_t kUpright = uint64_t{1} << kPlane;
constexpr uint64_t kLying = uint64_t{1} << 2 * kPlane;
constexpr int kSlotBits = 23;

struct Board {
  int width = 0;
  uint64_t all = 0;
  uint64_t not_left = 0;
  uint64_t not_right = 0;
};

uint64_t* AddSuccessors(const Board& board, uint64_t position, uint64_t* out) {
  const int width = board.width;
  const uint64_t small = position & board.all;
  const uint64_t tall = position >> kPlane & board.all;
  const uint64_t wide = position >> 2 * kPlane;
  const uint64_t big = tall & wide;
  const uint64_t free =
      board.all & ~(small | tall | tall << width | wide | wide << 1 | big << (width + 1));
  const uint64_t up = free << width;
  const uint64_t down = free >> width;
  const uint64_t left = free << 1 & board.not_left;
  const uint64_t right = free >> 1 & board.not_right;
  const auto slide = [&](uint64_t blocks, uint64_t planes, int step) {
    for (; blocks != 0; blocks &= blocks - 1) {
      const int from = std::countr_zero(blocks);
      *out++ = position ^ planes << from ^ planes << (from + step);
    }
  };
  const auto shape = [&](uint64_t blocks, uint64_t planes, int below, int beside) {
    slide(blocks & up & up >> beside, planes, -width);
    slide(blocks & (down & down >> beside) >> below, planes, width);
    slide(blocks & left & left >> below, planes, -1);
    slide(blocks & (right & right >> below) >> beside, planes, 1);
  };
  shape(small, kSmall, 0, 0);
  shape(tall & ~big, kUpright, width, 0);
  shape(wide & ~big, kLying, 0, 1);
  shape(big, kUpright | kLying, width, 1);
  return out;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return std::fprintf(stderr, "usage: %s LAYOUT\n", argv[0]), 2;
  const std::string_view layout = argv[1];
  Board board{static_cast<int>(layout.find('/'))};
  uint64_t start = 0;
  int square = 0;
  for (const char mark : layout) {
    if (mark == '/') continue;
    const uint64_t bit = uint64_t{1} << square;
    board.all |= bit;
    if (square % board.width > 0) board.not_left |= bit;
    if (++square % board.width > 0) board.not_right |= bit;
    if (mark == 's') start |= bit * kSmall;
    if (mark == 'V' || mark == 'B') start |= bit * kUpright;
    if (mark == 'H' || mark == 'B') start |= bit * kLying;
  }

  constexpr size_t kBytes = sizeof(uint64_t) << kSlotBits;
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) std::abort();
  madvise(memory, kBytes, MADV_HUGEPAGE);
  auto* const slots = static_cast<uint64_t*>(memory);
  const auto home = [](uint64_t position) {
    return (position ^ position >> 31) * 0x9e3779b97f4a7c15U >> (64 - kSlotBits);
  };
  slots[home(start)] = start;

  constexpr size_t kBatch = 256;
  constexpr size_t kAhead = 32;
  std::vector<uint64_t> children(kBatch * 4 * kPlane + kAhead);
  std::vector<uint64_t> layer{start};
  std::vector<uint64_t> next;
  int64_t states = 0;
  for (; !layer.empty(); layer.swap(next), next.clear()) {
    states += static_cast<int64_t>(layer.size());
    for (size_t first = 0; first < layer.size(); first += kBatch) {
      uint64_t* end = children.data();
      for (size_t i = first; i < first + kBatch && i < layer.size(); ++i)
        end = AddSuccessors(board, layer[i], end);
      for (const uint64_t* child = children.data(); child != end; ++child) {
        __builtin_prefetch(&slots[home(child[kAhead])]);
        size_t slot = home(*child);
        while (slots[slot] != 0 && slots[slot] != *child) slot = (slot + 1) % (1 << kSlotBits);
        if (slots[slot] != 0) continue;
        slots[slot] = *child;
        next.push_back(*child);
      }
    }
  }
  std::printf("states %ld\n", states);
}
