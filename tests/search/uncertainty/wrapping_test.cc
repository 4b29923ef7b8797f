// A wrapper around the native engine, or around a blind puzzle's beliefs, changes nothing.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "compiler/engine.h"
#include "grading/audit.h"
#include "language/problem.h"
#include "search/search.h"
#include "search/uncertainty/belief_model.h"
#include "support/forwarding_model.h"

namespace puzzled::search {
namespace {

struct WrappedRun {
  std::string figures;
  uint64_t descents = 0;
};

// `strategy` may also be "audit".
WrappedRun RunBuiltIn(const std::string& name, const std::vector<language::Argument>& arguments,
                      const std::string& start, const std::string& strategy, bool wrapped) {
  std::stringstream source;
  source << std::ifstream(PUZZLED_SOURCE_DIR "/server/puzzles/" + name + ".puzzle").rdbuf();
  Budget budget({.nodes = 250'000});
  const auto instance =
      std::make_shared<language::Instance>(language::Check(source.str(), name), arguments, budget);
  std::unique_ptr<Model> model = compiler::Specialise(instance, budget, {.descent = true})
                                     ->Start(language::MakeProblem(*instance, {start}, {}, budget),
                                             EngineChoice::kNative, budget);
  std::unique_ptr<Model> world;
  if (model->traits().kind == Kind::kBlind) {
    world = std::move(model);
    if (wrapped) world = std::make_unique<test::ForwardingModel>(std::move(world));
    model = std::make_unique<BeliefModel>(*world, budget);
  }
  Model& inner = *model;
  test::ForwardingModel wrapper(std::move(model));
  Observer nobody;
  Search search{wrapped ? wrapper : inner, {.strategy = strategy}, budget, nobody};
  if (strategy == "audit") {
    search.result.cost = grading::Audit(search.model, budget).cheapest_cost;
  } else {
    Run(ChooseStrategy(search), search);
  }
  return {fmt::format("outcome {} cost {} expanded {} generated {}",
                      static_cast<int>(search.result.outcome), search.result.cost.value_or(-1),
                      budget.expanded(), search.progress.generated),
          wrapper.descents()};
}

TEST(Wrapping, KeepsTheNativeEnginesDescent) {
  const std::vector<language::Argument> fifteen = {{.name = "size", .bytes = "4"}};
  const std::string korf_79 = "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15";
  const WrappedRun wrapped = RunBuiltIn("tiles", fifteen, korf_79, "idastar", true);
  EXPECT_EQ(wrapped.figures, RunBuiltIn("tiles", fifteen, korf_79, "idastar", false).figures);
  EXPECT_GT(wrapped.descents, 0);
}

TEST(Wrapping, KeepsWhatAndOrAndTheAuditKnowOfBeliefs) {
  const std::vector<language::Argument> four = {{.name = "coins", .bytes = "4"}};
  for (const char* strategy : {"and-or", "audit"}) {
    const std::string figures = RunBuiltIn("coins", four, "", strategy, true).figures;
    EXPECT_EQ(figures, RunBuiltIn("coins", four, "", strategy, false).figures);
    // Two weighings can find the odd coin among no more than three, so four need three.
    EXPECT_NE(figures.find("cost 3 "), std::string::npos) << figures;
  }
}

}  // namespace
}  // namespace puzzled::search
