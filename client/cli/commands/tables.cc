// The commands that run many searches and write a row for each: `puzzle compare`, and the batch
// forms of `solve` and `verify`.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/arguments/arguments.h"
#include "cli/files.h"
#include "cli/output/describe.h"
#include "cli/output/terminal.h"

namespace puzzled::cli {
namespace {

// Some strategies never finish on some puzzles, and one must not hold up the whole comparison.
constexpr int kCompareSeconds = 5;

using Record = std::map<std::string, std::string>;

// Writes each record as soon as it is known, as CSV or as JSON.
class RecordWriter {
 public:
  RecordWriter(Lines columns, bool json) : columns_(std::move(columns)), json_(json) {
    if (!json) Write(CsvRow(columns_));
  }

  void Add(Record record) {
    static const std::set<std::string> kNotText = {
        "line",      "cost",    "steps",      "optimal",   "expanded",
        "generated", "seconds", "peak_bytes", "best_cost", "failed_step"};
    Lines cells;
    for (const std::string& column : columns_) {
      std::string& cell = record[column];
      if (json_ && cell.empty()) {
        cell = "null";
      } else if (json_ && !kNotText.contains(column)) {
        cell = JsonString(cell);
      }
      cells.push_back(json_ ? fmt::format("\"{}\":{}", column, cell) : cell);
    }
    Write(json_ ? "{" + Joined(cells, ",") + "}\n" : CsvRow(cells));
    Flush();
  }

 private:
  Lines columns_;
  bool json_;
};

Lines SearchColumns(Lines first) {
  for (const char* column :
       {"strategy", "heuristic", "outcome", "cost", "steps", "optimal", "solutions", "value",
        "expanded", "generated", "seconds", "peak_bytes", "plan", "message"}) {
    first.emplace_back(column);
  }
  return first;
}

struct Attempt {
  Record record;
  v1::Result result;
  bool refused = false;
  ExitCode code = ExitCode::kBadInput;
};

// Bad input spoils only its own row. With the server gone, there is no point in going on.
Attempt TryRow(const std::function<void(Attempt&)>& work) {
  Attempt attempt;
  try {
    work(attempt);
  } catch (const Failure& failure) {
    if (failure.code() > ExitCode::kStopped) throw;
    attempt.refused = true;
    attempt.code = failure.code();
    attempt.record["outcome"] = "error";
    attempt.record["message"] = failure.what();
  }
  return attempt;
}

void RunSearch(Server& server, v1::SolveRequest request, bool whole, Attempt& attempt) {
  Record& record = attempt.record;
  Lines plan;
  uint64_t steps = 0;
  bool first_path = true;
  request.mutable_trace()->set_level(v1::TRACE_LEVEL_OFF);
  server.Solve(request, [&](const v1::SolveResponse& response) {
    if (response.has_started()) {
      record["strategy"] = response.started().strategy();
      record["heuristic"] = response.started().heuristic();
    }
    if (response.has_result()) attempt.result = response.result();
    if (!response.has_solution() || response.solution().has_policy() || !first_path) return;
    for (const v1::Step& step : response.solution().steps()) {
      if (++steps <= kShortPathSteps || whole) plan.push_back(step.action());
    }
    first_path = response.solution().more();
  });
  const v1::Result& result = attempt.result;
  attempt.code = CodeOf(result.outcome());
  record["outcome"] = Word(result.outcome());
  if (!first_path) record["steps"] = std::to_string(steps);
  if (steps > plan.size())
    plan.push_back(fmt::format("... {} left out", Counted(steps - plan.size(), "step")));
  record["plan"] = Joined(plan, ", ");
  if (result.has_game()) {
    record["value"] = Word(result.game().value());
  } else if (result.has_cost()) {
    record["cost"] = fmt::to_string(result.cost());
    record["optimal"] = fmt::to_string(result.optimal());
    record["solutions"] = result.solution_count();
  }
  record["expanded"] = std::to_string(result.stats().expanded());
  record["generated"] = std::to_string(result.stats().generated());
  record["seconds"] = fmt::format("{:.6f}", result.stats().seconds());
  record["peak_bytes"] = std::to_string(result.stats().peak_bytes());
  record["message"] = result.message();
  if (!Assumptions(result).empty()) {
    record["message"] =
        Trim(fmt::format("That is so{}. {}", Assumptions(result), result.message()));
  }
}

constexpr std::string_view kCsvSeparators = ",;\t";

// A spreadsheet that saves one column quotes the cells that hold commas, and may pad the rows.
std::string WithoutCsvWrapping(std::string_view line) {
  line = Trim(line.substr(0, line.find_last_not_of(",; \t") + 1));
  const CsvCell first = CsvReader(line, kCsvSeparators).NextCell();
  return first.ends_row && first.quoting == Quoting::kWhole ? first.text : std::string(line);
}

Lines CsvCells(std::string_view line) { return CsvReader(line, kCsvSeparators).NextRow(); }

bool AreVariables(const Lines& names, const v1::Puzzle& puzzle) {
  return std::all_of(names.begin(), names.end(), [&](const std::string& name) {
    return std::any_of(puzzle.variables().begin(), puzzle.variables().end(),
                       [&](const v1::Variable& variable) { return variable.name() == name; });
  });
}

// Under a header, the columns need not be in the order of the file's variables.
std::string NamedByHeader(const std::string& start, const Lines& header) {
  Lines cells = CsvCells(start);
  if (cells.size() != header.size() || start.find('=') != std::string::npos) return start;
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = header[i] + "=" + cells[i];
  return Joined(cells, ", ");
}

ExitCode SolveStarts(Server& server, const Arguments& arguments) {
  const Lines lines = SplitLines(ReadText(arguments.starts_file));
  const v1::Puzzle puzzle = DescribePuzzle(server, arguments);
  Lines header;
  RecordWriter writer(SearchColumns({"line", "start"}), arguments.json);
  std::optional<ExitCode> worst;
  v1::SolveRequest request = arguments.request;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string start = WithoutCsvWrapping(lines[i]);
    if (start.empty()) continue;
    if (header.empty() && AreVariables(CsvCells(start), puzzle)) {
      header = CsvCells(start);
      continue;
    }
    request.set_start(NamedByHeader(start, header));
    ShowStatus(fmt::format("Solving line {} of {}", i + 1, lines.size()));
    Attempt attempt =
        TryRow([&](Attempt& row) { RunSearch(server, request, arguments.whole, row); });
    // A board may begin with a wall, so a comment is what begins with '#' and is no start.
    if (attempt.refused && start.starts_with('#')) continue;
    attempt.record["line"] = std::to_string(i + 1);
    attempt.record["start"] = request.start();
    writer.Add(attempt.record);
    worst = std::max(worst.value_or(attempt.code), attempt.code);
  }
  if (!worst) throw BadInput(arguments.starts_file + " holds no starts");
  return *worst;
}

ExitCode ForEachFile(const Lines& files, const Lines& columns, bool json,
                     const std::function<void(const std::string&, Attempt&)>& work) {
  RecordWriter writer(columns, json);
  ExitCode worst = ExitCode::kGood;
  for (const std::string& path : files) {
    Attempt attempt = TryRow([&](Attempt& row) { work(path, row); });
    attempt.record["file"] = path;
    writer.Add(attempt.record);
    worst = std::max(worst, attempt.code);
  }
  return worst;
}

Lines SplitAtCommas(const Lines& lists) {
  Lines names = SplitLines(Replaced(Replaced(Joined(lists, ","), " ", ""), ",", "\n"));
  std::erase(names, "");
  return names;
}

void RequireAmong(const Lines& names, const Lines& known, std::string_view kind) {
  for (const std::string& name : names) {
    if (std::count(known.begin(), known.end(), name) > 0) continue;
    throw BadInput(fmt::format("'{}' is not a {} for this puzzle{}\nIt has: {}", name, kind,
                               DidYouMean(name, known), Joined(known, ", ")));
  }
}

// The strategies to compare, each with every heuristic that it can use.
std::vector<v1::StrategyOptions> Contenders(Server& server, const Arguments& arguments) {
  const v1::Puzzle puzzle = DescribePuzzle(server, arguments);
  const Lines fitting(puzzle.strategies().begin(), puzzle.strategies().end());
  const Lines declared(puzzle.heuristics().begin(), puzzle.heuristics().end());
  Lines names = SplitAtCommas(arguments.strategies);
  Lines heuristics = SplitAtCommas(arguments.heuristics);
  RequireAmong(names, fitting, "strategy");
  Lines usable = declared;
  usable.emplace_back("none");
  RequireAmong(heuristics, usable, "heuristic");
  if (names.empty()) names = fitting;
  if (heuristics.empty() && arguments.request.goal().empty()) heuristics = declared;
  if (heuristics.empty()) heuristics = {""};

  const v1::ListStrategiesResponse listing = server.ListStrategies();
  std::vector<v1::StrategyOptions> contenders;
  for (const std::string& name : names) {
    const v1::Strategy& strategy =
        *std::find_if(listing.strategies().begin(), listing.strategies().end() - 1,
                      [&](const v1::Strategy& each) { return each.name() == name; });
    // An option that belongs to other strategies is not held against this one.
    v1::StrategyOptions options = arguments.request.strategy();
    for (const v1::Strategy& other : listing.strategies()) {
      for (const std::string& own : other.options()) {
        const auto* field = options.GetDescriptor()->FindFieldByName(own);
        if (field != nullptr && own != "seed" &&
            std::count(strategy.options().begin(), strategy.options().end(), own) == 0) {
          options.GetReflection()->ClearField(&options, field);
        }
      }
    }
    options.set_name(name);
    for (const std::string& heuristic : strategy.uses_heuristic() ? heuristics : Lines{""}) {
      options.set_heuristic(heuristic);
      contenders.push_back(options);
    }
  }
  return contenders;
}

Lines ComparisonRow(Attempt& attempt) {
  const v1::Result& result = attempt.result;
  std::string optimal = result.optimal() ? "yes" : "";
  if (result.optimal() && !result.assumes().empty()) optimal = "if admissible";
  if (result.optimal() && result.assumes_reversible()) optimal = "if reversible";
  return {Printable(attempt.record["strategy"]),
          Printable(attempt.record["heuristic"]),
          attempt.record["outcome"],
          attempt.record["cost"].empty() ? attempt.record["value"] : Number(result.cost()),
          optimal,
          Grouped(result.stats().expanded()),
          Grouped(result.stats().generated()),
          Seconds(result.stats().seconds()),
          Bytes(result.stats().peak_bytes())};
}

}  // namespace

ExitCode SolveBatch(const Arguments& arguments) {
  if (arguments.trace != v1::TRACE_LEVEL_OFF || arguments.frontier || !arguments.dot_file.empty() ||
      !arguments.posthoc_file.empty()) {
    throw BadInput("a batch writes only its rows; trace one search at a time");
  }
  if (!arguments.starts_file.empty() && !arguments.request.start().empty()) {
    throw BadInput("give either --start or --starts");
  }
  Server server(arguments.server);
  if (!arguments.starts_file.empty()) return SolveStarts(server, arguments);
  Lines files = FilesUnder(arguments.puzzle);
  std::erase_if(files, [](const std::string& path) {
    return Lower(path).find(".puzzle") == std::string::npos;
  });
  if (files.empty()) throw BadInput(arguments.puzzle + " holds no .puzzle files");
  v1::SolveRequest request = arguments.request;
  return ForEachFile(files, SearchColumns({"file"}), arguments.json,
                     [&](const std::string& path, Attempt& attempt) {
                       ShowStatus("Solving " + Printable(path));
                       LoadPuzzleFile(path, *request.mutable_puzzle());
                       RunSearch(server, request, arguments.whole, attempt);
                     });
}

ExitCode VerifyBatch(const Arguments& arguments) {
  const Lines files = FilesUnder(arguments.plan);
  if (files.empty()) throw BadInput(arguments.plan + " holds no files");
  Server server(arguments.server);
  DescribePuzzle(server, arguments);
  const Lines columns = {"file",     "outcome",   "cost",        "steps",
                         "cheapest", "best_cost", "failed_step", "message"};
  return ForEachFile(
      files, columns, arguments.json, [&](const std::string& path, Attempt& attempt) {
        const v1::VerifyResponse verdict = VerifyFile(server, arguments, path);
        Record& record = attempt.record;
        attempt.code = CodeOf(verdict);
        record["outcome"] = attempt.code == ExitCode::kFails ? "invalid" : Word(verdict.outcome());
        if (verdict.valid()) {
          record["outcome"] = "valid";
          record["cost"] = fmt::to_string(verdict.cost());
          record["steps"] = std::to_string(verdict.length());
          if (verdict.cheapest() != v1::VERDICT_UNSPECIFIED)
            record["cheapest"] = Word(verdict.cheapest());
        }
        if (verdict.has_best_cost()) record["best_cost"] = fmt::to_string(verdict.best_cost());
        if (verdict.failure().step() > 0)
          record["failed_step"] = std::to_string(verdict.failure().step());
        record["message"] = verdict.message();
        for (const std::string& note : verdict.notes()) record["message"] += " " + note;
      });
}

ExitCode Compare(const Arguments& arguments) {
  Server server(arguments.server);
  const std::vector<v1::StrategyOptions> contenders = Contenders(server, arguments);
  v1::SolveRequest request = arguments.request;
  if (!request.limits().has_timeout())
    request.mutable_limits()->mutable_timeout()->set_seconds(kCompareSeconds);
  std::optional<RecordWriter> writer;
  if (arguments.csv || arguments.json) {
    Lines columns = SearchColumns({});
    std::erase(columns, "plan");
    writer.emplace(columns, arguments.json);
  }
  Rows rows = {{"Strategy", "Heuristic", "Outcome", "Cost", "Optimal", "Expanded", "Generated",
                "Time", "Memory"}};
  Lines notes;
  const auto print_table = [&] {
    if (!writer) {
      for (const std::string& line : Columns(rows, "lllrlrrrr")) Print(line);
    }
    for (const std::string& note : notes) Note(note);
  };
  ExitCode code = ExitCode::kGood;
  try {
    for (const v1::StrategyOptions& contender : contenders) {
      *request.mutable_strategy() = contender;
      ShowStatus(Printable("Running " + contender.name() + " " + contender.heuristic()));
      Attempt attempt = TryRow([&](Attempt& row) { RunSearch(server, request, false, row); });
      if (attempt.code == ExitCode::kBadInput) {
        const std::string& message = attempt.record["message"];
        const std::string note = PrintableLines(
            attempt.refused ? "Left out: " + message.substr(0, message.find(" Strategies that fit"))
                            : contender.name() + ": " + message);
        if (notes.empty() || notes.back() != note) notes.push_back(note);
        if (!attempt.refused || !arguments.strategies.empty()) code = ExitCode::kBadInput;
      }
      if (attempt.refused) continue;
      if (attempt.result.has_game()) rows[0][3] = "Value";
      rows.push_back(ComparisonRow(attempt));
      if (writer) writer->Add(attempt.record);
    }
  } catch (const Failure&) {
    print_table();
    throw;
  }
  print_table();
  return rows.size() == 1 ? ExitCode::kBadInput : code;
}

}  // namespace puzzled::cli
