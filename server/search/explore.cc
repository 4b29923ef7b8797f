// A breadth-first count of the reachable states, which keeps no paths.
#include <algorithm>
#include <atomic>
#include <deque>
#include <vector>

#include "search/containers/state_set.h"
#include "search/loops/expander.h"
#include "search/speed/thread_pool.h"

namespace puzzled::search {
namespace {

constexpr size_t kWordsInBatch = 256;
constexpr size_t kFewestWordsToShare = 2048;
constexpr int64_t kNewWordsInSlice = 1 << 18;

// States end to end, with room set aside in which threads can add more.
class Layer {
 public:
  explicit Layer(Budget& budget) : block_(budget) {}

  States states() const { return {static_cast<const Word*>(block_.data()), size_}; }
  void Reserve(size_t more) { block_.Grow((size_ + more) * sizeof(Word)); }
  void Truncate(size_t size) { size_ = size; }
  void Add(States added) {
    const size_t first = std::atomic_ref(size_).fetch_add(added.size());
    std::ranges::copy(added, static_cast<Word*>(block_.data()) + first);
  }

 private:
  Block block_;
  size_t size_ = 0;
};

struct Tally {
  uint64_t expanded = 0;
  uint64_t generated = 0;
  uint64_t found = 0;    // New states that count.
  uint64_t waiting = 0;  // Those of them that are to be expanded.
};

// Exploring goes on through a puzzle's winning state, but stops where a game ends.
bool IsToBeExpanded(Status status) { return status == Status::kOpen || status == Status::kWin; }

// One thread's buffers for picking out the new states among many.
class NewStateFilter {
 public:
  NewStateFilter(Model& model, Budget& budget)
      : successors(model.traits().words, budget),
        model_(model),
        words_(model.traits().words),
        places_(budget),
        picked_(budget),
        statuses_(budget) {}

  // Copies out some of `states`. `choose` writes their places, and returns how many there are.
  template <typename Choose>
  std::span<Word> Pick(States states, Choose choose) {
    if (picked_.size() < states.size()) {
      picked_.resize(states.size());
      places_.resize(states.size() / words_);
      statuses_.resize(places_.size());
    }
    const size_t count = choose(states, places_.data());
    for (size_t i = 0; i < count; ++i)
      CopyState(states.subspan(places_[i] * words_, words_), &picked_[i * words_]);
    return {picked_.data(), count * words_};
  }

  // Counts new states, and returns those of them that are to be expanded.
  States Test(std::span<Word> fresh, Tally& tally) {
    if (fresh.empty()) return {};
    model_.Test(fresh, statuses_.data());
    const size_t count = fresh.size() / words_;
    size_t kept = 0;
    size_t losing = 0;
    for (size_t i = 0; i < count; ++i) {
      if (kept < i) CopyState(fresh.subspan(i * words_, words_), &fresh[kept * words_]);
      kept += IsToBeExpanded(statuses_[i]) ? 1 : 0;
      losing += statuses_[i] == Status::kLose ? 1 : 0;
    }
    tally.found += count - losing;
    tally.waiting += kept;
    return fresh.first(kept * words_);
  }

  Successors successors;

 private:
  Model& model_;
  size_t words_;
  Array<uint32_t> places_;
  Array<Word> picked_;
  Array<Status> statuses_;
};

class Explorer {
 public:
  explicit Explorer(Search& search) : search_(search) {}

  Outcome Run() {
    Array<Word> starts(search_.budget);
    starts.append(search_.model.Starts());
    for (size_t i = 0; i < starts.size(); i += words_) {
      search_.budget.Tick();
      AddTraced(expander_.Root({&starts[i], words_}), {});
    }
    while (!next_.states().empty()) {
      // The peak is taken between layers, where it does not depend on batches or threads.
      search_.progress.peak_frontier =
          std::max(search_.progress.peak_frontier, search_.progress.frontier);
      if (depth_ == search_.budget.limits().depth) return Outcome::kDepthLimit;
      search_.progress.depth = depth_++;
      std::swap(layer_, next_);
      next_.Truncate(0);
      for (States rest = layer_.states(); !rest.empty();) rest = rest.subspan(ExpandSome(rest));
    }
    return Outcome::kSolved;
  }

 private:
  // How a state that waits to be expanded was reached. Kept only while there is a trace.
  struct Origin {
    Node node;
    std::pmr::vector<Word> parent_state;
  };

  // This and the other `Expand…` functions return how many words of `rest` they are done with.
  size_t ExpandSome(States rest) {
    if (search_.tracing()) return ExpandTraced(rest.first(words_));
    const uint64_t allowed = std::min<uint64_t>(rest.size() / words_, search_.budget.nodes_left());
    if (allowed == 0) throw Stopped(StopReason::kNodeLimit);
    rest = rest.first(allowed * words_);
    const bool shares = search_.options.threads > 1 && rest.size() >= kFewestWordsToShare &&
                        search_.budget.bytes_left() > 16 * kNewWordsInSlice * sizeof(Word);
    const size_t workers = shares ? pool_.BorrowWorkers() : 1;
    return workers > 1 ? ExpandTogether(rest, workers) : ExpandBatch(rest);
  }

  size_t ExpandBatch(States rest) {
    Tally tally;
    tally.expanded = search_.model.Expand(rest.first(std::min(rest.size(), batch_words_)), {},
                                          filter_.successors);
    tally.generated = filter_.successors.size();
    search_.budget.Tick(tally.generated / 4);
    Add(filter_.successors.states(), tally);
    return tally.expanded * words_;
  }

  void Add(States states, Tally tally) {
    const auto insert = [this](States all, uint32_t* fresh) { return seen_.Insert(all, fresh); };
    const States waiting = filter_.Test(filter_.Pick(states, insert), tally);
    next_.Reserve(waiting.size());
    next_.Add(waiting);
    Count(tally);
  }

  // Nothing grows during a time slice. A worker whose successors might not fit leaves its batch
  // undone.
  size_t ExpandTogether(States rest, size_t workers) {
    seen_.Reserve(kNewWordsInSlice / words_);
    next_.Reserve(kNewWordsInSlice);
    std::atomic<size_t> claimed = 0;
    std::atomic<int64_t> room = kNewWordsInSlice;
    std::vector<Tally> tallies(workers);
    std::vector<States> undone(workers);
    pool_.RunTimeSlice([&](ThreadPool::Worker& worker) {
      NewStateFilter filter(worker.model, worker.budget);
      Tally tally;
      States batch;
      while (!batch.empty() || !pool_.slice_is_over()) {
        if (batch.empty()) {
          const size_t first = claimed.fetch_add(batch_words_);
          if (first >= rest.size()) break;
          batch = rest.subspan(first, std::min(batch_words_, rest.size() - first));
        }
        const size_t done = worker.model.Expand(batch, {}, filter.successors);
        worker.budget.Tick(done + filter.successors.size() / 4);
        const States successors = filter.successors.states();
        if (room.fetch_sub(std::ssize(successors)) < std::ssize(successors)) break;
        const std::span<Word> fresh = filter.Pick(successors, [this](States all, uint32_t* places) {
          return seen_.InsertShared(all, places);
        });
        room += std::ssize(successors) - std::ssize(fresh);
        next_.Add(filter.Test(fresh, tally));
        tally.expanded += done;
        tally.generated += filter.successors.size();
        batch = batch.subspan(done * words_);
      }
      tallies[worker.index] = tally;
      undone[worker.index] = batch;
    });

    for (const Tally& tally : tallies) Count(tally);
    for (States batch : undone) {
      while (!batch.empty()) batch = batch.subspan(ExpandBatch(batch));
    }
    return std::min<size_t>(claimed, rest.size());
  }

  size_t ExpandTraced(States state) {
    Origin origin = std::move(origins_.front());
    origins_.pop_front();
    origin.node.state = state;
    origin.node.parent_state = origin.parent_state;
    --search_.progress.frontier;
    for (const Child& child : expander_.Expand(state, [&] { return origin.node; }))
      AddTraced(child, origin.node);
    return words_;
  }

  void AddTraced(const Child& child, const Node& parent) {
    if (child.loses()) return expander_.Dropped(NodeEvent::kLosing, child);
    uint32_t place = 0;
    if (seen_.Insert(child.state, &place) == 0)
      return expander_.Dropped(NodeEvent::kDuplicate, child);
    Count({.found = 1});
    if (!IsToBeExpanded(child.status)) return expander_.Dropped(NodeEvent::kGoal, child);
    next_.Reserve(words_);
    next_.Add(child.state);
    const auto priority = static_cast<double>(depth_);
    const uint64_t widest = search_.progress.peak_frontier;
    const Node node{.id = expander_.Joined(child, {.priority = priority}),
                    .parent = parent.id,
                    .depth = depth_,
                    .cost = parent.cost + child.step_cost,
                    .move = child.move,
                    .priority = priority};
    search_.progress.peak_frontier = widest;
    if (search_.tracing())
      origins_.push_back({node, {parent.state.begin(), parent.state.end(), &search_.budget}});
  }

  void Count(const Tally& tally) {
    Progress& progress = search_.progress;
    progress.generated += tally.generated;
    progress.frontier += tally.waiting - tally.expanded;
    std::vector<uint64_t>& layers = search_.result.layers;
    if (tally.found > 0 && layers.size() == depth_) {
      search_.budget.Charge(2 * sizeof(uint64_t));  // A vector may have twice the room it needs.
      layers.push_back(0);
    }
    if (tally.found > 0) layers.back() += tally.found;
    progress.states += tally.found;
    search_.budget.CountExpanded(tally.expanded);
  }

  Search& search_;
  size_t words_ = search_.model.traits().words;
  size_t batch_words_ = (kWordsInBatch / words_ + 1) * words_;
  StateSet seen_{search_.model.traits(), search_.budget};
  Layer layer_{search_.budget};
  Layer next_{search_.budget};
  uint64_t depth_ = 0;  // Of the next layer.
  NewStateFilter filter_{search_.model, search_.budget};
  Expander expander_{search_};
  std::pmr::deque<Origin> origins_{&search_.budget};
  ThreadPool pool_{search_};
};

}  // namespace

void Explore(Search& search) {
  Run({.run = [](Search& explored) { return Explorer(explored).Run(); }}, search);
}

}  // namespace puzzled::search
