// One request's puzzle on its way to being searched: loaded, then started, then reported on.
#pragma once

#include <memory>
#include <optional>

#include "compiler/engine.h"
#include "language/problem.h"
#include "puzzled/v1/search.pb.h"
#include "search/events.h"
#include "search/uncertainty/belief_model.h"
#include "service/handlers/call.h"
#include "service/handlers/loading.h"
#include "service/wire/state_writer.h"

namespace puzzled::service {

// Whether a blind puzzle is seen as its solver sees it, or state by state.
enum class View : uint8_t { kSolver, kWorld };

// Loading has a budget of its own, so that a search's time and memory do not depend on whether its
// rules were in the cache.
class Session {
 public:
  Session(Call& call, Host& host, const v1::Limits& asked);

  void Load(const PuzzleFile& puzzle, const v1::PuzzleSpec& spec);
  void Pose(const language::StateInput& start, const std::string& goal);
  void Start(v1::Engine engine, View view);

  // All three, for any request that has the fields.
  template <typename Request>
  void Prepare(const Request& request, const std::string& goal, View view) {
    Load(FindPuzzle(call_, request.puzzle()), request.puzzle());
    Pose(ReadStart(request.start(), request.start_state()), goal);
    Start(request.engine(), view);
  }

  const Limits& limits() const { return limits_; }
  bool loaded() const { return rules_ != nullptr; }
  const language::Instance& instance() const { return rules_->instance(); }
  language::Problem& problem() { return problem_; }  // Between `Pose` and `Start`.

  // These need `Start`.
  Budget& budget() { return *budget_; }
  Model& model() { return beliefs_ ? static_cast<Model&>(*beliefs_) : *engine_; }
  StateWriter Writer() { return {instance(), model(), beliefs(), *budget_}; }

  // For what is said after a search, whose own budget may be spent.
  StateWriter AfterwordWriter() { return {instance(), model(), beliefs(), afterword_budget()}; }
  void WriteGame(const search::GameResult& game, v1::GameResult& out);

  // These may be called at any stage.
  bool native() const { return engine_ && engine_->native(); }
  std::string compile_failure() const { return engine_ ? engine_->compile_failure() : ""; }
  void WriteStats(v1::Stats& out) const;

  // The result for the exception that is being handled, if it is a limit or a rule error. Any
  // other is thrown on.
  search::Result ResultOfException() const;

  // Writes the ending that every answer has into `out`, and into the log.
  template <typename Answer>
  void Conclude(search::Outcome outcome, const std::string& message,
                const std::optional<RuleError::Details>& error, Answer& out) const {
    out.set_message(Clip(message));
    if (error) WriteRuleError(*error, *out.mutable_error());
    WriteStats(*out.mutable_stats());
    out.set_outcome(Record(outcome, out.stats()));
  }

 private:
  const search::BeliefModel* beliefs() const { return beliefs_ ? &*beliefs_ : nullptr; }
  Budget& afterword_budget();
  v1::Outcome Record(search::Outcome outcome, const v1::Stats& stats) const;
  static void WriteRuleError(const RuleError::Details& error, v1::RuleError& out);

  Call& call_;
  Host& host_;
  Limits limits_;
  Budget loading_budget_;
  std::optional<Budget> budget_;
  std::optional<Budget> afterword_budget_;
  std::shared_ptr<const compiler::Rules> rules_;
  language::Problem problem_;
  std::unique_ptr<compiler::Engine> engine_;
  std::optional<search::BeliefModel> beliefs_;
};

}  // namespace puzzled::service
