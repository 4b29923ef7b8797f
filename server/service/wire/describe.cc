#include "service/wire/describe.h"

#include <fmt/core.h>

#include <algorithm>

#include "search/search.h"
#include "service/handlers/session.h"
#include "service/wire/enums.h"

namespace puzzled::service {
namespace {

// Longer than this is a file's content rather than something to edit in a form.
constexpr size_t kMaxParamTextBytes = 16 << 10;
constexpr uint64_t kMaxChoices = 1000;

void WriteHeader(const language::Program& program, v1::Puzzle& out) {
  out.set_title(Clip(program.title));
  out.set_description(Clip(program.description));
  out.set_kind(kKinds.ToWire(program.kind));
}

v1::ParamKind KindOfParam(const language::Value& value) {
  if (value.is_bool()) return v1::PARAM_KIND_BOOLEAN;
  if (value.is_int()) return v1::PARAM_KIND_INTEGER;
  if (value.is_decimal()) return v1::PARAM_KIND_DECIMAL;
  if (value.is_text()) return v1::PARAM_KIND_TEXT;
  if (value.is_dict()) return v1::PARAM_KIND_DICT;
  const bool table = value.size() > 0 && value.items()[0].is_list();
  return table ? v1::PARAM_KIND_TABLE : v1::PARAM_KIND_LIST;
}

// None where it is too long.
std::optional<std::string> AsTyped(const language::Value& value) {
  if (value.weight() > kMaxParamTextBytes) return std::nullopt;
  std::string text = value.is_text() ? std::string(value.text()) : language::Repr(value);
  if (text.size() > kMaxParamTextBytes) return std::nullopt;
  return text;
}

void WriteParam(const language::Parameter& parameter, v1::Param& out) {
  out.set_name(parameter.name);
  out.set_kind(KindOfParam(parameter.default_value));
  const std::optional<std::string> typed = AsTyped(parameter.value);
  out.set_value(typed.value_or(""));
  out.set_truncated(!typed);
  out.set_comment(Clip(parameter.comment));
  if (!parameter.domain) return;
  const language::Domain& domain = *parameter.domain;
  out.set_domain(Clip(domain.Text(), 200));
  if (domain.form == language::Domain::Form::kRange) {
    out.set_min(domain.low);
    out.set_max(domain.high());
  } else if (domain.form == language::Domain::Form::kList && domain.size <= kMaxChoices) {
    for (const language::Value& choice : domain.values.items()) {
      out.add_choices(AsTyped(choice).value_or(""));
    }
  }
}

void WriteDeclarations(const language::Instance& instance, v1::Puzzle& out) {
  for (const language::Parameter& parameter : instance.parameters()) {
    WriteParam(parameter, *out.add_params());
  }
  WriteVariables(instance, false, *out.mutable_variables());
  for (const language::ActionDecl& action : instance.program().actions)
    out.add_actions(action.name);
  for (const std::string& name : instance.traits().heuristics) out.add_heuristics(name);
  out.set_reversible(instance.program().reversible);
}

void WriteStrategies(Session& session, v1::Puzzle& out) {
  const search::AnswerKind task = search::AnswerKindOf(session.model().traits());
  out.set_task(kTasks.ToWire(task));
  for (const search::Strategy& strategy : search::Strategies()) {
    if (std::ranges::count(strategy.kinds, task) > 0)
      out.add_strategies(std::string(strategy.name));
  }
  search::Observer nobody;
  search::Search search{session.model(), {}, session.budget(), nobody};
  out.set_default_strategy(std::string(search::ChooseStrategy(search).name));
}

void WriteStart(Session& session, v1::Position& out) {
  Model& model = session.model();
  const States start = model.Starts().first(model.traits().words);
  session.Writer().WritePosition(start, true, out);
  WriteStatus(model, start, out);
}

void DescribeOrThrow(Session& session, const PuzzleFile& puzzle,
                     const v1::CheckPuzzleRequest& posed, Detail detail, v1::Puzzle& out) {
  // A built-in puzzle is known to be good, and listing them all should be instant.
  if (detail == Detail::kHeader && puzzle.entry.built_in) {
    WriteHeader(*language::Check(puzzle.entry.source, puzzle.file), out);
    return;
  }
  session.Load(puzzle, posed.puzzle());
  WriteHeader(session.instance().program(), out);
  if (detail == Detail::kFull) WriteDeclarations(session.instance(), out);
  session.Pose({posed.start()}, posed.goal());
  if (detail == Detail::kHeader) return;
  session.Start(v1::ENGINE_EVALUATOR, View::kSolver);
  WriteStrategies(session, out);
  WriteStart(session, *out.mutable_start());
}

std::vector<language::Diagnostic> FaultsOfException(const Session& session,
                                                    const std::string& file) {
  try {
    throw;
  } catch (const language::DiagnosticError& error) {
    return error.diagnostics();
  } catch (const language::InputError& error) {
    return {{.file = file, .message = error.what()}};
  } catch (const RuleError& error) {
    const RuleError::Details& details = error.details();
    return {session.instance().program().source.Diagnose(
        {details.line, details.column, 1},
        fmt::format("{}, at the start: {}", details.cause, Clip(details.state, 200)))};
  } catch (const Stopped& stop) {
    session.ResultOfException();  // Lets through what is no limit.
    return {{.file = file, .message = stop.what() + std::string(" while the puzzle was checked")}};
  }
}

}  // namespace

std::vector<language::Diagnostic> Describe(Call& call, const PuzzleFile& puzzle,
                                           const v1::CheckPuzzleRequest& posed, Detail detail,
                                           v1::Puzzle& out) {
  out.set_name(puzzle.entry.name);
  out.set_built_in(puzzle.entry.built_in);
  out.set_etag(puzzle.entry.etag);
  Session session(call, call.job(), {});
  try {
    DescribeOrThrow(session, puzzle, posed, detail, out);
    return {};
  } catch (const std::exception&) {
    std::vector<language::Diagnostic> faults = FaultsOfException(session, puzzle.file);
    const language::Diagnostic& first = faults.front();
    const std::string place = first.line > 0 ? fmt::format("line {}: ", first.line) : "";
    out.set_error(Clip(place + first.message, 1000));
    return faults;
  }
}

void WriteDiagnostics(const std::vector<language::Diagnostic>& diagnostics,
                      google::protobuf::RepeatedPtrField<v1::Diagnostic>& out) {
  for (const language::Diagnostic& diagnostic : diagnostics) {
    v1::Diagnostic& written = *out.Add();
    written.set_file(Clip(diagnostic.file));
    written.set_line(diagnostic.line);
    written.set_column(diagnostic.column);
    written.set_length(diagnostic.length);
    written.set_message(Clip(diagnostic.message));
    written.set_hint(Clip(diagnostic.hint));
    written.set_rendered(Clip(diagnostic.Render()));
  }
}

}  // namespace puzzled::service
