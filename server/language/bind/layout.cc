#include "language/bind/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace puzzled::language {

std::optional<uint64_t> Domain::PlaceOf(const Value& value) const {
  if (!Suits(value)) return std::nullopt;
  if (form == Form::kList) return values.Find(value);
  if (value.integer() < low || value.integer() > high()) return std::nullopt;
  return static_cast<uint64_t>(value.integer() - low);
}

std::string Domain::Text() const {
  if (form == Form::kRange) return fmt::format("{}..{}", low, high());
  return form == Form::kBool ? "bool" : Brief(values);
}

size_t Variable::CellsBelow(size_t depth) const {
  size_t count = 1;
  for (size_t i = depth; i < dimensions.size(); ++i) count *= dimensions[i];
  return count;
}

Value Variable::Unpack(const Word* state, size_t depth, size_t cell) const {
  if (depth == dimensions.size()) return domain.At(Read(state, cell));
  const size_t stride = CellsBelow(depth + 1);
  std::vector<Value> items;
  items.reserve(dimensions[depth]);
  for (size_t i = 0; i < dimensions[depth]; ++i)
    items.push_back(Unpack(state, depth + 1, cell + i * stride));
  return Value::List(std::move(items));
}

std::optional<Variable::Misfit> Variable::Pack(Word* state, const Value& value, size_t depth,
                                               size_t cell) const {
  if (depth == dimensions.size()) {
    if (const std::optional<uint64_t> place = domain.PlaceOf(value)) {
      Write(state, cell, *place);
      return std::nullopt;
    }
    if (domain.Suits(value)) return Misfit{cell, value};
    throw ValueError(fmt::format("`{}` holds one of {}, and cannot hold {}, {}",
                                 PartName(depth, cell), domain.Text(), Brief(value),
                                 TypeName(value)));
  }
  if (!value.is_list() || value.size() != dimensions[depth]) {
    throw ValueError(
        fmt::format("`{}` needs a list of {}, not {}", PartName(depth, cell),
                    Counted(dimensions[depth], "item"),
                    value.is_list() ? fmt::format("of {}", value.size()) : Brief(value)));
  }
  const size_t stride = CellsBelow(depth + 1);
  for (size_t i = 0; i < value.size(); ++i) {
    if (auto misfit = Pack(state, value.items()[i], depth + 1, cell + i * stride)) return misfit;
  }
  return std::nullopt;
}

std::string Variable::PartName(size_t depth, size_t cell) const {
  std::string text = name;
  for (size_t i = 0; i < depth; ++i) {
    text += fmt::format("[{}]", cell / std::max<size_t>(CellsBelow(i + 1), 1) % dimensions[i]);
  }
  return text;
}

size_t LayOut(std::span<Variable> variables) {
  constexpr size_t kWordBits = 64;
  size_t end = 0;
  for (Variable& variable : variables) {
    variable.cells = variable.CellsBelow(0);
    variable.width = static_cast<int>(std::bit_width(variable.domain.size - 1));
    variable.cells_per_word =
        variable.width == 0 ? std::max<size_t>(variable.cells, 1) : kWordBits / variable.width;
    const size_t bits = variable.cells * variable.width;
    if (bits == 0) continue;  // It stays at word 0, which every state has.
    if (end % kWordBits != 0 && end % kWordBits + bits > kWordBits)
      end += kWordBits - end % kWordBits;
    variable.word = end / kWordBits;
    variable.shift = static_cast<int>(end % kWordBits);
    const size_t last = variable.cells - 1;
    end = variable.WordOf(last) * kWordBits + variable.ShiftOf(last) + variable.width;
  }
  return end;
}

}  // namespace puzzled::language
