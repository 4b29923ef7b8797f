// A request's limits and options, to the search's form and back. These throw `Refusal`.
#pragma once

#include "model/budget.h"
#include "puzzled/v1/search.pb.h"
#include "search/options.h"

namespace puzzled::service {

Limits LimitsInForce(const v1::Limits& asked, const Limits& ceilings);
void WriteLimits(const Limits& limits, v1::Limits& out);

// Each of these fills in its own part of `options`.
void ReadStrategy(const v1::StrategyOptions& asked, search::Options& options);
void ReadSolutions(const v1::SolutionOptions& asked, search::Options& options);
void ReadTrace(const v1::TraceOptions& asked, search::TraceLevel usual, search::Options& options);

void WriteStrategy(const search::Options& options, v1::StrategyOptions& out);

}  // namespace puzzled::service
