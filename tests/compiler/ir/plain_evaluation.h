// What the IR's operations mean, written from ir/node.h's words and sharing no code with it.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/node.h"

namespace puzzled::compiler {

// Of any operation but a leaf or a table. A decimal is given and returned as its bits.
int64_t EvaluatePlainly(Op op, int64_t immediate, const std::vector<int64_t>& operands);

}  // namespace puzzled::compiler
