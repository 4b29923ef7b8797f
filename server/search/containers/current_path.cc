#include "search/containers/current_path.h"

#include <algorithm>
#include <cassert>

namespace puzzled::search {

void CurrentPath::MoveTo(const Link& link, States link_state) {
  assert(link.depth <= size() && link_state.size() == words_);
  Truncate(link.depth);
  if (links_.size() * kChainsPerNode >= latest_.size()) {
    if (--shift_ < 32) throw Stopped(StopReason::kMemoryLimit);
    latest_ = Array<uint32_t>(budget_, latest_.size() * 2);
    for (uint32_t depth = 0; depth < size(); ++depth) {
      Chain(depth);
      budget_.Tick();
    }
  }
  states_.append(link_state);
  links_.push_back({link});
  Chain(link.depth);
}

void CurrentPath::Chain(uint32_t depth) {
  const auto chain = static_cast<uint32_t>(HashState(state(depth)) >> shift_);
  links_[depth].chain = chain;
  links_[depth].earlier = std::exchange(latest_[chain], depth + 1);
}

void CurrentPath::Truncate(uint32_t size) {
  assert(size <= links_.size());
  for (; links_.size() > size; links_.pop_back())
    latest_[links_.back().chain] = links_.back().earlier;
  states_.resize(size * words_);
}

Node CurrentPath::Describe(const Link& link, States link_state) const {
  Node node{.id = link.id, .depth = link.depth, .cost = link.cost, .state = link_state};
  if (link.depth > 0) {
    node.parent = (*this)[link.depth - 1].id;
    node.parent_state = state(link.depth - 1);
    node.move = link.move;
  }
  return node;
}

PathView CurrentPath::View() const {
  return {state(0), size() - 1, last().cost, [this](size_t i) {
            const Link& link = links_[i + 1].link;
            return Step{state(link.depth - 1), link.move, state(link.depth), link.step_cost};
          }};
}

void WaitingNodes::Reverse(size_t first) {
  for (size_t low = first, high = size(); low + 1 < high; ++low) {
    std::swap(entries_[low], entries_[--high]);
    std::swap_ranges(&states_[low * words_], &states_[(low + 1) * words_], &states_[high * words_]);
  }
}

}  // namespace puzzled::search
