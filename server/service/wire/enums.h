// Which of the API's enum values stands for which of the server's.
#pragma once

#include <fmt/core.h>

#include <array>
#include <utility>

#include "grading/verify.h"
#include "model/puzzle.h"
#include "puzzled/v1/grading.pb.h"
#include "search/search.h"
#include "service/wire/errors.h"

namespace puzzled::service {

// Where two rows share the server's value, the first is the one that is sent.
template <typename Inner, typename Wire, size_t kRows>
struct EnumTable {
  std::array<std::pair<Inner, Wire>, kRows> rows;

  Wire ToWire(Inner value) const {
    for (const auto& [inner, wire] : rows) {
      if (inner == value) return wire;
    }
    return Wire{};
  }

  Inner FromWire(Wire value) const {
    for (const auto& [inner, wire] : rows) {
      if (wire == value) return inner;
    }
    throw Refusal(Code::kInvalidArgument,
                  fmt::format("this server knows no {} numbered {}",
                              std::string(google::protobuf::GetEnumDescriptor<Wire>()->name()),
                              static_cast<int>(value)));
  }
};

template <typename Inner, typename Wire, size_t kRows>
constexpr EnumTable<Inner, Wire, kRows> Pairing(std::pair<Inner, Wire> (&&rows)[kRows]) {
  return {std::to_array(std::move(rows))};
}

inline constexpr auto kKinds = Pairing<Kind, v1::PuzzleKind>({
    {Kind::kPuzzle, v1::PUZZLE_KIND_PUZZLE},
    {Kind::kBlind, v1::PUZZLE_KIND_BLIND},
    {Kind::kGame, v1::PUZZLE_KIND_GAME},
});

inline constexpr auto kParamKinds = Pairing<Puzzle::Parameter::Type, v1::ParamKind>({
    {Puzzle::Parameter::Type::kBool, v1::PARAM_KIND_BOOLEAN},
    {Puzzle::Parameter::Type::kInteger, v1::PARAM_KIND_INTEGER},
    {Puzzle::Parameter::Type::kDecimal, v1::PARAM_KIND_DECIMAL},
    {Puzzle::Parameter::Type::kText, v1::PARAM_KIND_TEXT},
    {Puzzle::Parameter::Type::kList, v1::PARAM_KIND_LIST},
    {Puzzle::Parameter::Type::kTable, v1::PARAM_KIND_TABLE},
    {Puzzle::Parameter::Type::kDict, v1::PARAM_KIND_DICT},
});

inline constexpr auto kTasks = Pairing<search::AnswerKind, v1::Task>({
    {search::AnswerKind::kPath, v1::TASK_PATH},
    {search::AnswerKind::kBlindPath, v1::TASK_BLIND_PATH},
    {search::AnswerKind::kPolicy, v1::TASK_POLICY},
    {search::AnswerKind::kBranchingPlan, v1::TASK_BRANCHING_PLAN},
    {search::AnswerKind::kGame, v1::TASK_GAME},
});

inline constexpr auto kStatuses = Pairing<Status, v1::StateStatus>({
    {Status::kOpen, v1::STATE_STATUS_OPEN},
    {Status::kWin, v1::STATE_STATUS_WIN},
    {Status::kLose, v1::STATE_STATUS_LOSE},
    {Status::kPlayer0Wins, v1::STATE_STATUS_FIRST_PLAYER_WINS},
    {Status::kPlayer1Wins, v1::STATE_STATUS_SECOND_PLAYER_WINS},
    {Status::kDraw, v1::STATE_STATUS_DRAW},
});

inline constexpr auto kEngines = Pairing<EngineChoice, v1::Engine>({
    {EngineChoice::kAuto, v1::ENGINE_AUTO},
    {EngineChoice::kAuto, v1::ENGINE_UNSPECIFIED},
    {EngineChoice::kEvaluator, v1::ENGINE_EVALUATOR},
    {EngineChoice::kNative, v1::ENGINE_NATIVE},
});

inline constexpr auto kOutcomes = Pairing<search::Outcome, v1::Outcome>({
    {search::Outcome::kSolved, v1::OUTCOME_SOLVED},
    {search::Outcome::kUnsolvable, v1::OUTCOME_UNSOLVABLE},
    {search::Outcome::kGaveUp, v1::OUTCOME_GAVE_UP},
    {search::Outcome::kNodeLimit, v1::OUTCOME_NODE_LIMIT},
    {search::Outcome::kDepthLimit, v1::OUTCOME_DEPTH_LIMIT},
    {search::Outcome::kTimeLimit, v1::OUTCOME_TIME_LIMIT},
    {search::Outcome::kMemoryLimit, v1::OUTCOME_MEMORY_LIMIT},
    {search::Outcome::kRuleError, v1::OUTCOME_RULE_ERROR},
});

inline constexpr auto kGameValues = Pairing<search::GameValue, v1::GameValue>({
    {search::GameValue::kWin, v1::GAME_VALUE_WIN},
    {search::GameValue::kLoss, v1::GAME_VALUE_LOSS},
    {search::GameValue::kDraw, v1::GAME_VALUE_DRAW},
    {search::GameValue::kUnknown, v1::GAME_VALUE_UNKNOWN},
});

inline constexpr auto kNodeEvents = Pairing<search::NodeEvent, v1::NodeEvent>({
    {search::NodeEvent::kExpanded, v1::NODE_EVENT_EXPANDED},
    {search::NodeEvent::kGenerated, v1::NODE_EVENT_GENERATED},
    {search::NodeEvent::kDuplicate, v1::NODE_EVENT_DUPLICATE},
    {search::NodeEvent::kIteration, v1::NODE_EVENT_ITERATION},
    {search::NodeEvent::kGoal, v1::NODE_EVENT_GOAL},
    {search::NodeEvent::kReopened, v1::NODE_EVENT_REOPENED},
    {search::NodeEvent::kLosing, v1::NODE_EVENT_LOSING},
    {search::NodeEvent::kIllegal, v1::NODE_EVENT_ILLEGAL},
    {search::NodeEvent::kCutOff, v1::NODE_EVENT_CUT_OFF},
    {search::NodeEvent::kValue, v1::NODE_EVENT_VALUE},
});

inline constexpr auto kFrontierKinds = Pairing<search::FrontierKind, v1::FrontierKind>({
    {search::FrontierKind::kOther, v1::FRONTIER_KIND_UNSPECIFIED},
    {search::FrontierKind::kQueue, v1::FRONTIER_KIND_QUEUE},
    {search::FrontierKind::kStack, v1::FRONTIER_KIND_STACK},
    {search::FrontierKind::kPriorityQueue, v1::FRONTIER_KIND_PRIORITY_QUEUE},
});

inline constexpr auto kBoundKinds = Pairing<search::BoundKind, v1::BoundKind>({
    {search::BoundKind::kNone, v1::BOUND_KIND_UNSPECIFIED},
    {search::BoundKind::kDepth, v1::BOUND_KIND_DEPTH},
    {search::BoundKind::kCost, v1::BOUND_KIND_COST},
});

inline constexpr auto kGoalTests = Pairing<search::GoalTest, v1::GoalTest>({
    {search::GoalTest::kOnExpansion, v1::GOAL_TEST_EXPANSION},
    {search::GoalTest::kOnExpansion, v1::GOAL_TEST_UNSPECIFIED},
    {search::GoalTest::kOnGeneration, v1::GOAL_TEST_GENERATION},
});

inline constexpr auto kTieBreaks = Pairing<search::TieBreak, v1::TieBreak>({
    {search::TieBreak::kDefault, v1::TIE_BREAK_UNSPECIFIED},
    {search::TieBreak::kOldest, v1::TIE_BREAK_OLDEST},
    {search::TieBreak::kNewest, v1::TIE_BREAK_NEWEST},
    {search::TieBreak::kLowestEstimate, v1::TIE_BREAK_LOWEST_ESTIMATE},
    {search::TieBreak::kAlphabetical, v1::TIE_BREAK_ALPHABETICAL},
});

inline constexpr auto kOrders = Pairing<search::SuccessorOrder, v1::SuccessorOrder>({
    {search::SuccessorOrder::kFile, v1::SUCCESSOR_ORDER_FILE},
    {search::SuccessorOrder::kFile, v1::SUCCESSOR_ORDER_UNSPECIFIED},
    {search::SuccessorOrder::kReversed, v1::SUCCESSOR_ORDER_REVERSED},
    {search::SuccessorOrder::kAlphabetical, v1::SUCCESSOR_ORDER_ALPHABETICAL},
    {search::SuccessorOrder::kRandom, v1::SUCCESSOR_ORDER_RANDOM},
});

inline constexpr auto kDuplicates = Pairing<search::Duplicates, v1::Duplicates>({
    {search::Duplicates::kDefault, v1::DUPLICATES_UNSPECIFIED},
    {search::Duplicates::kTree, v1::DUPLICATES_TREE},
    {search::Duplicates::kPath, v1::DUPLICATES_PATH},
    {search::Duplicates::kGraph, v1::DUPLICATES_GRAPH},
    {search::Duplicates::kClosed, v1::DUPLICATES_CLOSED},
});

inline constexpr auto kSolutionModes = Pairing<search::Solutions, v1::SolutionMode>({
    {search::Solutions::kCheapest, v1::SOLUTION_MODE_FIRST},
    {search::Solutions::kCheapest, v1::SOLUTION_MODE_UNSPECIFIED},
    {search::Solutions::kCheapest, v1::SOLUTION_MODE_ALL},
    {search::Solutions::kCount, v1::SOLUTION_MODE_COUNT},
    {search::Solutions::kGoals, v1::SOLUTION_MODE_GOALS},
});

inline constexpr auto kTraceLevels = Pairing<search::TraceLevel, v1::TraceLevel>({
    {search::TraceLevel::kOff, v1::TRACE_LEVEL_OFF},
    {search::TraceLevel::kExpanded, v1::TRACE_LEVEL_EXPANDED},
    {search::TraceLevel::kFull, v1::TRACE_LEVEL_FULL},
});

inline constexpr auto kAnswers = Pairing<grading::Answer, v1::Verdict>({
    {grading::Answer::kNotApplicable, v1::VERDICT_UNSPECIFIED},
    {grading::Answer::kYes, v1::VERDICT_YES},
    {grading::Answer::kNo, v1::VERDICT_NO},
    {grading::Answer::kUnknown, v1::VERDICT_UNKNOWN},
});

inline constexpr auto kFaults = Pairing<grading::Fault, v1::PlanFault>({
    {grading::Fault::kUnknownAction, v1::PLAN_FAULT_UNKNOWN_ACTION},
    {grading::Fault::kIllegal, v1::PLAN_FAULT_ILLEGAL},
    {grading::Fault::kLoses, v1::PLAN_FAULT_LOSES},
    {grading::Fault::kGoesOn, v1::PLAN_FAULT_GOES_ON},
    {grading::Fault::kStopsShort, v1::PLAN_FAULT_STOPS_SHORT},
    {grading::Fault::kNeverEnds, v1::PLAN_FAULT_NEVER_ENDS},
});

}  // namespace puzzled::service
