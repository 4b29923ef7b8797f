// Resolves a parsed program's names, and applies the rules that need no parameter's value.
#pragma once

#include <climits>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "language/diagnostics/report.h"
#include "language/program.h"
#include "language/syntax/parser.h"

namespace puzzled::language {

class Checker {
 public:
  Checker(Program& program, const ParseResult& parsed, Report& report)
      : program_(program), parsed_(parsed), report_(report) {}

  void Run();

 private:
  enum class Context : uint8_t { kConstant, kHelper, kAction, kWinTest, kOther };

  // What a piece of the tree amounts to, with its helpers inlined.
  struct Summary {
    int lowest_slot = INT_MAX;  // Of the locals that it reads and does not bind.
    bool varies = false;        // With the state.
    int depth = 0;
    uint64_t size = 0;

    void Merge(const Summary& other);
  };

  struct Symbol {
    ExprKind kind;  // kLocal, kConstant, kVariable, or kCall for a helper.
    int index;
  };

  // Declarations, in checker.cc.
  void AddTurn();
  void Begin(Declaration& decl, Context context);
  void Finish(const Summary& summary, bool runs_in_search);
  void Declare(const Declaration& decl, Symbol symbol);
  void NeedUniqueName(std::unordered_map<std::string, int>& lines, std::string_view what);
  void NeedKind(bool allowed, Location location, std::string message, std::string hint = {});
  void CheckConstant(int index);
  void CheckVariable(int index);
  void CheckHelper(int index);
  void CheckAction(ActionDecl& action);
  void CheckTest(TestDecl& test);
  Summary CheckCondition(Expr& condition, std::optional<Expr>& why);

  // Scopes, in checker.cc.
  const Symbol* Lookup(const std::string& name) const;
  void Bind(Pattern& pattern, bool by_let);
  void BindPart(Pattern& pattern, bool by_let, int first_slot);
  void CloseScope(size_t mark);

  // In statement_checker.cc.
  Summary CheckBody(Body& body);
  Summary CheckStatement(Stmt& stmt);
  Summary CheckTarget(Expr& target, bool may_unpack);
  void CheckTargetName(Expr& target);
  void CheckReturns(HelperDecl& helper);

  // In expression_checker.cc.
  Summary CheckExpression(Expr& expr, bool as_statement = false);
  Summary CheckClause(Clause& clause);
  Summary ResolveName(Expr& expr);
  Summary ResolveCall(Expr& expr, bool as_statement);
  Summary ResolveHelperCall(Expr& expr, int index, bool as_statement);
  void ResolveBuiltin(Expr& expr, bool as_statement);
  void ResolveKnown(Expr& expr);
  void NoteStateRead(Location location, const std::string& what);
  void NoteKnown(Location location, const std::string& what);
  void ReportUnknown(const Expr& expr, std::string otherwise = {});

  Program& program_;
  const ParseResult& parsed_;
  Report& report_;

  std::unordered_map<std::string, std::vector<Symbol>> symbols_;  // The innermost is last.
  std::vector<std::string> bound_;                                // The locals in scope.
  std::vector<Summary> helper_summaries_;
  uint64_t inlined_size_ = 0;
  size_t unknown_names_ = 0;

  Declaration* decl_ = nullptr;  // The one being checked.
  Context context_ = Context::kOther;
  int loops_ = 0;
  std::vector<const Stmt*> returns_;
};

}  // namespace puzzled::language
