// The views of successors and paths that the parts of a search pass to one another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "model/model.h"
#include "search/events.h"

namespace puzzled::search {

// A successor, or the start. Its state is good until the next expansion.
struct Child {
  States state;
  uint32_t move = 0;
  Status status = Status::kOpen;
  double step_cost = 0;
  double estimate = 0;

  bool wins() const { return status == Status::kWin; }
  bool loses() const { return status == Status::kLose; }
};

// One node's successors, within a list that may hold those of other nodes too.
struct Expansion {
  const Successors* successors = nullptr;
  size_t first = 0;
  size_t size = 0;
};

// A path as its container holds it, so that a long one need not be copied.
struct PathView {
  States start;
  size_t length = 0;
  double cost = 0;
  std::function<Step(size_t)> step;
};

// A range over the children that `source.NextChild(position, item)` writes until it returns false.
// It is inlined whole, so that a child stays in registers unless its address is passed on.
template <typename Source, typename Item>
class Children {
 public:
  struct Iterator {
    Source& source;
    size_t position = 0;
    Item item;

    Item& operator*() { return item; }
    void operator++() {}
    [[gnu::always_inline]] bool operator!=(std::nullptr_t) {
      return source.NextChild(position, item);
    }
  };

  explicit Children(Source& source) : source_(source) {}

  Iterator begin() const { return {source_}; }
  std::nullptr_t end() const { return nullptr; }

 private:
  Source& source_;
};

}  // namespace puzzled::search
