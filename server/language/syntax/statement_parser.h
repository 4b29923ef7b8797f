// Tokens to blocks of statements. A line with a fault is reported and left out.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "language/syntax/ast.h"
#include "language/syntax/cursor.h"
#include "language/syntax/expression_parser.h"

namespace puzzled::language {

class StatementParser {
 public:
  // `depths` is the indentation of each line. The names on lines left out go to `doubtful`.
  StatementParser(Cursor& cursor, ExpressionParser& expressions, std::vector<int> depths,
                  std::unordered_set<std::string>& doubtful)
      : cursor_(cursor),
        expressions_(expressions),
        depths_(std::move(depths)),
        doubtful_(doubtful) {}

  // Calls `parse` at the start of each line of the block that is `depth` deep.
  void Lines(int depth, const std::function<void()>& parse);

  // From the colon of a line that is `depth` deep.
  Body Suite(int depth);

  void EndLine();
  std::optional<Expr> Why();  // `, "why"`, if it follows.

 private:
  int NextDepth() const;
  Body Indented(int depth);
  void Statement(int depth, Body& body);
  Stmt If(int depth);
  Stmt For(int depth);
  void SimpleStatements(Body& body);
  void Simple(Stmt& stmt);
  void Assignment(Stmt& stmt);

  Cursor& cursor_;
  ExpressionParser& expressions_;
  std::vector<int> depths_;
  std::unordered_set<std::string>& doubtful_;
};

}  // namespace puzzled::language
