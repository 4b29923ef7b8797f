#include "language/program.h"

#include <fmt/core.h>

#include "base/decode.h"
#include "base/text.h"
#include "language/check/checker.h"
#include "language/check/dependence.h"
#include "language/diagnostics/report.h"
#include "language/syntax/parser.h"
#include "model/limits.h"

namespace puzzled::language {

std::shared_ptr<const Program> Check(std::string_view source, std::string file) {
  auto program = std::make_shared<Program>();
  const bool too_large = source.size() > kMaxSourceBytes;
  program->source = Source(std::move(file), too_large ? "" : DecodeText(source));
  Report report(program->source);
  if (too_large) {
    report.Abort({1, 1, 1},
                 fmt::format("the file is too large: the limit is {} MiB", kMaxSourceBytes >> 20),
                 "pass large data as a parameter");
  }
  const ParseResult parsed = Parse(*program, report);
  Checker(*program, parsed, report).Run();
  if (report.empty() && program->kind == Kind::kBlind) CheckDependence(*program, report);
  report.ThrowIfAny();
  return program;
}

}  // namespace puzzled::language
