// Writes nodes as LLVM instructions, each where it is first needed.
#pragma once

#include <fmt/format.h>

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/ir/graph.h"

namespace puzzled::compiler {

// The bytes of a module's tables, which the code reaches through `Frame::tables`.
class TableImage {
 public:
  struct Place {
    size_t offset;
    int bytes;  // Of one entry.
  };

  Place Add(const std::vector<int64_t>& entries);
  Place Add(const Graph& graph, int64_t table);
  std::vector<char> Take() { return std::move(bytes_); }

 private:
  Place Append(const std::vector<int64_t>& entries);

  std::vector<char> bytes_;
  std::map<std::vector<int64_t>, Place> small_;
  std::map<int64_t, Place> by_table_;
};

// For one function, in which `%state`, `%goal` and `%tables` are defined.
class NodeWriter {
 public:
  NodeWriter(const Graph& graph, TableImage& tables) : graph_(&graph), tables_(&tables) {}

  // `Use` gives a node as an operand of its own type, and `Test` as an `i1`.
  std::string Use(NodeId id);
  std::string Test(NodeId id);
  std::string_view Type(NodeId id) const { return (*graph_)[id].decimal ? "double" : "i64"; }
  void Assign(NodeId variable, const std::string& value);

  // Values written since a mark do not dominate a later join of control, so are forgotten there.
  size_t Mark() const { return written_order_.size(); }
  void Forget(size_t mark);

  template <typename... Arguments>
  void Line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::vformat(format, fmt::make_format_args(arguments...)) + '\n';
  }
  // Writes an instruction and returns the name of its result.
  template <typename... Arguments>
  std::string Value(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return AppendValue(format, fmt::make_format_args(arguments...));
  }
  std::string Member(std::string_view object, size_t offset) {
    return Value("getelementptr i8, ptr {}, i64 {}", object, offset);
  }
  void Store(std::string_view type, const std::string& value, std::string_view array,
             std::string_view index) {
    Line("store {} {}, ptr {}", type, value,
         Value("getelementptr {}, ptr {}, i64 {}", type, array, index));
  }
  // Writes a branch that is marked as seldom taken.
  void LeaveIf(const std::string& test, std::string_view exit) {
    Line("br i1 {0}, label %{1}, label %{2}, !prof !0\n{2}:", test, exit, Fresh());
  }
  std::string Fresh() { return fmt::format("t{}", ++names_); }

  std::string Allocations() const;
  std::string Initialisations() const;  // So that a variable is in range even where it is unset.
  std::string TakeText() { return std::exchange(text_, {}); }

 private:
  std::string AppendValue(fmt::string_view format, fmt::format_args arguments);
  std::string Name(NodeId id) const;
  std::string Write(NodeId id);
  std::string WriteTabulated(const Node& node);
  std::string WriteLoad(TableImage::Place place, const std::string& index, bool decimal);
  std::string WriteDivision(const Node& node, const std::string& a, const std::string& b);
  std::string WriteChoice(NodeId id);
  std::string WriteShift(NodeId shift);

  const Graph* graph_;
  TableImage* tables_;
  std::string text_;
  std::string arrays_;
  size_t names_ = 0;
  std::set<NodeId> variables_;
  std::unordered_map<NodeId, std::string> written_;
  std::vector<NodeId> written_order_;
};

}  // namespace puzzled::compiler
