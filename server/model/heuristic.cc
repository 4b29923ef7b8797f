#include "model/heuristic.h"

namespace puzzled {

size_t ExpandAndEstimate(Model& model, const Heuristic* heuristic, States parents,
                         Successors& out) {
  const int in_rules = heuristic == nullptr ? kNoHeuristic : heuristic->properties().in_rules;
  const size_t expanded = model.Expand(parents, {.status = true, .heuristic = in_rules}, out);
  if (heuristic == nullptr || in_rules != kNoHeuristic) return expanded;
  for (size_t i = 0; i < out.size(); ++i) {
    const bool open = out.status(i) == Status::kOpen;
    out.columns().estimates[i] = open ? heuristic->EstimateOne(model, out.state(i)) : 0;
  }
  return expanded;
}

}  // namespace puzzled
