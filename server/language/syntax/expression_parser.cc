#include "language/syntax/expression_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "language/syntax/literals.h"
#include "model/limits.h"

namespace puzzled::language {
namespace {

constexpr int kPrefixPrecedence = 8;

int Precedence(BinaryOp op) {
  // In the order of `BinaryOp`.
  constexpr int kPrecedences[] = {6, 6, 7, 7, 7, 7, 9, 5, 5, 4, 2, 3, 1};
  return kPrecedences[static_cast<size_t>(op)];
}

[[noreturn]] void AbortTooDeep(Report& report, Location location) {
  report.Abort(
      location,
      fmt::format("this expression is too long a chain: the limit is a depth of {}", kMaxTreeDepth),
      "put the terms in a list, and use `sum`, `any` or an index");
}

bool IsLiteral(const Expr& expr) { return expr.kind == ExprKind::kLiteral; }

// Whether it begins with a minus, as `-1`, `-k` and `-k - 1` do, or is `~k`.
bool WrittenAsNegative(const Expr& index) {
  const Expr* first = &index;
  while (first->kind == ExprKind::kBinary && first->binary <= BinaryOp::kMultiply)
    first = first->operands.data();
  return first->kind == ExprKind::kUnary
             ? first->unary == UnaryOp::kNegate || first->unary == UnaryOp::kInvert
             : first->value.is_int() && first->value.integer() < 0;
}

}  // namespace

// Bounds the parser's own recursion.
class ExpressionParser::Deeper {
 public:
  explicit Deeper(ExpressionParser& parser) : depth_(parser.depth_) {
    if (depth_ >= kMaxTreeDepth)
      AbortTooDeep(parser.cursor_->report(), parser.cursor_->Peek().location);
    ++depth_;
  }
  ~Deeper() { --depth_; }

 private:
  int& depth_;
};

std::optional<BinaryOp> BinaryOpSpelled(std::string_view spelling) {
  if (spelling == "," || spelling == ")") return std::nullopt;  // Most of a long table.
  for (int i = 0; i <= static_cast<int>(BinaryOp::kRange); ++i) {
    if (Spelling(static_cast<BinaryOp>(i)) == spelling) return static_cast<BinaryOp>(i);
  }
  return std::nullopt;
}

void ExpressionParser::CountNode(Location location) {
  if (++nodes_ <= kMaxTreeNodes) return;
  cursor_->report().Abort(
      location, fmt::format("the file is too large: the limit is {} expressions and statements",
                            kMaxTreeNodes));
}

Expr ExpressionParser::Node(ExprKind kind, Location start, std::vector<Expr> operands,
                            std::vector<Clause> clauses) {
  CountNode(start);
  int below = 0;
  for (const Expr& operand : operands) below = std::max(below, operand.height);
  for (const Clause& clause : clauses) {
    below = std::max(below, clause.items.height);
    for (const Expr& filter : clause.filters) below = std::max(below, filter.height);
  }
  const int height = below + 1 + static_cast<int>(clauses.size());
  if (height > kMaxTreeDepth) AbortTooDeep(cursor_->report(), start);
  return {.kind = kind,
          .spreads = std::ranges::count(operands, ExprKind::kStarred, &Expr::kind) > 0,
          .height = height,
          .operands = std::move(operands),
          .location = cursor_->Since(start),
          .clauses = std::move(clauses)};
}

Expr ExpressionParser::Literal(Location start, Value value) {
  Expr literal = Node(ExprKind::kLiteral, start);
  literal.value = std::move(value);
  return literal;
}

bool ExpressionParser::SeesExpression() const {
  const Token& token = cursor_->Peek();
  if (token.kind == TokenKind::kOperator)
    return token.text.size() == 1 &&
           std::string_view("([{-+~*").find(token.text) != std::string_view::npos;
  if (token.kind == TokenKind::kKeyword)
    return !token.Is("for") && !token.Is("in") && !token.Is("if");
  return token.kind != TokenKind::kNewline && token.kind != TokenKind::kEnd;
}

Expr ExpressionParser::Expression() {
  const Deeper deeper(*this);
  const Location start = cursor_->Peek().location;
  if (cursor_->Sees("lambda")) return Lambda();
  Expr then = Logical(ExprKind::kOr);
  if (cursor_->Sees(":=")) {
    if (then.kind != ExprKind::kName)
      cursor_->Fail(cursor_->Peek().location, "only a name can stand before `:=`", "write `=`");
    cursor_->Take();
    return Node(ExprKind::kWalrus, start, Operands(std::move(then), Expression()));
  }
  if (!cursor_->Accept("if")) return then;
  const bool outer = std::exchange(equals_compares_, true);
  Expr condition = Logical(ExprKind::kOr);
  equals_compares_ = outer;
  cursor_->Expect("else", "a choice of values reads `a if condition else b`");
  Expr otherwise = Expression();
  return Node(ExprKind::kConditional, start,
              Operands(std::move(condition), std::move(then), std::move(otherwise)));
}

Expr ExpressionParser::Expressions() {
  equals_compares_ = false;
  const Location start = cursor_->Peek().location;
  Expr first = Item();
  if (cursor_->Sees(",")) return ListOf(Flavor::kTuple, start, std::move(first));
  if (first.kind == ExprKind::kStarred)
    cursor_->FailExpecting("`,`", "for a list, write `[*items]`");
  return first;
}

Expr ExpressionParser::Item() { return cursor_->Sees("*") ? Starred() : Expression(); }

Expr ExpressionParser::Starred() {
  const Location start = cursor_->Take().location;
  return Node(ExprKind::kStarred, start, Operands(Expression()));
}

std::vector<Expr> ExpressionParser::Parameters(HelperDecl& helper, std::string_view closer) {
  const bool outer = std::exchange(equals_compares_, false);
  std::vector<Expr> defaults;
  while (!cursor_->Sees(closer)) {
    const Location location = cursor_->Peek().location;
    CountNode(location);
    if (helper.variadic() || cursor_->Sees("**") ||
        (cursor_->Sees("*") && cursor_->Peek(1).Is(","))) {
      cursor_->Fail(location, "a function takes plain parameters, and then perhaps one `*rest`",
                    "name each of the others, with a default if it needs one");
    }
    const bool starred = cursor_->Accept("*");
    helper.parameters.push_back({.location = location,
                                 .name = cursor_->ExpectName("the name of a parameter"),
                                 .starred = starred});
    if (closer == ")" && cursor_->Accept(":")) Expression();  // A type hint.
    if (!starred && !defaults.empty() && !cursor_->Sees("="))
      cursor_->FailExpecting("`=`", "the parameters with defaults come last");
    if (!starred && cursor_->Accept("=")) defaults.push_back(Expression());
    if (!cursor_->Accept(",")) break;
  }
  equals_compares_ = outer;
  cursor_->Expect(closer, "commas stand between the parameters");
  helper.defaults = defaults.size();
  return defaults;
}

Expr ExpressionParser::NestedFunction(HelperDecl helper, std::vector<Expr> defaults) {
  Expr function = Node(ExprKind::kFunction, helper.location, std::move(defaults));
  function.index = static_cast<int>(program_->helpers.size());
  helper.nested = true;
  program_->helpers.push_back(std::move(helper));
  return function;
}

Expr ExpressionParser::Lambda() {
  HelperDecl helper;
  helper.name = "lambda";
  helper.location = cursor_->Take().location;
  std::vector<Expr> defaults = Parameters(helper, ":");
  Expr result = Expression();
  const int height = result.height + 2;
  helper.body.push_back(
      {.kind = StmtKind::kReturn, .location = result.location, .value = std::move(result)});
  Expr function = NestedFunction(std::move(helper), std::move(defaults));
  function.height = std::max(function.height, height);
  return function;
}

Expr ExpressionParser::Condition() {
  equals_compares_ = true;
  Expr condition = Expression();
  equals_compares_ = false;
  return condition;
}

// While every item is a literal only its value is kept, so that a long table stays small.
Expr ExpressionParser::ListOf(Flavor flavor, Location start, Expr first) {
  std::vector<Value> values;
  std::vector<Location> locations;
  while (IsLiteral(first)) {
    values.push_back(std::move(first.value));
    locations.push_back(first.location);
    --nodes_;
    if (!cursor_->Accept(",") || !SeesExpression())
      return Literal(start, Value::Sequence(flavor, values));
    first = Item();
  }
  std::vector<Expr> items;
  for (size_t i = 0; i < values.size(); ++i) {
    items.push_back(Literal(start, std::move(values[i])));
    items.back().location = locations[i];
  }
  items.push_back(std::move(first));
  MoreItems(items);
  Expr list = Node(ExprKind::kList, start, std::move(items));
  list.flavor = flavor;
  return list;
}

void ExpressionParser::MoreItems(std::vector<Expr>& items) {
  while (cursor_->Accept(",") && SeesExpression()) items.push_back(Item());
}

Expr ExpressionParser::Logical(ExprKind kind) {
  const Location start = cursor_->Peek().location;
  const std::string_view word = kind == ExprKind::kOr ? "or" : "and";
  std::vector<Expr> operands;
  do {
    Expr operand = kind == ExprKind::kOr ? Logical(ExprKind::kAnd) : Comparison();
    if (operands.empty() && !cursor_->Sees(word)) return operand;
    operands.push_back(std::move(operand));
  } while (cursor_->Accept(word));
  return Node(kind, start, std::move(operands));
}

std::optional<CompareOp> ExpressionParser::TakeComparison() {
  if (cursor_->Sees(",") || cursor_->Sees(")")) return std::nullopt;
  if (cursor_->Sees("not") && cursor_->Peek(1).Is("in")) {
    cursor_->Take();
    cursor_->Take();
    return CompareOp::kNotIn;
  }
  if (cursor_->Accept("is")) return cursor_->Accept("not") ? CompareOp::kIsNot : CompareOp::kIs;
  if (equals_compares_ && cursor_->Sees("=")) {
    cursor_->report().AddSyntax(cursor_->Take().location, "`=` assigns, and cannot compare",
                                "write `==`");
    return CompareOp::kEqual;
  }
  for (int i = 0; i <= static_cast<int>(CompareOp::kIn); ++i) {
    if (cursor_->Accept(Spelling(static_cast<CompareOp>(i)))) return static_cast<CompareOp>(i);
  }
  return std::nullopt;
}

Expr ExpressionParser::Comparison() {
  if (cursor_->Sees("not")) return Prefixed(UnaryOp::kNot);
  const Location start = cursor_->Peek().location;
  Expr first = Arithmetic(0);
  std::optional<CompareOp> op = TakeComparison();
  if (!op) return first;
  std::vector<Expr> operands = Operands(std::move(first));
  std::vector<CompareOp> comparisons;
  for (; op; op = TakeComparison()) {
    comparisons.push_back(*op);
    operands.push_back(Arithmetic(0));
  }
  Expr chain = Node(ExprKind::kCompare, start, std::move(operands));
  chain.comparisons = std::move(comparisons);
  return chain;
}

Expr ExpressionParser::Arithmetic(int least_precedence) {
  const Location start = cursor_->Peek().location;
  Expr left = cursor_->Sees("-")   ? Prefixed(UnaryOp::kNegate)
              : cursor_->Sees("+") ? Prefixed(UnaryOp::kPlus)
              : cursor_->Sees("~") ? Prefixed(UnaryOp::kInvert)
                                   : Postfixed();
  while (cursor_->Sees(TokenKind::kOperator)) {
    const std::optional<BinaryOp> op = BinaryOpSpelled(cursor_->Peek().text);
    if (!op || Precedence(*op) < least_precedence) break;
    cursor_->Take();
    const Deeper deeper(*this);
    Expr right = Arithmetic(*op == BinaryOp::kPower ? kPrefixPrecedence : Precedence(*op) + 1);
    left = Node(ExprKind::kBinary, start, Operands(std::move(left), std::move(right)));
    left.binary = *op;
  }
  return left;
}

Expr ExpressionParser::Prefixed(UnaryOp op) {
  const Deeper deeper(*this);
  const Location start = cursor_->Take().location;
  Expr operand = op == UnaryOp::kNot ? Comparison() : Arithmetic(kPrefixPrecedence);
  if (op == UnaryOp::kNegate && IsLiteral(operand) && operand.value.is_number()) {
    --nodes_;
    return Literal(start, Unary(op, operand.value));
  }
  Expr result = Node(ExprKind::kUnary, start, Operands(std::move(operand)));
  result.unary = op;
  return result;
}

Expr ExpressionParser::Postfixed() {
  const Location start = cursor_->Peek().location;
  Expr expr = Atom();
  while (true) {
    if (cursor_->Accept("[")) {
      expr = Subscript(std::move(expr));
    } else if (cursor_->Sees("(")) {
      if (expr.kind == ExprKind::kLiteral || expr.kind == ExprKind::kList ||
          expr.kind == ExprKind::kBinary) {
        cursor_->Fail(cursor_->Peek().location, "only a function can be called",
                      "is a comma or a `*` missing before this bracket?");
      }
      expr = expr.kind == ExprKind::kName
                 ? Call(ExprKind::kNamedCall, start, std::move(expr.name), {})
                 : Call(ExprKind::kInvoke, start, "", Operands(std::move(expr)));
    } else if (cursor_->Accept(".")) {
      std::string name = cursor_->ExpectName("the name of a method");
      if (cursor_->Sees("(")) {
        expr = Call(ExprKind::kMethodCall, start, std::move(name), Operands(std::move(expr)));
      } else {
        expr = Node(ExprKind::kAttribute, start, Operands(std::move(expr)));
        expr.name = std::move(name);
      }
    } else {
      return expr;
    }
  }
}

Expr ExpressionParser::Subscript(Expr container) {
  const Location start = container.location;
  const auto bound = [this] {
    return SeesExpression() ? Expression() : Literal(cursor_->Peek().location, Value());
  };
  const Location inside = cursor_->Peek().location;
  std::vector<Expr> operands =
      Operands(std::move(container), cursor_->Sees(":") ? bound() : Expression());
  if (cursor_->Accept(":")) {
    operands.push_back(bound());
    operands.push_back(cursor_->Accept(":") ? bound() : Literal(inside, Value()));
  } else if (cursor_->Sees(",")) {
    operands[1] = ListOf(Flavor::kTuple, inside, std::move(operands[1]));
  }
  Close("]");
  const ExprKind kind = operands.size() == 2 ? ExprKind::kIndex : ExprKind::kSlice;
  Expr part = Node(kind, start, std::move(operands));
  part.from_end = WrittenAsNegative(part.operands[1]);
  return part;
}

Expr ExpressionParser::Call(ExprKind kind, Location start, std::string name,
                            std::vector<Expr> operands) {
  cursor_->Take();
  std::vector<std::string> keywords;
  while (!cursor_->Sees(")")) {
    const Location argument = cursor_->Peek().location;
    if (cursor_->Sees("**"))
      cursor_->Fail(argument, "a call takes no `**`",
                    "name each argument, or write `a | b` to join two dicts");
    const bool named = (cursor_->Sees(TokenKind::kName) || cursor_->Sees("cost")) &&
                       cursor_->Peek(1).Is("=") && name != "all" && name != "any";
    if (named) {
      std::string keyword = cursor_->ExpectName("a name");
      if (std::ranges::count(keywords, keyword) > 0 || keywords.size() == kMaxNameLength)
        cursor_->Fail(argument, fmt::format("`{}=` is given twice, or is one too many", keyword));
      keywords.push_back(std::move(keyword));
      cursor_->Take();
    } else if (!keywords.empty()) {
      cursor_->Fail(argument,
                    fmt::format("only named arguments may follow `{}=`", keywords.back()));
    }
    Expr value = named ? Expression() : Item();
    if (cursor_->Sees("for"))
      value = Comprehension(ExprKind::kGenerator, argument, Operands(std::move(value)));
    operands.push_back(std::move(value));
    if (!cursor_->Accept(",")) break;
  }
  Close(")");
  Expr call = Node(kind, start, std::move(operands));
  call.name = std::move(name);
  call.keywords = std::move(keywords);
  return call;
}

Expr ExpressionParser::Atom() {
  const Token& token = cursor_->Peek();
  if (token.kind == TokenKind::kName || token.Is("cost")) {
    cursor_->Take();
    Expr name = Node(ExprKind::kName, token.location);
    name.name = Composed(token.text);
    return name;
  }
  try {
    if (token.kind == TokenKind::kNumber)
      return Literal(token.location, NumberLiteral(cursor_->Take().text));
    if (token.kind == TokenKind::kText) return Texts();
  } catch (const ValueError& error) {
    cursor_->Fail(token.location, error.what());
  }
  if (cursor_->Accept("(")) return Bracketed(")");
  if (cursor_->Accept("[")) return Bracketed("]");
  if (cursor_->Accept("{")) return Braced();
  if (cursor_->Accept("True") || cursor_->Accept("False"))
    return Literal(token.location, Value::Bool(token.Is("True")));
  if (cursor_->Accept("None")) return Literal(token.location, Value::None());
  if (token.Is("again") || token.Is("from")) cursor_->ExpectName("a value");
  cursor_->FailExpecting("a value", token.Is("yield") ? "`yield` stands on a line of its own"
                                    : token.Is("+")   ? "for `x++` write `x += 1`"
                                                      : "");
}

Expr ExpressionParser::Bracketed(std::string_view closer) {
  const Location start = cursor_->tokens()[cursor_->position() - 1].location;
  const bool round = closer == ")";
  const Flavor flavor = round ? Flavor::kTuple : Flavor::kList;
  if (cursor_->Accept(closer)) return Literal(start, Value::Sequence(flavor, {}));
  Expr expr = Item();
  if (cursor_->Sees("for")) {
    expr = Comprehension(round ? ExprKind::kGenerator : ExprKind::kListComprehension, start,
                         Operands(std::move(expr)));
  } else if (!round || cursor_->Sees(",") || expr.kind == ExprKind::kStarred) {
    expr = ListOf(flavor, start, std::move(expr));
  }
  Close(closer);
  expr.location = cursor_->Since(start);
  return expr;
}

Expr ExpressionParser::Braced() {
  const Location start = cursor_->tokens()[cursor_->position() - 1].location;
  if (cursor_->Accept("}")) return Literal(start, Value::Dict());
  const bool merges = cursor_->Sees("**");
  std::vector<Expr> operands = Operands(merges ? Starred() : Item());
  const bool is_dict = merges || (operands[0].kind != ExprKind::kStarred && cursor_->Accept(":"));
  if (is_dict) operands.push_back(merges ? Literal(start, Value()) : Expression());
  if (cursor_->Sees("for")) {
    Expr expr = Comprehension(is_dict ? ExprKind::kDictComprehension : ExprKind::kSetComprehension,
                              start, std::move(operands));
    Close("}");
    expr.location = cursor_->Since(start);
    return expr;
  }
  if (!is_dict) {
    MoreItems(operands);
    Close("}");
    return Node(ExprKind::kSet, start, std::move(operands));
  }
  // As in `ListOf`, literals are kept as values for as long as there is nothing else.
  Value literals = Value::Dict();
  while (true) {
    if (operands.size() == 2 && IsLiteral(operands[0]) && IsLiteral(operands[1])) {
      literals.Set(operands[0].value, operands[1].value);
      operands.clear();
      nodes_ -= 2;
    }
    if (!cursor_->Accept(",") || cursor_->Sees("}")) break;
    const bool starred = cursor_->Sees("**");
    operands.push_back(starred ? Starred() : Expression());
    if (!starred) cursor_->Expect(":");
    operands.push_back(starred ? Literal(start, Value()) : Expression());
  }
  Close("}");
  if (operands.empty()) return Literal(start, std::move(literals));
  std::vector<Expr> entries;
  for (size_t i = 0; i < literals.size(); ++i) {
    entries.push_back(Literal(start, literals.items()[i]));
    entries.push_back(Literal(start, literals.values()[i]));
  }
  std::ranges::move(operands, std::back_inserter(entries));
  return Node(ExprKind::kDict, start, std::move(entries));
}

void ExpressionParser::Close(std::string_view closer) {
  if (cursor_->Accept(closer)) return;
  cursor_->FailExpecting(fmt::format("`,` or `{}`", closer),
                         cursor_->Sees("=") ? "to compare, write `==`"
                         : SeesExpression() ? "is a comma missing?"
                                            : "");
}

Expr ExpressionParser::Comprehension(ExprKind kind, Location start, std::vector<Expr> operands) {
  if (operands[0].kind == ExprKind::kStarred)
    cursor_->Fail(operands[0].location, "a comprehension takes no `*`", "add a second `for`");
  std::vector<Clause> clauses;
  while (cursor_->Accept("for")) clauses.push_back(ClauseOf(Patterns()));
  return Node(kind, start, std::move(operands), std::move(clauses));
}

Clause ExpressionParser::ClauseOf(Pattern pattern) {
  const Deeper deeper(*this);
  cursor_->Expect(
      "in", cursor_->Sees(",")
                ? "say which values it takes, as in `i in 0..3`; to unpack, write `(a, b) in pairs`"
                : "say which values it takes, as in `i in 0..3`");
  const Location start = cursor_->Peek().location;
  Clause clause = {std::move(pattern), Logical(ExprKind::kOr)};
  const bool outer = std::exchange(equals_compares_, true);
  while (cursor_->Accept("if")) clause.filters.push_back(Logical(ExprKind::kOr));
  equals_compares_ = outer;
  if (clause.filters.size() == 1 && cursor_->Accept("else")) {
    Expr otherwise = Expression();
    clause.items =
        Node(ExprKind::kConditional, start,
             Operands(std::move(clause.filters[0]), std::move(clause.items), std::move(otherwise)));
    clause.filters.clear();
  }
  return clause;
}

Pattern ExpressionParser::OnePattern() {
  const Location start = cursor_->Peek().location;
  CountNode(start);
  if (cursor_->Accept("*"))
    return {.location = start, .name = cursor_->ExpectName("a name"), .starred = true};
  const bool round = cursor_->Sees("(");
  if (!round && !cursor_->Sees("["))
    return {.location = start, .name = cursor_->ExpectName("a name")};
  cursor_->Take();
  Pattern pattern = {.location = start};
  bool comma = false;
  do {
    pattern.parts.push_back(OnePattern());
    comma = cursor_->Accept(",");
  } while (comma && !cursor_->Sees(round ? ")" : "]"));
  Close(round ? ")" : "]");
  if (round && !comma && pattern.parts.size() == 1) return std::move(pattern.parts[0]);
  pattern.location = cursor_->Since(start);
  return pattern;
}

Pattern ExpressionParser::Patterns() {
  Pattern first = OnePattern();
  if (!cursor_->Sees(",")) return first;
  Pattern pattern = {.location = first.location};
  pattern.parts.push_back(std::move(first));
  while (cursor_->Accept(",") && SeesExpression()) pattern.parts.push_back(OnePattern());
  pattern.location = cursor_->Since(pattern.location);
  return pattern;
}

}  // namespace puzzled::language
