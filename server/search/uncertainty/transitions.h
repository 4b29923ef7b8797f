// A cache of a blind puzzle's transition model: each state's tests, and where each move leads.
//
// States are numbered as they are met, and a set of them is handled 64 at a time, as the bits of
// word `id / 64`. A rule runs only when it is asked about, so one that fails in a state that the
// search never reaches is never seen to fail.
#pragma once

#include <bit>
#include <cassert>
#include <cstdint>
#include <span>

#include "model/model.h"
#include "search/containers/state_table.h"
#include "search/uncertainty/sequence_table.h"

namespace puzzled::search {

template <typename Visit>
void ForEachStateIn(uint32_t word, uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(StateId{word * 64 + std::countr_zero(mask)});
}

inline bool HasState(uint64_t mask, StateId id) { return (mask >> (id % 64) & 1) != 0; }

class Transitions {
 public:
  // States that an action may lead to while showing one observation.
  struct Edge {
    uint32_t observation;  // Numbered from 0 as they are met.
    uint32_t word;
    uint64_t mask;
  };
  // All that an action does to one state. Moves that do the same share one.
  struct Effect {
    double cost;
    size_t first_edge;
    size_t edges;
  };
  // Where one state's moves and effects are kept.
  struct Row {
    size_t first_choice;
    size_t first_effect;
    uint32_t moves;  // No move with this number or a higher one is legal.
    uint32_t effects;
    bool learnt;
  };
  struct Tests {
    uint64_t done;
    uint64_t rings;
    uint64_t loses;
  };
  static constexpr uint32_t kIllegal = 0;

  Transitions(Model& world, Budget& budget) : world_(&world), budget_(&budget) {}

  Model& world() const { return *world_; }
  size_t size() const { return states_.size(); }
  States state(StateId id) const { return states_[id]; }
  StateId Intern(States state);

  size_t observations() const { return observations_.size(); }
  uint32_t WorldObservation(uint32_t observation) const {
    return static_cast<uint32_t>(observations_[observation][0]);
  }

  // The tests of the states in `word`, of which at least those in `mask` are done.
  Tests Test(uint32_t word, uint64_t mask) {
    if ((mask & ~tests_[word].done) != 0) [[unlikely]]
      RunTests(word, mask);
    return tests_[word];
  }
  bool Rings(StateId id) const { return HasState(tests_[id / 64].rings, id); }
  bool Loses(StateId id) const { return HasState(tests_[id / 64].loses, id); }

  Row Learn(StateId id) {
    if (!rows_[id].learnt) [[unlikely]]
      RunActions(id);
    return rows_[id];
  }
  bool Learnt(StateId id) const { return rows_[id].learnt; }

  // Which of the row's effects `move` has, counted from 1; or `kIllegal`.
  uint32_t Choice(const Row& row, uint32_t move) const {
    return move < row.moves ? choices_[row.first_choice + move] : kIllegal;
  }
  const Effect& EffectOf(const Row& row, uint32_t choice) const {
    assert(choice != kIllegal && choice <= row.effects);
    return effects_[row.first_effect + choice - 1];
  }
  std::span<const Edge> Edges(const Effect& effect) const {
    return {edges_.data() + effect.first_edge, effect.edges};
  }

  double Estimate(int heuristic, StateId id);

 private:
  void RunTests(uint32_t word, uint64_t mask);
  void RunActions(StateId id);
  uint32_t AddEffect(size_t begin, size_t end);

  Model* world_;
  Budget* budget_;
  StateTable states_{world_->traits().words, *budget_};
  StateTable observations_{1, *budget_};
  Array<Tests> tests_{*budget_};
  Array<Row> rows_{*budget_};
  Array<uint32_t> choices_{*budget_};
  Array<Effect> effects_{*budget_};
  Array<Edge> edges_{*budget_};

  struct CachedEstimate {
    double value;
    int heuristic_plus_one;
  };
  Array<CachedEstimate> estimates_{*budget_};

  // Working space for one row.
  Successors successors_{world_->traits().words, *budget_};
  Array<uint64_t> outcomes_{*budget_};
  Array<uint32_t> key_{*budget_};
  SequenceTable row_effects_{*budget_};
};

}  // namespace puzzled::search
