#include "language/diagnostics/report.h"

#include <algorithm>
#include <tuple>

#include "base/spelling.h"
#include "model/limits.h"

namespace puzzled::language {

void Report::Add(Location location, std::string message, std::string hint) {
  if (std::ranges::count(broken_lines_, location.line) > 0) return;
  for (const Diagnostic& earlier : diagnostics_) {
    if (earlier.line == location.line && earlier.message == message) return;
  }
  diagnostics_.push_back(source_.Diagnose(location, std::move(message), std::move(hint)));
  if (diagnostics_.size() >= kMaxDiagnostics) Throw();
}

void Report::AddSyntax(Location location, std::string message, std::string hint) {
  if (std::ranges::count(broken_lines_, location.line) > 0) return;
  Add(location, std::move(message), std::move(hint));
  broken_lines_.push_back(location.line);
}

void Report::Abort(Location location, std::string message, std::string hint) {
  diagnostics_.push_back(source_.Diagnose(location, std::move(message), std::move(hint)));
  Throw();
}

void Report::ThrowIfAny() {
  if (!empty()) Throw();
}

void Report::Throw() {
  std::ranges::sort(diagnostics_, {}, [](const Diagnostic& diagnostic) {
    return std::tie(diagnostic.line, diagnostic.column, diagnostic.message);
  });
  throw DiagnosticError(std::move(diagnostics_));
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates,
                       std::string otherwise) {
  const std::optional<std::string> closest = Closest(word, candidates);
  return closest ? "did you mean `" + *closest + "`?" : std::move(otherwise);
}

}  // namespace puzzled::language
