#include "compiler/lowering/values/cells.h"

#include <fmt/format.h>

#include <cmath>

#include "compiler/lowering/values/constants.h"
#include "compiler/lowering/values/sequences.h"
#include "compiler/lowering/values/unify.h"

namespace puzzled::compiler {
namespace {

using language::Domain;
using language::Variable;

struct Address {
  NodeId word;  // Among the variable's own.
  NodeId shift;
};

Address AddressOf(Graph& graph, const Variable& variable, NodeId cell) {
  NodeId word = Graph::kFalse;
  if (variable.cells > variable.cells_per_word) {
    const NodeId per_word = graph.Integer(static_cast<int64_t>(variable.cells_per_word));
    word = graph.Make(Op::kFloorDivide, {cell, per_word});
    cell = graph.Make(Op::kModulo, {cell, per_word});
  }
  return {word, graph.Add(graph.Multiply(cell, graph.Integer(variable.width)),
                          graph.Integer(variable.shift))};
}

Cells Below(Graph& graph, Cells cells, NodeId place) {
  const size_t length = cells.variable->dimensions[cells.depth++];
  place = graph.Clamp(place, static_cast<int64_t>(length) - 1);
  const auto stride = static_cast<int64_t>(cells.variable->CellsBelow(cells.depth));
  cells.first = graph.Add(cells.first, graph.Multiply(place, graph.Integer(stride)));
  return cells;
}

// A value's place in a domain.
struct Code {
  NodeId code;
  NodeId outside;
};

Code Encode(Builder& builder, const Domain& domain, const Symbol& value) {
  Graph& graph = builder.graph;
  const auto greatest = static_cast<int64_t>(domain.size - 1);
  if (domain.form != Domain::Form::kList) {
    const NodeId number = NodeOf(graph, value);
    return {graph.Clamp(graph.Subtract(number, graph.Integer(domain.low)), greatest),
            graph.Outside(number, {domain.low, domain.high()})};
  }
  const NodeId place =
      NodeOf(graph, Apply(builder, std::array{value}, Type::Kind::kInteger, {-1, greatest},
                          [domain](std::span<const Value> values) {
                            const std::optional<uint64_t> found = domain.PlaceOf(values[0]);
                            return Value::Int(found ? static_cast<int64_t>(*found) : -1);
                          }));
  return {graph.Clamp(place, greatest), graph.Less(place, Graph::kFalse)};
}

bool SuitsDomain(const Domain& domain, const Symbol& value) {
  return domain.holds_texts() ? value.is_text() : value.is_number() && !value.is_decimal();
}

void WriteCell(Builder& builder, const Cells& cell, const Symbol& value, Label illegal) {
  Graph& graph = builder.graph;
  const Variable& variable = *cell.variable;
  if (!SuitsDomain(variable.domain, value)) {
    throw TypeFault(
        fmt::format("{} holds {}, so {} cannot be stored in it", variable.name,
                    variable.domain.holds_texts() ? "a text" : "an integer or a boolean",
                    TypeOf(builder, value).Text()),
        value.is_decimal() ? "// divides to an integer, and int(x) makes one" : "");
  }
  const Code code = Encode(builder, variable.domain, value);
  builder.Jump(code.outside, illegal);
  if (variable.width == 0) return;
  const Address address = AddressOf(graph, variable, cell.first);
  const std::vector<NodeId> words = CellsOf(builder, variable).words;
  const NodeId word = graph.Choose(address.word, words);
  const auto greatest = static_cast<int64_t>(variable.domain.size - 1);
  if (builder.running_sum != nullptr) {
    const NodeId before = graph.Field(word, address.shift, variable.width, greatest);
    builder.running_sum->NoteWrite(builder, variable, cell.first, before, code.code);
  }
  const NodeId changed = graph.Insert(word, address.shift, variable.width, greatest, code.code);
  for (size_t i = 0; i < words.size(); ++i) {
    const NodeId here = graph.Equal(address.word, graph.Integer(static_cast<int64_t>(i)));
    builder.slots[variable.word + i] = Number(graph, graph.Select(here, changed, words[i]));
  }
}

// The cells of a view, if they lie at a known place. Tables need to see each cell by itself.
const Cells* FixedCells(const Builder& builder, const Symbol& symbol) {
  if (!symbol.view || !symbol.view->cells || builder.style().is_flat()) return nullptr;
  const Cells& cells = *symbol.view->cells;
  const bool usable =
      builder.graph.Known(cells.first) && cells.variable->width > 0 && cells.variable->cells > 0;
  return usable ? &cells : nullptr;
}

// Writes a constant into an image of a state. Returns false if no state can hold it.
bool PackConstant(const Variable& variable, size_t depth, size_t cell, const Value& value,
                  Word* bits, Word* mask) {
  if (depth == variable.dimensions.size()) {
    const auto same = [&](int64_t integer) { return Value::Int(integer) == value; };
    // 2.0 equals 2, though it cannot be stored.
    const bool whole = value.is_decimal() && std::abs(value.number()) < 0x1p63 &&
                       same(static_cast<int64_t>(value.number()));
    const std::optional<uint64_t> place =
        variable.domain.PlaceOf(whole ? Value::Int(static_cast<int64_t>(value.number())) : value);
    if (place) variable.Write(bits, cell, *place);
    variable.Write(mask, cell, variable.mask());
    return place.has_value();
  }
  if (!value.is_list() || value.size() != variable.dimensions[depth]) return false;
  for (const Value& item : value.items()) {
    if (!PackConstant(variable, depth + 1, cell, item, bits, mask)) return false;
    cell += variable.CellsBelow(depth + 1);
  }
  return true;
}

}  // namespace

Cells CellsOf(Builder& builder, const Variable& variable) {
  if (variable.interned())
    throw Unsupported(fmt::format("`{}`, which has no domain", variable.name));
  if (!variable.plain())
    throw Unsupported(fmt::format("`{}`, whose values or indexes are not all integers or all texts",
                                  variable.name));
  Cells cells{&variable};
  if (variable.width == 0 || variable.cells == 0) return cells;
  for (size_t word = variable.word; word <= variable.WordOf(variable.cells - 1); ++word) {
    cells.words.push_back(NodeOf(builder.graph, builder.slots[word]));
  }
  builder.Spend(cells.words.size() / 8);
  return cells;
}

Cells PartOf(Builder& builder, const Cells& cells, const Symbol& index) {
  if (cells.depth == cells.variable->dimensions.size()) {
    throw TypeFault(
        fmt::format("{} takes {} here, and this is one too many", cells.variable->name,
                    cells.depth == 1 ? "1 index" : fmt::format("{} indexes", cells.depth)));
  }
  const auto length = static_cast<int64_t>(cells.variable->dimensions[cells.depth]);
  return Below(builder.graph, cells,
               CheckedPlace(builder, index, builder.graph.Integer(length), length));
}

Symbol Read(Builder& builder, const Cells& cells) {
  Graph& graph = builder.graph;
  const Variable& variable = *cells.variable;
  if (cells.depth < variable.dimensions.size()) {
    const auto length = static_cast<int64_t>(variable.dimensions[cells.depth]);
    const auto at = [&builder, cells, length](NodeId place) {
      return length == 0 ? Symbol() : Read(builder, Below(builder.graph, cells, place));
    };
    return OfView({graph.Integer(length), length, at, false, cells});
  }
  const Domain& domain = variable.domain;
  NodeId code = Graph::kFalse;
  if (!cells.words.empty()) {
    const Address address = AddressOf(graph, variable, cells.first);
    code = graph.Field(graph.Choose(address.word, cells.words), address.shift, variable.width,
                       static_cast<int64_t>(domain.size - 1));
  }
  if (domain.form == Domain::Form::kBool) return Boolean(graph, code);
  if (domain.form == Domain::Form::kRange)
    return Number(graph, graph.Add(code, graph.Integer(domain.low)));
  return Consult(graph, CatalogueOf(builder, domain.values), code);
}

void Write(Builder& builder, const Cells& cells, const Symbol& value, Label illegal) {
  Graph& graph = builder.graph;
  const Variable& variable = *cells.variable;
  if (value.is_nothing()) builder.Bail(Graph::kTrue);
  if (cells.depth == variable.dimensions.size()) return WriteCell(builder, cells, value, illegal);
  const size_t length = variable.dimensions[cells.depth];
  if (!value.is_list()) {
    throw TypeFault(
        fmt::format("this part of {} is a list of {} items, so {} cannot be stored in it",
                    variable.name, length, TypeOf(builder, value).Text()));
  }
  const View view = ViewOf(builder, value);
  const NodeId wanted = graph.Integer(static_cast<int64_t>(length));
  if (!value.is_constant() && graph.Known(view.length) && view.length != wanted) {
    throw TypeFault(
        fmt::format("this part of {} has {} items, so a list of {} cannot be stored in it",
                    variable.name, length, view.capacity));
  }
  builder.Bail(graph.Not(graph.Equal(view.length, wanted)));
  builder.ForEach(OfView({wanted, static_cast<int64_t>(length), view.at}), &variable,
                  [&](const Symbol& item, NodeId place) {
                    Write(builder, Below(graph, cells, place), item, illegal);
                  });
}

std::optional<Occurrences> FindInCells(Builder& builder, const Symbol& row, const Symbol& value) {
  Graph& graph = builder.graph;
  const Cells* cells = FixedCells(builder, row);
  if (cells == nullptr) return std::nullopt;
  const Variable& variable = *cells->variable;
  if (cells->depth + 1 != variable.dimensions.size() || !SuitsDomain(variable.domain, value)) {
    return std::nullopt;
  }
  const Code code = Encode(builder, variable.domain, value);
  const auto first = static_cast<size_t>(*graph.Known(cells->first));
  const size_t end = first + variable.dimensions.back();
  builder.NoteSteps(end - first);

  Occurrences all{Graph::kFalse, Graph::kFalse, Graph::kFalse};
  for (size_t begin = first, cell = first; begin < end; begin = cell) {
    Word lowest = 0;  // The lowest bit of each of the row's cells in this word.
    for (; cell < end && variable.WordOf(cell) == variable.WordOf(begin); ++cell) {
      lowest |= Word{1} << variable.ShiftOf(cell);
    }
    const Word highest = lowest << (variable.width - 1);
    const NodeId rest = graph.Bits(highest - lowest);
    // A cell that matches is zero here. Adding ones to its lower bits carries into its highest
    // unless they are all zero, and never into the next cell.
    const NodeId differs =
        graph.Make(Op::kXor, {cells->words[variable.WordOf(begin) - variable.word],
                              graph.Multiply(code.code, graph.Bits(lowest))});
    const NodeId nonzero = graph.Or(graph.Add(graph.And(differs, rest), rest), differs);
    const NodeId matches =
        graph.And(graph.Make(Op::kXor, {nonzero, graph.Integer(-1)}), graph.Bits(highest));

    const NodeId bit = graph.Make(Op::kTrailingZeros, {matches});
    const NodeId offset = graph.Make(
        Op::kMax, {graph.Subtract(bit, graph.Integer(variable.ShiftOf(begin))), Graph::kFalse});
    const NodeId within =
        graph.Clamp(graph.Make(Op::kFloorDivide, {offset, graph.Integer(variable.width)}),
                    static_cast<int64_t>(cell - begin) - 1);
    all.first = graph.Select(all.found, all.first, graph.Add(within, graph.Bits(begin - first)));
    all.found = graph.Or(all.found, graph.Less(bit, graph.Integer(64)));
    all.count = graph.Add(all.count, graph.Make(Op::kCountOnes, {matches}));
  }
  all.found = graph.And(all.found, graph.Not(code.outside));
  all.count = graph.Select(code.outside, Graph::kFalse,
                           graph.Make(Op::kMin, {all.count, graph.Bits(end - first)}));
  return all;
}

std::optional<NodeId> CellsEqual(Builder& builder, const Symbol& array, const Symbol& constant) {
  Graph& graph = builder.graph;
  const Cells* cells = FixedCells(builder, array);
  if (cells == nullptr || !constant.is_constant()) return std::nullopt;
  const Variable& variable = *cells->variable;
  builder.NoteSteps(variable.cells);
  builder.Spend(variable.cells / 16);
  State bits(variable.word + cells->words.size());
  State mask = bits;
  if (!PackConstant(variable, cells->depth, *graph.Known(cells->first), constant.constant,
                    bits.data(), mask.data())) {
    return Graph::kFalse;
  }
  NodeId equal = Graph::kTrue;
  for (size_t i = 0; i < cells->words.size(); ++i) {
    const NodeId part = graph.And(cells->words[i], graph.Bits(mask[variable.word + i]));
    equal = graph.And(equal, graph.Equal(part, graph.Bits(bits[variable.word + i])));
  }
  return equal;
}

}  // namespace puzzled::compiler
