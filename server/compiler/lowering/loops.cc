// `Builder`'s loops.
#include <algorithm>

#include "compiler/lowering/builder.h"
#include "compiler/lowering/values/sequences.h"
#include "compiler/lowering/values/unify.h"

namespace puzzled::compiler {
namespace {

// Types and ranges settle in three attempts, unless a list grows on every turn.
constexpr int kMostAttempts = 12;
// Beyond this, the tests of an unrolled loop whose length varies cost more than the loop would.
constexpr int64_t kLongestUnrolledIfUnsure = 8;

}  // namespace

// What the slots hold at the start of a turn depends on what the last turn left in them. So the
// body is lowered on a guess, at first the values before the loop, and again until the guess holds.
void Builder::Loop(int64_t turns, const std::function<void(NodeId)>& body) {
  if (style_.is_flat()) throw TooLarge("it needs a loop");
  const std::vector<Symbol> before = slots;
  const Flow::Checkpoint checkpoint = flow_.Save();
  std::vector<Symbol> guess = before;
  std::set<NodeId> variables;

  // Sets the guess's variables along an edge. Returns whether the values fit them.
  const auto fit = [&](EdgeId edge, const std::vector<Symbol>& values) {
    bool fits = true;
    for (size_t slot = 0; slot < guess.size(); ++slot) {
      const std::array pair{guess[slot], values[slot]};
      const Symbol both = Unify(*this, pair, [&](std::span<const NodeId> nodes, auto) {
        if (nodes[0] == nodes[1]) return nodes[0];
        fits = fits && variables.contains(nodes[0]) &&
               graph.range(nodes[0]).Covers(graph.range(nodes[1]));
        if (fits) flow_.Move(edge, nodes[0], nodes[1]);
        return nodes[0];
      });
      fits = fits && SameShape(guess[slot], both);
    }
    return fits;
  };

  for (int attempt = 1; attempt <= kMostAttempts; ++attempt) {
    const NodeId turn = graph.Variable({0, turns}, false);
    const EdgeId in = flow_.Pass();
    flow_.Move(in, turn, Graph::kFalse);
    if (!fit(in, before)) throw TooLarge("a list changes its form in a loop");

    const Label label = flow_.Begin();
    slots = guess;
    bool settled = true;  // As it is if the body never comes round again.
    ++loop_depth_;
    UntilDeadEnd([&] {
      body(turn);
      const EdgeId back = flow_.Jump(Graph::kTrue, label);
      flow_.Move(back, turn, graph.Add(turn, Graph::kTrue));
      settled = fit(back, slots);
    });
    --loop_depth_;
    flow_.EndLoop();
    if (settled) throw DeadEnd();

    // Each level of nesting multiplies the attempts, so inner loops do not try for tight ranges.
    const bool give_up_on_range = attempt > 1 || loop_depth_ > 1;
    for (size_t slot = 0; slot < guess.size(); ++slot) {
      const std::array pair{guess[slot], slots[slot]};
      guess[slot] =
          Unify(*this, pair, [&](std::span<const NodeId> nodes, std::optional<Range> all) {
            const bool made_outside = nodes[0] < checkpoint.nodes || graph.Known(nodes[0]);
            if (nodes[0] == nodes[1] && made_outside) return nodes[0];
            Range range = graph.range(nodes[0]).With(graph.range(nodes[1]));
            if (give_up_on_range && range != graph.range(nodes[0])) range = {};
            if (all) range = *all;
            return *variables.insert(graph.Variable(range, graph[nodes[0]].decimal)).first;
          });
    }
    flow_.Restore(checkpoint);
  }
  throw TypeFault("a list grows on every turn of this loop, so it has no greatest length",
                  "build it with a comprehension, or change the items of a list of fixed length");
}

bool Builder::TryUnrolling(int64_t count, const std::function<void(NodeId)>& turn) {
  const std::vector<Symbol> before = slots;
  const Flow::Checkpoint checkpoint = flow_.Save();
  const size_t first_weight = flow_.weight();
  const uint64_t first_spent = spent_;
  for (int64_t done = 1; done <= count; ++done) {
    turn(graph.Integer(done - 1));
    // Turns that fold away make no code, but still take time to lower.
    const size_t weight = flow_.weight() - first_weight + (spent_ - first_spent) / 32;
    // The first turn pays for what all share, so judge by it only if it is far too heavy.
    const double whole = static_cast<double>(weight) * static_cast<double>(count) /
                         static_cast<double>(done < 3 ? 3 : done);
    if (done < count && std::max<double>(whole, weight) > style_.heaviest_unrolled) {
      flow_.Restore(checkpoint);
      slots = before;
      return false;
    }
  }
  return true;
}

void Builder::ForEach(const Symbol& iterable, const void* site, const Visit& visit) {
  AskForCases(iterable);
  const Walk walk = WalkOf(*this, iterable);
  const int64_t capacity = walk.items.capacity;
  Block([&](Label end) {
    const auto turn = [&](NodeId position) {
      Spend(1);
      Jump(graph.Not(graph.Less(position, walk.items.length)), end);
      const size_t live = slots.size();
      position = graph.Clamp(position, capacity - 1);
      When(walk.present(position), [&] { visit(walk.items.at(position), position); });
      slots.resize(live);
    };
    const bool worth_trying = graph.Known(walk.items.length)
                                  ? capacity <= static_cast<int64_t>(style_.heaviest_unrolled)
                                  : capacity <= kLongestUnrolledIfUnsure;
    if (worth_trying && !too_heavy_.contains({site, capacity})) {
      if (TryUnrolling(capacity, turn)) return Symbol();
      too_heavy_.insert({site, capacity});
      held_back_ = true;
    }
    Loop(capacity, turn);
    return Symbol();
  });
}

}  // namespace puzzled::compiler
