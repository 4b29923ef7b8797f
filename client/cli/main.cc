#include <exception>

#include "cli/arguments/command_line.h"
#include "cli/exit_code.h"
#include "cli/output/terminal.h"

int main(int count, char** words) {
  namespace cli = puzzled::cli;
  cli::SetUpTerminal();
  try {
    const cli::ExitCode code = cli::RunCommandLine({words + 1, words + count});
    cli::Flush();
    return static_cast<int>(code);
  } catch (const cli::Failure& failure) {
    cli::ClearStatus();
    if (failure.code() != cli::ExitCode::kInterrupted) cli::ReportError(failure.what());
    return static_cast<int>(failure.code());
  } catch (const std::exception& error) {
    cli::ReportError(error.what());
    return static_cast<int>(cli::ExitCode::kBadInput);
  }
}
