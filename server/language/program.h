// A checked puzzle file, before its parameters are known.
//
// The way through this library: `Check` makes a `Program` of a text; an `Instance` binds it to
// parameters; `MakeProblem` adds the start and goal; an `Evaluator` is the `Model` of all three.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/diagnostics/diagnostic.h"
#include "language/syntax/ast.h"
#include "model/model.h"

namespace puzzled::language {

struct Local {
  std::string name;
  Location location;
  bool declared_by_let = false;  // Any other local is read-only.
  bool reassigned = false;       // It, or an item of it, is the target of some assignment.
};

// What running some code may do, through the helpers that it calls too.
struct Effects {
  bool reads_state = false;
  bool writes_state = false;
  bool has_require = false;
  bool has_choose = false;
  bool has_observe = false;
  bool has_cost = false;
  bool has_again = false;
  bool has_known = false;

  // Whether only an action may run it, as a statement.
  bool acts() const {
    return writes_state || has_require || has_choose || has_observe || has_cost || has_again;
  }
};

// What all declarations have. Each has a frame of its own, in which every binding has its own slot.
struct Declaration {
  std::string name;
  Location location;    // Of the name, or else of the first word.
  std::string comment;  // The `#` comment that ends its first line.
  std::vector<Local> locals;
  Effects effects;
};

struct DomainSyntax {
  enum class Form : uint8_t { kBool, kRange, kList };
  Form form = Form::kBool;
  Location location;
  std::vector<Expr> operands;  // None; the two ends; or the list.
};

struct ConstantDecl : Declaration {
  bool is_param = false;
  std::optional<DomainSyntax> domain;
  Expr value;
};

struct VariableDecl : Declaration {
  std::vector<Expr> dimensions;
  DomainSyntax domain;
  std::optional<Expr> start;  // None for `any`.
};

struct HelperDecl : Declaration {
  std::vector<Pattern> parameters;  // Plain names, in slots 0, 1, 2...
  Body body;
  bool returns_value = false;  // On every path; otherwise on none.
};

struct RequirementDecl : Declaration {
  Expr condition;
  std::optional<Expr> why;
};

struct ActionDecl : Declaration {
  std::vector<Clause> parameters;  // Each walks `Distinct(items)`, on the state before the action.
  std::vector<int> label_slots;    // The names that the parameters bind, from left to right.
  bool parameters_read_state = false;
  Body body;
};

enum class TestKind : uint8_t { kLose, kWin, kBell, kPlayerWins, kDraw };

struct TestDecl : Declaration {
  TestKind kind = TestKind::kWin;
  Expr condition;
  std::optional<Expr> player;  // Evaluated once the condition holds; an error unless 0 or 1.
  std::optional<Expr> why;
};

// A heuristic or a `show`.
struct ExpressionDecl : Declaration {
  Expr value;
};

// A declaration's place in the file, for those that are evaluated in order.
struct Step {
  enum class Form : uint8_t {
    kConstant,
    kVariable,
    kHelper,
    kRequirement,
    kAction,
    kTest,
    kHeuristic,
    kShow
  };
  Form form;
  int index;
};

struct Program {
  Source source;
  Kind kind = Kind::kPuzzle;
  std::string title;
  std::string description;
  bool reversible = false;

  std::vector<ConstantDecl> constants;
  std::vector<VariableDecl> variables;
  std::vector<HelperDecl> helpers;  // Each calls only earlier ones.
  std::vector<RequirementDecl> requirements;
  std::vector<ActionDecl> actions;
  std::vector<TestDecl> tests;
  std::vector<ExpressionDecl> heuristics;
  std::vector<ExpressionDecl> shows;
  std::vector<Step> order;

  int turn = -1;  // In a game, the last variable: `turn: 0..1 = 0`, which no statement assigns.
  int expression_count = 0;
};

// Parses and checks a file's bytes, in any encoding that `DecodeText` reads. `file` is its name in
// messages. Throws `DiagnosticError`.
std::shared_ptr<const Program> Check(std::string_view source, std::string file);

}  // namespace puzzled::language
