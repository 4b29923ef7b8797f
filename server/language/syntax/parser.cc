#include "language/syntax/parser.h"

#include <fmt/core.h>

#include "base/text.h"
#include "language/syntax/indentation.h"
#include "language/syntax/statement_parser.h"

namespace puzzled::language {
namespace {

class FileParser {
 public:
  FileParser(Program& program, Report& report)
      : program_(program),
        cursor_(Lex(program.source.text(), {1, 1, 1}, report), report),
        expressions_(cursor_),
        statements_(cursor_, expressions_,
                    MeasureIndentation(cursor_.tokens(), program.source, report),
                    result_.doubtful) {}

  ParseResult Run() && {
    if (!SeesHeader()) {
      cursor_.report().AddSyntax(
          cursor_.Peek().location, "a puzzle file begins with its header",
          "write `puzzle \"Title\"`, `blind puzzle \"Title\"` or `game \"Title\"` first");
    }
    statements_.Lines(0, [this] { Line(); });
    return std::move(result_);
  }

 private:
  bool SeesHeader() const {
    return cursor_.Sees("puzzle") || cursor_.Sees("blind") || cursor_.Sees("game");
  }

  void Line() {
    const Token& word = cursor_.Peek();
    if (SeesHeader()) return Header();
    if (word.kind == TokenKind::kText) {
      if (!program_.order.empty() || !program_.description.empty()) {
        cursor_.Fail(word.location, "a description belongs right under the header",
                     "a comment starts with `#`");
      }
      program_.description = PlainText("a description");
      return statements_.EndLine();
    }
    if (word.kind == TokenKind::kNewline || !BeginsDeclaration(word.text)) FailUnknownLine();
    cursor_.Take();
    if (word.Is("param") || word.Is("const")) return Constant(word.Is("param"));
    if (word.Is("state")) return StateVariable();
    if (word.Is("def")) return Helper();
    if (word.Is("action")) return Action();
    if (word.Is("require")) return Requirement(word);
    if (word.Is("heuristic")) return Heuristic();
    if (word.Is("show")) return Show(word);
    if (!word.Is("reversible")) return Test(word);
    program_.reversible = true;
    statements_.EndLine();
  }

  [[noreturn]] void FailUnknownLine() const {
    const Token& word = cursor_.Peek();
    if (word.Is("let") || (word.kind == TokenKind::kName && cursor_.Peek(1).Is("="))) {
      const std::string_view name = cursor_.Peek(word.Is("let") ? 1 : 0).text;
      cursor_.Fail(
          word.location, "outside an action, a name is declared with `const`, `param` or `state`",
          fmt::format("write `const {0} = ...`, or `state {0}: 0..9 = ...` if it changes", name));
    }
    std::string hint =
        "a line at the left margin begins with one of: " + Joined(DeclarationWords(), ", ");
    if (word.Is("goal")) hint = "write `win when condition`";
    cursor_.FailExpecting("a declaration",
                          DidYouMean(word.text, DeclarationWords(), std::move(hint)));
  }

  std::string PlainText(std::string_view what) {
    if (!cursor_.Sees(TokenKind::kText)) cursor_.FailExpecting(fmt::format("{} in quotes", what));
    const Expr text = expressions_.Expression();
    if (!text.value.is_text()) cursor_.Fail(text.location, fmt::format("{} is a plain text", what));
    return std::string(Trim(text.value.text()));
  }

  void Header() {
    const Token& word = cursor_.Take();
    if (std::exchange(result_.has_header, true))
      cursor_.Fail(word.location, "a file has only one header");
    program_.kind = word.Is("game") ? Kind::kGame : word.Is("blind") ? Kind::kBlind : Kind::kPuzzle;
    if (word.Is("blind")) cursor_.Expect("puzzle");
    // Side by side, the title and the description would otherwise be read as one text.
    if (cursor_.Sees(TokenKind::kText) && cursor_.Peek(1).kind == TokenKind::kText) {
      Cursor title({cursor_.Take(), Token()}, cursor_.report());
      program_.title = Str(ExpressionParser(title).Expression().value);
      program_.description = PlainText("a description");
    } else {
      program_.title = PlainText("a title");
    }
    statements_.EndLine();
  }

  template <typename Decl>
  Decl Begin(Location location) {
    Decl decl;
    decl.location = location;
    size_t ahead = 0;
    while (cursor_.Peek(ahead).kind != TokenKind::kNewline &&
           cursor_.Peek(ahead).kind != TokenKind::kEnd)
      ++ahead;
    decl.comment = cursor_.Peek(ahead).text;
    expressions_.CountNode(location);
    return decl;
  }

  template <typename Decl>
  Decl Named() {
    auto decl = Begin<Decl>(cursor_.Peek().location);
    decl.name = cursor_.ExpectName("a name");
    return decl;
  }

  template <typename Decl>
  void Add(Step::Form form, std::vector<Decl>& list, Decl decl) {
    program_.order.push_back({form, static_cast<int>(list.size())});
    list.push_back(std::move(decl));
  }

  DomainSyntax DomainOf() {
    DomainSyntax domain = {.location = cursor_.Peek().location};
    Expr expr = expressions_.Expressions();
    domain.location = expr.location;
    if (expr.kind == ExprKind::kName && expr.name == "bool") return domain;
    const bool is_range = expr.kind == ExprKind::kBinary && expr.binary == BinaryOp::kRange;
    domain.form = is_range ? DomainSyntax::Form::kRange : DomainSyntax::Form::kList;
    domain.operands = is_range ? std::move(expr.operands) : Operands(std::move(expr));
    return domain;
  }

  void Constant(bool is_param) {
    auto decl = Named<ConstantDecl>();
    decl.is_param = is_param;
    if (is_param && cursor_.Accept(":")) decl.domain = DomainOf();
    cursor_.Expect("=",
                   fmt::format("write `{} {} = value`", is_param ? "param" : "const", decl.name));
    decl.value = expressions_.Expressions();
    statements_.EndLine();
    Add(Step::Form::kConstant, program_.constants, std::move(decl));
  }

  void StateVariable() {
    auto decl = Named<VariableDecl>();
    while (cursor_.Accept("[")) {
      decl.dimensions.push_back(expressions_.Expression());
      cursor_.Expect("]",
                     fmt::format("each dimension has its own brackets: `{}[3][3]`", decl.name));
    }
    const std::string hint =
        fmt::format("a variable has a domain and a start, as in `state {}: 0..9 = 0`", decl.name);
    cursor_.Expect(":", hint);
    decl.domain = DomainOf();
    cursor_.Expect("=", hint);
    if (cursor_.Sees("any") && cursor_.Peek(1).kind == TokenKind::kNewline) {
      cursor_.Take();
    } else {
      decl.start = expressions_.Expressions();
    }
    statements_.EndLine();
    Add(Step::Form::kVariable, program_.variables, std::move(decl));
  }

  void Helper() {
    auto decl = Named<HelperDecl>();
    cursor_.Expect("(", fmt::format("write `def {}():`", decl.name));
    while (!cursor_.Sees(")")) {
      const Location location = cursor_.Peek().location;
      expressions_.CountNode(location);
      decl.parameters.push_back({location, cursor_.ExpectName("the name of a parameter")});
      if (!cursor_.Accept(",")) break;
    }
    cursor_.Expect(")", "a helper's parameters are plain names, with no types or defaults");
    decl.body = statements_.Suite(0);
    Add(Step::Form::kHelper, program_.helpers, std::move(decl));
  }

  void Action() {
    auto decl = Named<ActionDecl>();
    if (cursor_.Accept("(")) {
      while (!cursor_.Sees(")")) {
        decl.parameters.push_back(expressions_.ClauseOf(expressions_.OnePattern()));
        if (!cursor_.Accept(",")) break;
      }
      cursor_.Expect(")", "commas stand between the parameters");
    }
    decl.body = statements_.Suite(0);
    Add(Step::Form::kAction, program_.actions, std::move(decl));
  }

  void Requirement(const Token& word) {
    auto decl = Begin<RequirementDecl>(word.location);
    decl.condition = expressions_.Condition();
    decl.why = statements_.Why();
    statements_.EndLine();
    Add(Step::Form::kRequirement, program_.requirements, std::move(decl));
  }

  void Heuristic() {
    auto decl = Named<ExpressionDecl>();
    cursor_.Expect("=", "write `heuristic name = estimate`");
    decl.value = expressions_.Expression();
    statements_.EndLine();
    Add(Step::Form::kHeuristic, program_.heuristics, std::move(decl));
  }

  void Show(const Token& word) {
    auto decl = Begin<ExpressionDecl>(word.location);
    decl.value = expressions_.Expressions();
    statements_.EndLine();
    Add(Step::Form::kShow, program_.shows, std::move(decl));
  }

  void Test(const Token& word) {
    auto decl = Begin<TestDecl>(word.location);
    decl.kind = word.Is("lose")   ? TestKind::kLose
                : word.Is("draw") ? TestKind::kDraw
                                  : TestKind::kWin;
    if (word.Is("player")) {
      decl.kind = TestKind::kPlayerWins;
      decl.player = expressions_.Expression();
      cursor_.Expect("wins", "write `player 0 wins when condition`");
    }
    if (word.Is("win") && cursor_.Accept("as")) {
      decl.kind = TestKind::kBell;
      for (const char* next : {"soon", "as"})
        cursor_.Expect(next, "write `win as soon as condition`");
    } else {
      cursor_.Expect("when", fmt::format("write `{} when condition`",
                                         word.Is("player") ? "player 0 wins" : word.text));
    }
    decl.condition = expressions_.Condition();
    decl.why = statements_.Why();
    statements_.EndLine();
    Add(Step::Form::kTest, program_.tests, std::move(decl));
  }

  Program& program_;
  ParseResult result_;
  Cursor cursor_;
  ExpressionParser expressions_;
  StatementParser statements_;
};

}  // namespace

ParseResult Parse(Program& program, Report& report) { return FileParser(program, report).Run(); }

}  // namespace puzzled::language
