#include "search/containers/state_index.h"

namespace puzzled::search {

void StateIndex::Allocate(int bits) {
  constexpr int kMostBits = 28;  // More groups would hold more states than there are ids.
  if (bits > kMostBits) throw Stopped(StopReason::kMemoryLimit);
  // The index is rebuilt from the states, in the old memory, since fresh pages cost more.
  for (Group& group : groups_) {
    budget_->Tick();
    group = {};
  }
  groups_.resize(size_t{1} << bits);
  shift_ = 64 - bits;
}

}  // namespace puzzled::search
