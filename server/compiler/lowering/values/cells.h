// State variables in their packed words. Searching and comparing take a word at a time.
#pragma once

#include <optional>

#include "compiler/lowering/builder.h"

namespace puzzled::compiler {

// The whole variable, as the slots hold it now.
Cells CellsOf(Builder& builder, const language::Variable& variable);

// `cells[index]`, bailing if the index is out of range.
Cells PartOf(Builder& builder, const Cells& cells, const Symbol& index);

Symbol Read(Builder& builder, const Cells& cells);

// Stores in the slots, and jumps to `illegal` at a value outside the domain.
void Write(Builder& builder, const Cells& cells, const Symbol& value, Label illegal);

// Where a value stands in a row of cells.
struct Occurrences {
  NodeId count;
  NodeId found;
  NodeId first;  // If it is found.
};

// These return nothing if the cells cannot be compared a word at a time.
std::optional<Occurrences> FindInCells(Builder& builder, const Symbol& row, const Symbol& value);
std::optional<NodeId> CellsEqual(Builder& builder, const Symbol& array, const Symbol& constant);

}  // namespace puzzled::compiler
