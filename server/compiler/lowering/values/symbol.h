// What lowering knows of a value of the language: its shape now, and its nodes for run time.
//
// Generated code has no heap. A list is its items, or a way to compute one from an index. A text, a
// dict or anything else that the state picks from the constants is a place among those it may be.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compiler/ir/graph.h"
#include "compiler/lowering/values/types.h"
#include "language/state/layout.h"
#include "language/values/value.h"

namespace puzzled::compiler {

using language::Value;

struct Item;
struct Options;
struct View;

struct Symbol {
  enum class Shape : uint8_t {
    kNothing,   // Not set on this path, or an item of an empty list.
    kConstant,  // `constant`
    kNumber,    // `node`, of type `number`.
    kPick,      // `options->values[node]`
    kList,      // `items`
    kView,      // `view`
  };

  Shape shape = Shape::kNothing;
  Type::Kind number = Type::Kind::kInteger;
  bool widened = false;  // The evaluator may hold a narrower type of number here.
  int depth = 0;         // How deeply lists and views are nested.
  NodeId node = kNoNode;
  Value constant;
  std::shared_ptr<Options> options;
  std::shared_ptr<const std::vector<Item>> items;
  std::shared_ptr<const View> view;

  static Symbol Of(Value value) {
    return {.shape = Shape::kConstant, .constant = std::move(value)};
  }

  bool is_nothing() const { return shape == Shape::kNothing; }
  bool is_constant() const { return shape == Shape::kConstant; }
  bool is_pick() const { return shape == Shape::kPick; }
  bool is_listed() const { return shape == Shape::kList; }
  bool is_number() const { return shape == Shape::kNumber || constant.is_number(); }
  bool is_decimal() const { return is_number() && NumberKind() == Type::Kind::kDecimal; }
  bool is_text() const { return Sample().is_text(); }
  bool is_dict() const { return Sample().is_dict(); }
  bool is_set() const { return Sample().is_set(); }
  bool is_list() const { return is_listed() || shape == Shape::kView || Sample().is_list(); }

  Type::Kind NumberKind() const;
  const Value& Sample() const;  // The constant, or one of the options; else no value.
  bool SameAs(const Symbol& other) const;
};

// A list holds those of its items that are present, in order.
struct Item {
  Symbol value;
  NodeId present = Graph::kTrue;
};

// A part of a state variable, as it was when it was read.
struct Cells {
  const language::Variable* variable = nullptr;
  std::vector<NodeId> words;  // The words that hold the whole variable.
  size_t depth = 0;           // How many indexes lead here.
  NodeId first = Graph::kFalse;
};

struct View {
  NodeId length = Graph::kFalse;
  int64_t capacity = 0;  // The greatest length.
  // Makes no statement, and takes any index; past the length its answer means nothing.
  std::function<Symbol(NodeId)> at;
  bool distinct = false;
  std::optional<Cells> cells;
  std::optional<NodeId> counts_from;  // Set if the items are the integers from this one up.
  int depth = 0;
};

// Constants laid out so that an index known only at run time finds one.
struct Catalogue {
  Type::Kind kind = Type::Kind::kNothing;
  bool widened = false;
  TableId table = 0;  // Of the numbers themselves, or of places in `options`.
  std::shared_ptr<Options> options;
  std::optional<TableId> failures;  // Where computing the constant failed.
};

// Constants of one type that is not a number, no two the same, with what has been derived of them.
struct Options {
  struct Flattened {
    TableId lengths;
    TableId offsets;
    int64_t shortest;
    int64_t longest;
  };

  std::vector<Value> values;
  Type type;
  std::optional<Flattened> flattened;
  // By derivation and operand. The operand is kept alive, so that its address is not reused.
  std::map<std::pair<int64_t, const void*>, std::pair<Catalogue, Value>> derived;
};

// These return a constant symbol if the value is known at compile time.
Symbol Number(const Graph& graph, NodeId node, Type::Kind kind = Type::Kind::kInteger,
              bool widened = false);
inline Symbol Boolean(const Graph& graph, NodeId node) {
  return Number(graph, node, Type::Kind::kBoolean);
}
Symbol PickOf(const Graph& graph, std::shared_ptr<Options> options, NodeId place);
Symbol ListOf(std::vector<Item> items);
Symbol OfView(View view);

NodeId NodeOf(Graph& graph, const Symbol& number);
Value NumberValue(Type::Kind kind, int64_t bits);

}  // namespace puzzled::compiler
