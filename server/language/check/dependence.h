// What, in a blind puzzle, must not depend on the state or on the world's picks.
#pragma once

#include "language/diagnostics/report.h"
#include "language/program.h"

namespace puzzled::language {

// Reports a `cost` whose value, or whether it runs, may depend on either. Also reports `known(e)`
// where `e` reads a local made from the state: that local would hold one state's value while `e` is
// evaluated in the others. The program's names must all be resolved.
void CheckDependence(const Program& program, Report& report);

}  // namespace puzzled::language
