// The tree of expressions and statements. The parser builds it and the checker resolves its names.
//
// Operands are evaluated from left to right. With its helpers inlined, no tree is deeper than
// `kMaxTreeDepth`, so a pass may recurse.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "language/diagnostics/diagnostic.h"
#include "language/values/operations.h"
#include "language/values/value.h"

namespace puzzled::language {

enum class ExprKind : uint8_t {
  kLiteral,      // `value`. A list of literals is one literal. A slice's missing part is `Value()`.
  kLocal,        // `index` is a slot of the frame.
  kConstant,     // `index` into `Program::constants`: a param or a const.
  kVariable,     // `index` into `Program::variables`, which in a game include `turn`.
  kUnary,        // `unary` operands[0]
  kBinary,       // operands[0] `binary` operands[1]
  kCompare,      // operands[0] comparisons[0] operands[1] ...; stops at the first that is false.
  kAnd,          // Two or more operands; gives the one that decides, as Python does.
  kOr,           // Likewise.
  kConditional,  // operands: condition, then, otherwise.
  kList,         // A list or tuple of the operands.
  kSet,          // The distinct operands.
  kDict,         // operands: key, value, key, value...
  kIndex,        // operands[0][operands[1]]
  kSlice,        // operands: container, start, stop, step.
  kBuiltin,      // `builtin` of the operands; with `has_keyword` the last is the keyword argument.
  kCall,         // `index` into `Program::helpers`; the operands are the arguments.
  kKnown,        // known(operands[0]); further operands are the outer locals that it reads.
  kListComprehension,  // [operands[0] `clauses`]
  kGenerator,          // The same list; but as the argument of `any` or `all` it stops once that is
                       // decided.
  kSetComprehension,
  kDictComprehension,  // operands: key, value.
  kFormat,             // An f-string. operands: value, spec, value, spec...; specs are texts.
  // The rest never outlive the checker.
  kName,        // `name`
  kNamedCall,   // `name`(operands), with `keyword` naming the last where `has_keyword`.
  kMethodCall,  // operands[0].`name`(the other operands)
};

struct Clause;

struct Expr {
  ExprKind kind = ExprKind::kLiteral;
  UnaryOp unary = UnaryOp::kNegate;
  BinaryOp binary = BinaryOp::kAdd;
  Builtin builtin = Builtin::kAbs;
  bool has_keyword = false;
  // It reads no state and no local bound outside itself, and calls no helper that reads the state.
  bool constant = false;
  int id = -1;  // Below `Program::expression_count`.
  int index = -1;
  int height = 1;  // Of this tree, without its helpers.
  Location location;
  Value value;
  std::string name;  // As written, for a name or a call.
  std::string keyword;
  std::vector<Expr> operands;
  std::vector<CompareOp> comparisons;
  std::vector<Clause> clauses;
};

// What a value is bound to: one local, or several patterns that unpack it (see `Unpack`).
struct Pattern {
  Location location;
  std::string name;  // Empty where it unpacks.
  int slot = -1;
  std::vector<Pattern> parts;

  bool unpacks() const { return name.empty(); }
};

// `pattern in items if filter if filter`: in a comprehension, a loop, a `choose` or a parameter.
struct Clause {
  Pattern pattern;
  Expr items;
  std::vector<Expr> filters;
};

enum class StmtKind : uint8_t {
  kLet,  // `pattern` = `value`
  // `value` is evaluated, then stored in each of `targets` in turn. A target is a kLocal, a
  // kVariable, a kIndex of a target, or a kList of targets, filled from left to right. A target's
  // indexes are evaluated when its turn comes, the leftmost first.
  kAssign,
  kUpdate,  // targets[0] `op`= `value`: the indexes, the old value, then `value`.
  kIf,      // The first of `branches` whose condition holds, or else `body`.
  kFor,     // `clause`, which has no filter, and `body`.
  kBreak,
  kContinue,
  kReturn,  // `value` is optional. In an action it ends the body, and the action stands.
  kPass,
  kCall,     // `value` is a kCall; what it returns is dropped.
  kRequire,  // `value`, and perhaps `why`.
  kCost,     // `value` is turned into a decimal and added to the cost, which starts at 0.
  kChoose,   // `clause`. Every item is filtered before one is picked; repeats are kept.
  kObserve,  // `value`
  kAgain,
};

struct Stmt;
using Body = std::vector<Stmt>;

struct Branch {
  Expr condition;
  Body body;
};

struct Stmt {
  StmtKind kind = StmtKind::kPass;
  BinaryOp op = BinaryOp::kAdd;
  Location location;
  Pattern pattern;
  std::vector<Expr> targets;
  std::optional<Expr> value;
  std::optional<Expr> why;  // Evaluated only to explain, as freely as `show` is.
  std::optional<Clause> clause;
  std::vector<Branch> branches;
  Body body;
};

}  // namespace puzzled::language
