#include "search/containers/state_table.h"

namespace puzzled::search {

void StateTable::Reserve(size_t more) {
  while (size_ + more > index_.capacity()) Grow();
  states_.Grow((size_ + more) * words_ * sizeof(Word));
}

[[gnu::noinline]] void StateTable::Grow() {
  index_.Grow(Range(0, size_), words_, [](StateId) { return true; });
}

}  // namespace puzzled::search
