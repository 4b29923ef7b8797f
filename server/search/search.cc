#include "search/search.h"

#include <new>

namespace puzzled::search {

void Run(const Strategy& strategy, Search& search) {
  Result& result = search.result;
  try {
    const std::optional<Outcome> limit = CatchLimit([&] { result.outcome = strategy.run(search); });
    if (!limit) return;
    result.outcome = *limit;
    if (!result.game && result.solution_count != "0") {
      search.Note("The search was stopped early, so there may be more solutions.");
    }
  } catch (const RuleError& error) {
    result.outcome = Outcome::kRuleError;
    result.message = error.what();
    result.error = error.details();
  } catch (const std::bad_alloc&) {
    throw Stopped(StopReason::kServerMemory);
  }
}

AnswerKind AnswerKindOf(const Traits& traits) {
  if (traits.kind == Kind::kGame) return AnswerKind::kGame;
  if (traits.kind == Kind::kBlind)
    return traits.observes ? AnswerKind::kBranchingPlan : AnswerKind::kBlindPath;
  return traits.chooses || traits.any_start ? AnswerKind::kPolicy : AnswerKind::kPath;
}

void Search::Note(std::string_view sentence) {
  if (!result.message.empty()) result.message += ' ';
  result.message += sentence;
}

}  // namespace puzzled::search
