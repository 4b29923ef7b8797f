// Monte Carlo tree search with UCT, after Russell and Norvig, 4th edition, figure 5.11.
//
//   for each playout:
//     leaf   = SELECT: from the root, follow the child with the highest UCB1
//     child  = EXPAND: a new child of the leaf
//     result = SIMULATE: play at random from the child to the end of the game
//     BACK-PROPAGATE: add the result to the child and to every node above it
//   return the move that has had the most playouts
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>

#include "search/games/report.h"
#include "search/random.h"
#include "search/strategies/strategies.h"

namespace puzzled::search {
namespace games {
namespace {

constexpr uint64_t kDefaultPlayouts = 10'000;
// Random play may never end; a playout this long is called a draw.
constexpr uint64_t kLongestPlayout = 1'000;

// Rewards are for player 0: 1 for a win, -1 for a loss.
double RewardOf(Score score) { return (score > 0) - (score < 0); }

class MonteCarloTree {
 public:
  explicit MonteCarloTree(Search& search) : search_(search) {
    states_.append(model_.Starts());
    nodes_.push_back({.status = model_.TestOne(model_.Starts())});
  }

  // Proves the result without playouts if the game is over, or can be won with one move.
  bool ProveAtOnce() {
    GameResult& game = *search_.result.game;
    if (MayExpand(0)) AddChildren(0);
    if (nodes_[0].status != Status::kOpen) {
      game = ProvedResult(game.player, FinalScore(nodes_[0].status));
      return true;
    }
    for (size_t child = 1; child < nodes_.size(); ++child) {
      if (nodes_[child].status == Status::kOpen &&
          CannotMove(model_, StateOf(child), successors_)) {
        nodes_[child].status = LossFor(model_.Turn(StateOf(child)));
      }
      if (nodes_[child].status != LossFor(1 - game.player)) continue;
      if (!game.proved) game = ProvedResult(game.player, WinIn(game.player, 1));
      game.best.push_back(nodes_[child].move);
    }
    return game.proved;
  }

  size_t Select() {
    size_t node = 0;
    while (nodes_[node].children > 0) node = HighestUcb1(node);
    return node;
  }

  // A leaf gets its children only after one playout of its own.
  size_t Expand(size_t leaf) {
    if (nodes_[leaf].visits > 0 && MayExpand(leaf)) AddChildren(leaf);
    return nodes_[leaf].children > 0 ? HighestUcb1(leaf) : leaf;
  }

  double Simulate(size_t node) {
    playing_.assign(StateOf(node).begin(), StateOf(node).end());
    Status status = nodes_[node].status;
    uint64_t left = std::min(kLongestPlayout, search_.budget.limits().depth - nodes_[node].depth);
    for (; status == Status::kOpen && left > 0; --left) {
      Generate(playing_);
      if (successors_.size() == 0) return RewardOf(WinIn(1 - model_.Turn(playing_), 0));
      const size_t pick = random_.Below(successors_.size());
      std::ranges::copy(successors_.state(pick), playing_.begin());
      status = successors_.status(pick);
    }
    return status == Status::kOpen ? 0 : RewardOf(FinalScore(status));
  }

  void BackPropagate(size_t node, double reward) {
    for (;; node = nodes_[node].parent) {
      ++nodes_[node].visits;
      nodes_[node].reward += reward;
      Trace(NodeEvent::kValue, node);
      if (node == 0) return;
    }
  }

  // The move that was tried most is the one to trust.
  void NoteBestMove() {
    if (nodes_[0].children == 0) return;
    GameResult& game = *search_.result.game;
    const TreeNode& best = nodes_[MostVisited(0)];
    game.best.assign(1, best.move);
    game.estimate = MeanFor(game.player, best);
  }

  void FollowMostVisited(Line& line) {
    for (size_t node = 0; nodes_[node].children > 0;) {
      node = MostVisited(node);
      line.Play(nodes_[node].move);
    }
  }

 private:
  struct TreeNode {
    size_t parent;
    size_t first_child;
    uint64_t visits;
    double reward;  // The sum over its visits.
    uint32_t children;
    uint32_t depth;
    uint32_t move;
    Status status;
  };

  static double MeanFor(int player, const TreeNode& node) {
    if (node.reward == 0) return 0;
    return (player == 0 ? node.reward : -node.reward) / static_cast<double>(node.visits);
  }

  States StateOf(size_t node) const { return {states_.data() + node * words_, words_}; }
  bool MayExpand(size_t node) const {
    return nodes_[node].status == Status::kOpen &&
           nodes_[node].depth < search_.budget.limits().depth;
  }

  // UCB1: the mean reward, scaled to 0..1, and a bonus for moves that were seldom tried.
  size_t HighestUcb1(size_t parent) {
    const TreeNode& from = nodes_[parent];
    const int player = model_.Turn(StateOf(parent));
    const double log_visits = std::log(static_cast<double>(from.visits + 1));
    const auto ucb1 = [&](const TreeNode& child) {
      if (child.status == LossFor(1 - player)) return std::numeric_limits<double>::infinity();
      if (child.visits == 0) return std::numeric_limits<double>::max();
      return (1 + MeanFor(player, child)) / 2 +
             std::numbers::sqrt2 * std::sqrt(log_visits / static_cast<double>(child.visits));
    };
    search_.budget.Tick(from.children);
    return BestChild(from, ucb1);
  }

  size_t MostVisited(size_t parent) {
    return BestChild(nodes_[parent], [](const TreeNode& child) { return child.visits; });
  }

  template <typename Rate>
  size_t BestChild(const TreeNode& parent, Rate rate) {
    const TreeNode* first = &nodes_[parent.first_child];
    return std::ranges::max_element(first, first + parent.children, {}, rate) - nodes_.data();
  }

  void Generate(States state) {
    search_.budget.CountExpanded();
    model_.Expand(state, {.status = true}, successors_);
    search_.progress.generated += successors_.size();
  }

  void AddChildren(size_t node) {
    Generate(StateOf(node));
    Trace(NodeEvent::kExpanded, node);
    if (successors_.size() == 0) nodes_[node].status = LossFor(model_.Turn(StateOf(node)));
    nodes_[node].first_child = nodes_.size();
    for (size_t i = 0; i < successors_.size(); ++i) {
      states_.append(successors_.state(i));
      nodes_.push_back({.parent = node,
                        .depth = nodes_[node].depth + 1,
                        .move = successors_.move(i),
                        .status = successors_.status(i)});
      Trace(NodeEvent::kGenerated, nodes_.size() - 1);
    }
    nodes_[node].children = successors_.size();
    search_.progress.depth = std::max<uint64_t>(search_.progress.depth, nodes_[node].depth + 1);
  }

  void Trace(NodeEvent event, size_t index) {
    if (!search_.Wants(event)) return;
    const TreeNode& at = nodes_[index];
    Node node{.event = event, .id = index + 1, .depth = at.depth, .state = StateOf(index)};
    node.cost = at.depth;
    if (index != 0) {
      node.parent = at.parent + 1;
      node.parent_state = StateOf(at.parent);
      node.move = at.move;
    }
    const std::string visits = "visit " + std::to_string(at.visits);
    if (event == NodeEvent::kValue) {
      node.value = MeanFor(0, at);
      node.why = visits;
    }
    search_.Emit(node);
  }

  Search& search_;
  Model& model_ = search_.model;
  size_t words_ = model_.traits().words;
  Array<TreeNode> nodes_{search_.budget};
  Array<Word> states_{search_.budget};
  Successors successors_{words_, search_.budget};
  State playing_;
  Random random_{search_.options.seed};
};

}  // namespace
}  // namespace games

Outcome MonteCarlo(Search& search) {
  games::BeginGame(search);
  games::MonteCarloTree tree(search);
  games::Line line(search);
  if (tree.ProveAtOnce()) {
    if (!search.result.game->best.empty()) line.Play(search.result.game->best[0]);
    line.Report();
    return games::Proved(search);
  }

  const uint64_t playouts = search.options.playouts.value_or(games::kDefaultPlayouts);
  for (uint64_t i = 0; i < playouts; ++i) {
    search.budget.Tick();
    const size_t leaf = tree.Select();
    const size_t child = tree.Expand(leaf);
    const double result = tree.Simulate(child);
    tree.BackPropagate(child, result);
    tree.NoteBestMove();  // Each time, so that a limit keeps it.
  }
  tree.FollowMostVisited(line);
  line.Report();
  search.result.message = "The move is the best in " + std::to_string(playouts) +
                          " random playouts, which prove nothing.";
  return Outcome::kGaveUp;
}

}  // namespace puzzled::search
