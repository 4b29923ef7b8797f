// Further threads for one search.
//
// They work in shifts of a few milliseconds, on cores borrowed from the search's host, so a busy
// server takes them back at once and the search simply goes on alone. Each has its own clone of the
// model and its own budget, whose memory is charged to the search's at the end of each shift.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "search/search.h"

namespace puzzled::search {

class Crew {
 public:
  // One thread's tools. Hand 0 is the search's own thread.
  struct Hand {
    size_t index;
    Model& model;
    Budget& budget;
  };

  explicit Crew(Search& search);
  ~Crew();

  // Borrows cores for the next shift, and returns how many hands it will have: at least one.
  size_t Gather();

  // Runs `work` once on each hand, and returns when all have. It is to return soon after
  // `shift_is_over()`, and to leave no memory drawn on its hand's budget. If any throws, the others
  // are stopped and the exception comes out here.
  void Work(const std::function<void(Hand&)>& work);
  bool shift_is_over() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace puzzled::search
