#include "language/syntax/statement_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace puzzled::language {
namespace {

constexpr std::pair<std::string_view, StmtKind> kStatementWords[] = {
    {"let", StmtKind::kLet},       {"break", StmtKind::kBreak},   {"continue", StmtKind::kContinue},
    {"return", StmtKind::kReturn}, {"pass", StmtKind::kPass},     {"require", StmtKind::kRequire},
    {"cost", StmtKind::kCost},     {"choose", StmtKind::kChoose}, {"observe", StmtKind::kObserve},
    {"again", StmtKind::kAgain}};

std::optional<BinaryOp> UpdateOp(const Token& token) {
  if (token.kind != TokenKind::kOperator || !token.text.ends_with('=')) return std::nullopt;
  return BinaryOpSpelled(token.text.substr(0, token.text.size() - 1));
}

std::string HintForStrayWord(const std::string& word) {
  if (BeginsDeclaration(word)) {
    return fmt::format("`{}` begins a declaration, which stands at the left margin{}", word,
                       word == "const" ? "; a local is declared with `let`" : "");
  }
  if (word == "var" || word == "int" || word == "auto") return "a local is declared with `let`";
  std::vector<std::string> words = {"if", "elif", "else", "for"};
  for (const auto& [spelling, kind] : kStatementWords) words.emplace_back(spelling);
  return DidYouMean(word, words);
}

}  // namespace

int StatementParser::NextDepth() const {
  return cursor_.Sees(TokenKind::kEnd) ? -1 : depths_[cursor_.Peek().location.line];
}

void StatementParser::Lines(int depth, const std::function<void()>& parse) {
  while (NextDepth() >= depth) {
    if (NextDepth() > depth) {
      cursor_.report().AddSyntax(cursor_.Peek().location,
                                 "this line is indented, but no block begins above it",
                                 "line it up with the line before, or end that line with a colon");
    }
    const int line_depth = NextDepth();
    const size_t first = cursor_.position();
    try {
      parse();
    } catch (const LineAbandoned&) {
      while (!cursor_.Sees(TokenKind::kEnd) && cursor_.Take().kind != TokenKind::kNewline) {
      }
      // The line's block is parsed for its own faults only.
      if (NextDepth() > line_depth) Indented(line_depth + 1);
      for (size_t i = first; i < cursor_.position(); ++i) {
        if (cursor_.tokens()[i].kind == TokenKind::kName)
          doubtful_.insert(Composed(cursor_.tokens()[i].text));
      }
    }
  }
}

Body StatementParser::Indented(int depth) {
  Body body;
  Lines(depth, [&] { Statement(NextDepth(), body); });
  return body;
}

Body StatementParser::Suite(int depth) {
  const Location colon = cursor_.Peek().location;
  if (cursor_.Sees(TokenKind::kNewline)) {
    cursor_.report().AddSyntax(colon, "a colon is missing at the end of this line", "add `:`");
  } else {
    cursor_.Expect(":", "a block begins with a colon, and is indented below it");
  }
  Body body;
  if (!cursor_.Sees(TokenKind::kNewline)) {
    SimpleStatements(body);
    return body;
  }
  cursor_.Take();
  if (NextDepth() > depth) return Indented(depth + 1);
  cursor_.report().AddSyntax(colon, "an indented block must follow this line",
                             "indent its statements, or write `pass` for none");
  return body;
}

void StatementParser::EndLine() {
  if (!cursor_.Sees(TokenKind::kNewline)) {
    cursor_.FailExpecting("the end of the line", cursor_.Sees("=") ? "to compare, write `==`"
                                                 : cursor_.Sees(TokenKind::kText)
                                                     ? "a comma goes before the \"why\""
                                                     : "");
  }
  cursor_.Take();
}

std::optional<Expr> StatementParser::Why() {
  if (!cursor_.Accept(",")) return std::nullopt;
  return expressions_.Expression();
}

void StatementParser::Statement(int depth, Body& body) {
  if (cursor_.Sees("if")) return body.push_back(If(depth));
  if (cursor_.Sees("for")) return body.push_back(For(depth));
  if (cursor_.Sees("else") || cursor_.Sees("elif")) {
    if (cursor_.report().has_syntax_errors())
      throw LineAbandoned();  // Its `if` may be what failed.
    cursor_.Fail(cursor_.Peek().location,
                 fmt::format("this `{}` has no `if` above it", cursor_.Peek().text),
                 "line it up with its `if`; a loop has no `else`");
  }
  if (cursor_.Sees("def")) {
    cursor_.Fail(cursor_.Peek().location, "a helper cannot be declared inside a block",
                 "move the `def` to the left margin, above its first use");
  }
  SimpleStatements(body);
}

Stmt StatementParser::If(int depth) {
  Stmt stmt = {.kind = StmtKind::kIf, .location = cursor_.Take().location};
  expressions_.CountNode(stmt.location);
  while (true) {
    Expr condition = expressions_.Condition();
    stmt.branches.push_back({std::move(condition), Suite(depth)});
    if (NextDepth() != depth) break;
    if (cursor_.Accept("elif")) continue;
    if (!cursor_.Accept("else")) break;
    if (!cursor_.Sees("if")) {
      stmt.body = Suite(depth);
      break;
    }
    cursor_.report().AddSyntax(cursor_.Take().location, "`else if` is one word here",
                               "write `elif`");
  }
  return stmt;
}

Stmt StatementParser::For(int depth) {
  Stmt stmt = {.kind = StmtKind::kFor, .location = cursor_.Take().location};
  Pattern pattern = expressions_.Patterns();
  cursor_.Expect("in", "a loop reads `for i in range(n):`");
  stmt.clause = Clause{std::move(pattern), expressions_.Expressions()};
  stmt.body = Suite(depth);
  return stmt;
}

void StatementParser::SimpleStatements(Body& body) {
  do {
    Stmt stmt = {.location = cursor_.Peek().location};
    expressions_.CountNode(stmt.location);
    Simple(stmt);
    stmt.location = cursor_.Since(stmt.location);
    body.push_back(std::move(stmt));
  } while (cursor_.Accept(";") && !cursor_.Sees(TokenKind::kNewline));
  EndLine();
}

void StatementParser::Simple(Stmt& stmt) {
  if (!cursor_.Sees(TokenKind::kKeyword)) return Assignment(stmt);
  const Token& word = cursor_.Peek();
  if (cursor_.Peek(1).Is("=") || UpdateOp(cursor_.Peek(1))) {
    if (word.Is("cost"))
      cursor_.Fail(word.location, "`cost` is a statement, not a variable",
                   "write `cost 2`, with no `=`");
    cursor_.ExpectName("a name");
  }
  const auto* found =
      std::ranges::find(kStatementWords, word.text, [](const auto& entry) { return entry.first; });
  if (found == std::end(kStatementWords)) cursor_.FailExpecting("a statement");
  cursor_.Take();
  stmt.kind = found->second;
  if (stmt.kind == StmtKind::kLet) {
    stmt.pattern = expressions_.Patterns();
    cursor_.Expect("=", "a local is declared with its value and no type: `let x = 0`");
    stmt.value = expressions_.Expressions();
  } else if (stmt.kind == StmtKind::kRequire) {
    stmt.value = expressions_.Condition();
    stmt.why = Why();
  } else if (stmt.kind == StmtKind::kChoose) {
    stmt.clause = expressions_.ClauseOf(expressions_.Patterns());
    if (cursor_.Sees(","))
      cursor_.FailExpecting("the end of the line", "give each pick a `choose` of its own");
  } else if (stmt.kind == StmtKind::kCost) {
    stmt.value = expressions_.Expression();
  } else if (stmt.kind == StmtKind::kObserve ||
             (stmt.kind == StmtKind::kReturn && expressions_.SeesExpression())) {
    stmt.value = expressions_.Expressions();
  }
}

void StatementParser::Assignment(Stmt& stmt) {
  if (cursor_.Peek(1).text == cursor_.Peek(2).text &&
      (cursor_.Peek(1).Is("+") || cursor_.Peek(1).Is("-")) &&
      (cursor_.Peek(3).kind == TokenKind::kNewline || cursor_.Peek(3).Is(";"))) {
    cursor_.Fail(cursor_.Peek(1).location,
                 fmt::format("the language has no `{0}{0}`", cursor_.Peek(1).text),
                 fmt::format("write `{} {}= 1`", cursor_.Peek().text, cursor_.Peek(1).text));
  }
  Expr first = expressions_.Expressions();
  if (const std::optional<BinaryOp> op = UpdateOp(cursor_.Peek())) {
    cursor_.Take();
    stmt.kind = StmtKind::kUpdate;
    stmt.op = *op;
    stmt.targets.push_back(std::move(first));
    stmt.value = expressions_.Expressions();
    return;
  }
  while (cursor_.Accept("=")) {
    stmt.kind = StmtKind::kAssign;
    stmt.targets.push_back(std::exchange(first, expressions_.Expressions()));
  }
  if (stmt.kind == StmtKind::kAssign) {
    stmt.value = std::move(first);
  } else if (first.kind == ExprKind::kNamedCall || first.kind == ExprKind::kMethodCall) {
    stmt.kind = StmtKind::kCall;
    stmt.value = std::move(first);
  } else if (first.kind == ExprKind::kName && !cursor_.Sees(TokenKind::kNewline)) {
    if (cursor_.Sees(TokenKind::kBroken)) throw LineAbandoned();
    cursor_.Fail(first.location, fmt::format("`{}` does not begin a statement", first.name),
                 HintForStrayWord(first.name));
  } else if (!first.value.is_text()) {  // A text alone is a docstring.
    if (!cursor_.Sees(TokenKind::kNewline) && !cursor_.Sees(";")) EndLine();
    cursor_.Fail(first.location, "this line computes a value and does nothing with it",
                 first.kind == ExprKind::kName
                     ? "to call a helper, add `()`"
                     : "to assign, write `=`; to test, begin the line with `require`");
  }
}

}  // namespace puzzled::language
