#include "search/games/game_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

namespace puzzled::search::games {
namespace {

bool Decides(Bounds value, Window window) {
  return value.exact() || value.low >= window.beta || value.high <= window.alpha;
}

// The one number that a textbook's search returns: the value, or the bound that made it irrelevant.
Score Returned(Bounds value, Window window) {
  return value.high <= window.alpha ? value.high : value.low;
}

bool MayTie(const GameTree::RootMove& move, int player, Score score) {
  const Bounds value = move.evaluation.value;
  return !value.exact() && value.HopeOf(player) == For(player, score);
}

}  // namespace

GameTree::GameTree(Search& search)
    : search_(search),
      model_(search.model),
      words_(search.model.traits().words),
      ordering_(search.options.move_ordering.value_or(false)),
      path_(search.budget),
      children_(search.budget),
      states_(search.budget),
      expander_(search),
      scratch_(words_, search.budget),
      on_path_(words_, search.budget),
      links_(search.budget, 1),
      root_moves_(search.budget) {}

void GameTree::BeginPass(uint64_t depth) {
  previous_limit_ = std::exchange(limit_, depth);
  if (search_.options.transpositions.value_or(false)) {
    previous_table_ = ordering_ ? std::move(table_) : nullptr;
    table_ = std::make_unique<TranspositionTable>(words_, search_.budget);
  }
  search_.progress.bound = depth == kUnlimited ? std::nullopt : std::optional<double>(depth);
  if (search_.options.deepen) TraceIteration({});
  tie_.reset();
  root_moves_.clear();
  EnterRoot({});
}

bool GameTree::BeginTieCheck(Score score) {
  const int player = model_.Turn(model_.Starts());
  const auto may_tie = [&](const RootMove& move) { return MayTie(move, player, score); };
  if (std::ranges::none_of(root_moves_, may_tie)) return false;
  TraceIteration("which other moves are as good?");
  tie_ = score;
  EnterRoot(player == 0 ? Window{score - 1, score} : Window{score, score + 1});
  return true;
}

GameTree::RootMove& GameTree::AtRoot(uint32_t move) {
  return *std::ranges::lower_bound(root_moves_, move, {}, &RootMove::move);
}

void GameTree::EnterRoot(Window window) {
  const States start = model_.Starts();
  children_.clear();
  states_.clear();
  states_.append(start);
  const Child root = expander_.Root();
  children_.push_back({.id = ++search_.last_id, .estimate = root.estimate, .status = root.status});
  on_path_.Truncate(0);
  Enter(0, window);
}

void GameTree::Descend(Window window) {
  search_.budget.Tick();
  Enter(path_.back().next++, {After(window.alpha), After(window.beta)});
}

void GameTree::Enter(size_t child, Window window) {
  search_.progress.depth = std::max<uint64_t>(search_.progress.depth, path_.size());
  if (children_[child].status != Status::kOpen) {
    return ReturnLeaf(child, FinalScore(children_[child].status));
  }
  const int player = model_.Turn(StateOf(child));
  if (path_.size() == limit_) return EnterAtLimit(child, player);
  if (on_path_.Find(StateOf(child)) != CurrentPath::kAbsent) {
    repeated_ = true;
    if (limit_ == kUnlimited) {
      Trace(NodeEvent::kDuplicate, child, window, {}, "repeats a position of this line");
      return path_.clear();
    }
  }
  if (table_ == nullptr || child == 0) return Expand(child, player, window, kNoState);

  if (const Bounds open = Bounds::Open(player); Decides(open, window)) {
    Trace(NodeEvent::kCutOff, child, window, {}, "a quicker win is known");
    return Return(child, Evaluation::Certain(open));
  }
  const StateId entry = table_->FindOrAdd(StateOf(child), MovesLeft(path_.size()), player);
  search_.progress.states = std::max<uint64_t>(search_.progress.states, table_->size());
  const Evaluation known = (*table_)[entry].known;
  if (Decides(known.value, window)) {
    Trace(NodeEvent::kDuplicate, child, window, Returned(known.value, window), "searched before");
    return Return(child, known);
  }
  Expand(child, player, window, entry);
  Window& narrowed = position().window;
  narrowed = {std::max(window.alpha, known.value.low), std::min(window.beta, known.value.high)};
}

void GameTree::EnterAtLimit(size_t child, int player) {
  // Having no move ends the game too, so this is part of the terminal test and no expansion.
  if (CannotMove(model_, StateOf(child), scratch_)) {
    return ReturnLeaf(child, WinIn(1 - player, 0));
  }
  const Score score = FromEstimate(children_[child].estimate);
  Trace(NodeEvent::kValue, child, {}, score, "estimated at the depth limit");
  Return(child, {.value = Bounds::Exactly(score), .proved = {WinIn(1, 1), WinIn(0, 1)}});
}

void GameTree::Expand(size_t child, int player, Window window, StateId entry) {
  expander_.Expand(StateOf(child), [&] { return Describe(child, window); });
  on_path_.MoveTo({.depth = on_path_.size()}, StateOf(child));
  for (size_t i = 0; child == 0 && !tie_ && i < expander_.size(); ++i) {
    root_moves_.push_back({expander_.successors().move(i), {}});
  }

  const size_t first = children_.size();
  for (const Child next : expander_) {
    if (child == 0 && tie_ && !MayTie(AtRoot(next.move), player, *tie_)) continue;
    states_.append(next.state);
    children_.push_back(
        {++search_.last_id, children_.size(), next.estimate, next.move, next.status});
  }
  // Until a move is tried, the player stands as one who has none.
  path_.push_back(
      {.position = {player, Evaluation::Certain(Bounds::Exactly(WinIn(1 - player, 0))), window},
       .entered = window,
       .child = child,
       .first = first,
       .next = first,
       .end = children_.size(),
       .entry = entry,
       .best_move = kNoMove});
  OrderChildren(path_.back());
  for (size_t i = first; i < children_.size() && search_.Wants(NodeEvent::kGenerated); ++i) {
    Trace(NodeEvent::kGenerated, i);
  }
}

// Wins come first, then the move that was best in the last pass, then the best estimates.
void GameTree::OrderChildren(const Frame& frame) {
  if (!ordering_) return;
  const uint64_t depth = path_.size() - 1;
  uint32_t favourite = depth == 0 ? root_move_ : kNoMove;
  if (depth > 0 && depth < previous_limit_ && previous_table_ != nullptr) {
    favourite = previous_table_->BestMove(StateOf(frame.child), previous_limit_ - depth);
  }
  const auto promise = [&, player = frame.position.player](const Waiting& child) {
    const bool open = child.status == Status::kOpen;
    const Score score = For(player, open ? FromEstimate(child.estimate) : FinalScore(child.status));
    return std::tuple(score == kWonNow, child.move == favourite, score, ~child.slot);
  };
  std::sort(children_.data() + frame.first, children_.data() + frame.end,
            [&](const Waiting& a, const Waiting& b) { return promise(a) > promise(b); });
}

void GameTree::CutOff() {
  Frame& frame = path_.back();
  const int player = frame.position.player;
  for (; frame.next < frame.end; ++frame.next) {
    Trace(NodeEvent::kCutOff, frame.next, frame.position.window, {},
          player == 0 ? "beta cut-off" : "alpha cut-off");
  }
  // For all that is known, a move that was not tried wins at once.
  frame.position.so_far.Offer(player, Evaluation::Certain(Bounds::Open(player)));
}

void GameTree::BackUp() {
  const Frame frame = path_.back();
  path_.pop_back();
  on_path_.Truncate(path_.size());
  children_.resize(frame.first);
  states_.resize(frame.first * words_);
  if (frame.child == 0 && tie_) return;

  Evaluation evaluation = frame.position.so_far;
  if (frame.entry != kNoState) {
    TranspositionTable::Entry& entry = (*table_)[frame.entry];
    if (evaluation.Beats(frame.position.player, entry.known)) entry.best_move = frame.best_move;
    entry.known.Narrow(evaluation);
    evaluation = entry.known;
  }
  if (frame.child == 0) root_move_ = frame.best_move;
  TraceValue(frame.child, evaluation.value, frame.entered);
  Return(frame.child, evaluation, frame.line);
}

void GameTree::ReturnLeaf(size_t child, Score score) {
  if (search_.Wants(NodeEvent::kValue))
    Trace(NodeEvent::kValue, child, {}, score, DescribeScore(score));
  Return(child, Evaluation::Certain(Bounds::Exactly(score)));
}

void GameTree::Return(size_t child, const Evaluation& evaluation, uint32_t line) {
  if (child == 0) {
    root_ = evaluation;
    return Free(std::exchange(root_line_, line));
  }
  Frame& parent = path_.back();
  const uint32_t move = children_[child].move;
  const Evaluation offered = evaluation.OneMoveBefore();
  if (parent.child == 0) {
    AtRoot(move).evaluation.Narrow(offered);
    if (tie_) return Free(line);  // Each move faces the same test, so the window must not close.
  }
  if (offered.Beats(parent.position.player, parent.position.so_far)) {
    parent.best_move = move;
    if (table_ == nullptr) line = std::exchange(parent.line, Prepend(move, line));
  }
  Free(line);
  parent.position.so_far.Offer(parent.position.player, offered);
}

void GameTree::FollowBestMoves(Line& line) {
  if (table_ == nullptr) {
    for (uint32_t link = root_line_; link != 0; link = links_[link].next) {
      line.Play(links_[link].move);
    }
    return;
  }
  for (uint32_t move = root_move_; move != kNoMove;
       move = table_->BestMove(line.position(), MovesLeft(line.size()))) {
    line.Play(move);
  }
}

uint32_t GameTree::Prepend(uint32_t move, uint32_t line) {
  if (free_links_ == 0) {
    links_.push_back({});
    free_links_ = links_.size() - 1;
  }
  const uint32_t link = std::exchange(free_links_, links_[free_links_].next);
  links_[link] = {move, line};
  return link;
}

void GameTree::Free(uint32_t line) {
  while (line != 0) {
    const uint32_t next = std::exchange(links_[line].next, free_links_);
    free_links_ = std::exchange(line, next);
  }
}

double GameTree::Shown(Score score) const {
  // A tie check's window is the least step away from a score, which a person need not see.
  if (tie_ && (score == *tie_ - 1 || score == *tie_ + 1)) score = *tie_;
  return TracedValue(score, limit_ != kUnlimited && search_.heuristic != nullptr);
}

Node GameTree::Describe(size_t child, Window window) const {
  Node node{.id = children_[child].id, .depth = path_.size(), .state = StateOf(child)};
  node.cost = static_cast<double>(path_.size());
  if (child != 0) {
    node.parent = children_[path_.back().child].id;
    node.parent_state = StateOf(path_.back().child);
    node.move = children_[child].move;
  }
  if (window.alpha > -kWonNow) node.alpha = Shown(window.alpha);
  if (window.beta < kWonNow) node.beta = Shown(window.beta);
  return node;
}

void GameTree::Trace(NodeEvent event, size_t child, Window window, std::optional<Score> score,
                     std::string_view why) {
  if (!search_.Wants(event)) return;
  Node node = Describe(child, window);
  node.event = event;
  node.why = why;
  if (score) node.value = Shown(*score);
  const std::string deepest_first = fmt::format("{:016x}", ~node.depth);
  if (event == NodeEvent::kGenerated) node.frontier_key = deepest_first;
  search_.Emit(node);
}

void GameTree::TraceValue(size_t child, Bounds value, Window window) {
  if (!search_.Wants(NodeEvent::kValue)) return;
  const Score score = Returned(value, window);
  std::string why = IsWin(score) ? DescribeScore(score) : "";
  if (!value.exact()) why = score == value.high ? "at most" : "at least";
  Trace(NodeEvent::kValue, child, window, score, why);
}

void GameTree::TraceIteration(std::string_view why) {
  if (!search_.Wants(NodeEvent::kIteration)) return;
  search_.Emit({.event = NodeEvent::kIteration, .why = why, .bound = search_.progress.bound});
}

}  // namespace puzzled::search::games
