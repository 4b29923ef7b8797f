// What the command line asked for, and the commands that carry it out.
#pragma once

#include <optional>
#include <string>

#include "cli/connection/server.h"
#include "cli/output/text.h"

namespace puzzled::cli {

// Anything longer would bury what a person is looking for, so it is shortened unless asked for.
inline constexpr size_t kShortPathSteps = 100;
inline constexpr size_t kShortListLines = 400;

struct Arguments {
  ServerAddress server;
  // Every command takes its puzzle, start, goal, limits and strategy from here.
  v1::SolveRequest request;
  std::string puzzle;  // As it was typed.

  bool json = false;
  bool csv = false;
  bool whole = false;  // Shorten nothing.
  std::optional<bool> pictures;

  v1::TraceLevel trace = v1::TRACE_LEVEL_OFF;  // What to print; a file may need more.
  bool frontier = false;
  std::string dot_file;
  std::string posthoc_file;

  std::string starts_file;
  std::string plan;  // A file or a folder.
  bool skip_cheapest = false;
  Lines strategies;
  Lines heuristics;
  Lines history;
  bool rate = false;
  std::string side;

  std::string name;
  std::string etag;
  bool create_only = false;
  bool source_only = false;

  bool WantsPictures() const { return pictures.value_or(!json); }

  // Another call's request, with those fields that it shares with `request`.
  template <typename Request>
  Request Make() const {
    Request made;
    *made.mutable_puzzle() = request.puzzle();
    made.set_start(request.start());
    if constexpr (requires { made.goal(); }) made.set_goal(request.goal());
    if constexpr (requires { made.pictures(); }) made.set_pictures(WantsPictures());
    if constexpr (requires { made.limits(); }) {
      *made.mutable_limits() = request.limits();
      made.set_engine(request.engine());
    }
    return made;
  }
};

ExitCode Solve(const Arguments& arguments);
ExitCode Explore(const Arguments& arguments);
ExitCode SolveBatch(const Arguments& arguments);
ExitCode Compare(const Arguments& arguments);

ExitCode Verify(const Arguments& arguments);
ExitCode VerifyBatch(const Arguments& arguments);
ExitCode Audit(const Arguments& arguments);
ExitCode Moves(const Arguments& arguments);
ExitCode Play(const Arguments& arguments);

ExitCode Check(const Arguments& arguments);
ExitCode Show(const Arguments& arguments);
ExitCode List(const Arguments& arguments);
ExitCode Strategies(const Arguments& arguments);
ExitCode Put(const Arguments& arguments);
ExitCode Delete(const Arguments& arguments);
ExitCode New(const Arguments& arguments);

// Steps that several commands share.
void LoadPuzzleFile(const std::string& path, v1::PuzzleSpec& puzzle);
// Throws the puzzle's faults, if it has any.
v1::Puzzle DescribePuzzle(Server& server, const Arguments& arguments);
v1::VerifyResponse VerifyFile(Server& server, const Arguments& arguments, const std::string& path);
ExitCode CodeOf(const v1::VerifyResponse& verdict);
void PrintMoves(const v1::ListMovesResponse& moves, bool whole);

}  // namespace puzzled::cli
