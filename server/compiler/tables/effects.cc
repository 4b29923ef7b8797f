#include "compiler/tables/effects.h"

#include <algorithm>
#include <numeric>

#include "compiler/ir/stores.h"

namespace puzzled::compiler {
namespace {

constexpr int kWidestWindow = 8;
constexpr size_t kMostWindows = 3;

struct StoredCell {
  Support support;
  size_t word;
  int shift;
  NodeId value;
};

// Neighbouring bits of one word, and the cells that they decide. Both may be empty.
struct Window {
  int first = 0;
  int width = 0;
  std::vector<StoredCell> cells;

  bool Take(const StoredCell& cell) {
    if (!cell.support.empty()) {
      const int from = width > 0 ? first : cell.support.front();
      const int last = cell.support.back();
      if (last - from >= kWidestWindow || last / 64 != from / 64) return false;
      first = from;
      width = std::max(width, last - from + 1);
    }
    cells.push_back(cell);
    return true;
  }
};

struct Effect {
  std::vector<Word> kept;  // By word.
  std::vector<Window> windows;
};

std::optional<Effect> EffectOf(Supports& supports, std::span<const NodeId> successor) {
  Graph& graph = supports.graph();
  Effect effect{std::vector(successor.size(), ~Word{0}), {Window()}};
  std::vector<StoredCell> cells;
  for (size_t word = 0; word < successor.size(); ++word) {
    const Stores stores = StoresOf(graph, successor[word]);
    if (stores.base != graph.Input(Op::kWord, word)) return std::nullopt;
    for (const auto& [shift, store] : stores.by_shift) {
      const std::optional<Support>& support = supports.Of(store.value);
      if (!support) return std::nullopt;
      cells.push_back({*support, word, shift, store.value});
      effect.kept[word] &= ~store.Mask(shift);
    }
  }
  std::ranges::sort(cells, {}, &StoredCell::support);
  for (const StoredCell& cell : cells) {
    if (!effect.windows.back().Take(cell) && !effect.windows.emplace_back().Take(cell))
      return std::nullopt;
  }
  if (effect.windows.size() > kMostWindows) return std::nullopt;
  return effect;
}

// By word, what is stored through the window of row number `row`.
std::vector<NodeId> StoredThrough(Supports& supports, std::span<const Window> windows, size_t words,
                                  NodeId row) {
  Graph& graph = supports.graph();
  std::vector<std::vector<int64_t>> entries(words);
  std::vector<NodeId> sources, shifts, masks, offsets;
  for (const Window& window : windows) {
    sources.push_back(graph.Integer(window.first / 64));
    shifts.push_back(graph.Integer(window.first % 64));
    masks.push_back(graph.Integer((1 << window.width) - 1));
    offsets.push_back(graph.Bits(entries[0].size()));
    Support bits(window.width);
    std::iota(bits.begin(), bits.end(), window.first);
    std::vector<NodeId> values;
    values.reserve(window.cells.size());
    for (const StoredCell& cell : window.cells) values.push_back(cell.value);
    const Cone cone = supports.ByKey(bits, values);
    for (size_t key = 0; key < size_t{1} << window.width; ++key) {
      for (std::vector<int64_t>& table : entries) table.push_back(0);
      for (const StoredCell& cell : window.cells)
        entries[cell.word].back() |= cone[cell.value][key] << cell.shift;
    }
  }

  std::vector<NodeId> state(words);
  for (size_t word = 0; word < words; ++word) state[word] = graph.Input(Op::kWord, word);
  const NodeId seen = graph.Make(Op::kShiftRight, {graph.Choose(graph.Choose(row, sources), state),
                                                   graph.Choose(row, shifts)});
  const NodeId index =
      graph.Add(graph.Choose(row, offsets), graph.And(seen, graph.Choose(row, masks)));
  std::vector<NodeId> stored;
  stored.reserve(words);
  for (std::vector<int64_t>& table : entries)
    stored.push_back(graph.Lookup(graph.AddTable(std::move(table)), index));
  return stored;
}

}  // namespace

std::optional<std::vector<NodeId>> TabulateEffects(
    Supports& supports, std::span<const std::span<const NodeId>> successors, NodeId row) {
  Graph& graph = supports.graph();
  std::vector<std::vector<NodeId>> kept(successors[0].size());  // By word, then by row.
  std::vector<std::vector<Window>> rounds;                      // One window of each row.
  for (size_t i = 0; i < successors.size(); ++i) {
    std::optional<Effect> effect = EffectOf(supports, successors[i]);
    if (!effect) return std::nullopt;
    for (size_t word = 0; word < kept.size(); ++word)
      kept[word].push_back(graph.Bits(effect->kept[word]));
    for (size_t round = 0; round < effect->windows.size(); ++round) {
      if (round == rounds.size()) rounds.emplace_back(successors.size());
      rounds[round][i] = std::move(effect->windows[round]);
    }
  }

  std::vector<NodeId> words(kept.size());
  for (size_t word = 0; word < words.size(); ++word)
    words[word] = graph.And(graph.Input(Op::kWord, word), graph.Choose(row, kept[word]));
  for (const std::vector<Window>& windows : rounds) {
    const std::vector<NodeId> stored = StoredThrough(supports, windows, words.size(), row);
    for (size_t word = 0; word < words.size(); ++word)
      words[word] = graph.Or(words[word], stored[word]);
  }
  return words;
}

}  // namespace puzzled::compiler
