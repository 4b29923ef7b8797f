// One piece of code that makes the successor of any of several actions, given the action's number.
//
// Tables say which bits the action keeps, which few *windows* of the state it looks through, and
// what it stores for each value seen there.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/tables/supports.h"

namespace puzzled::compiler {

// The words of `successors[row]`, which all have as many. Nothing unless each cell that they store
// is decided within one window, and none needs many windows.
std::optional<std::vector<NodeId>> TabulateEffects(
    Supports& supports, std::span<const std::span<const NodeId>> successors, NodeId row);

}  // namespace puzzled::compiler
