// The domains of state variables, and where their cells lie in a packed state.
//
// A cell holds the place of its value in its domain, in exactly `bit_width(size - 1)` bits, which
// may be none. Variables are packed in order from bit 0 of word 0. One that fits in 64 bits lies
// within one word, row-major with cell 0 lowest. A larger one starts a word and has 64 / width
// cells in each; the next variable may use what its last word has left.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "language/values/value.h"
#include "model/state.h"

namespace puzzled::language {

struct Domain {
  // A list of integers that rise by one is a `kRange`, and [False, True] is `kBool`.
  enum class Form : uint8_t { kBool, kRange, kList };
  Form form = Form::kBool;
  int64_t low = 0;    // Unless it is a list.
  uint64_t size = 2;  // From 1 to 2^63.
  Value values;       // For `kList`: distinct integers, or distinct texts.

  int64_t high() const { return low + static_cast<int64_t>(size - 1); }
  bool holds_texts() const { return form == Form::kList && values.items()[0].is_text(); }

  Value At(uint64_t place) const {
    if (form == Form::kRange) return Value::Int(low + static_cast<int64_t>(place));
    return form == Form::kBool ? Value::Bool(place != 0) : values.items()[place];
  }

  // Whether `value` is of the right type: a text, or else an integer or boolean (True is 1).
  bool Suits(const Value& value) const {
    return holds_texts() ? value.is_text() : value.is_integral();
  }
  std::optional<uint64_t> PlaceOf(const Value& value) const;  // None unless it also suits.
  std::string Text() const;                                   // bool, 0..3, ["near", "far"]
};

struct Variable {
  std::string name;
  Domain domain;
  std::vector<size_t> dimensions;  // Empty for a single value. A dimension may be 0.
  size_t cells = 1;
  int width = 0;              // Bits in a cell.
  size_t word = 0;            // Where cell 0 lies.
  int shift = 0;              // Below 64.
  size_t cells_per_word = 1;  // At least `cells` for a variable within one word.
  bool any_start = false;

  size_t WordOf(size_t cell) const {
    return cells <= cells_per_word ? word : word + cell / cells_per_word;
  }
  int ShiftOf(size_t cell) const {
    return shift + static_cast<int>(cells <= cells_per_word ? cell : cell % cells_per_word) * width;
  }
  Word mask() const { return (Word{1} << width) - 1; }

  uint64_t Read(const Word* state, size_t cell) const {
    return (state[WordOf(cell)] >> ShiftOf(cell)) & mask();
  }
  void Write(Word* state, size_t cell, uint64_t place) const {
    Word& target = state[WordOf(cell)];
    target = (target & ~(mask() << ShiftOf(cell))) | (place << ShiftOf(cell));
  }

  // The part that `depth` indexes lead to, whose first cell is `cell`; by default the whole.
  Value Unpack(const Word* state, size_t depth = 0, size_t cell = 0) const;

  // Stores `value` in that part, cell by cell, and stops at the first value outside the domain,
  // which it returns. Throws `ValueError` for a value of the wrong type or length.
  struct Misfit {
    size_t cell;
    Value value;
  };
  std::optional<Misfit> Pack(Word* state, const Value& value, size_t depth = 0,
                             size_t cell = 0) const;

  size_t CellsBelow(size_t depth) const;
  std::string PartName(size_t depth, size_t cell) const;  // "board[1][2]"
};

// Gives each variable its place, from its domain and dimensions. Returns the bits up to the end of
// the last.
size_t LayOut(std::span<Variable> variables);

}  // namespace puzzled::language
