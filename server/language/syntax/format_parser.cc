// Texts and f-strings.
#include <utility>

#include "base/text.h"
#include "language/syntax/expression_parser.h"
#include "language/syntax/literals.h"

namespace puzzled::language {
namespace {

// Where the expression of a field that starts at `at` ends: at its `:` or `}`.
size_t EndOfField(std::string_view body, size_t at) {
  int depth = 0;
  for (; at < body.size(); ++at) {
    const char c = body[at];
    if (depth == 0 && (c == ':' || c == '}')) return at;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (c == '"' || c == '\'') at = body.find(c, at + 1);
    if (at == std::string_view::npos) break;
  }
  throw ValueError("a `{` in this f-string is never closed; write {{ for the brace itself");
}

void MoveOver(Location& location, std::string_view text) {
  for (size_t at = 0; at < text.size(); ++location.column) {
    if (NextCodePoint(text, at) == '\n') location = {location.line + 1, 0, 1};
  }
}

}  // namespace

// Texts that stand side by side are one.
Expr ExpressionParser::Texts() {
  const Location start = cursor_->Peek().location;
  std::vector<Expr> operands;
  std::string plain;
  const auto flush = [&] {
    if (plain.empty()) return;
    operands.push_back(Literal(start, Value::Text(std::exchange(plain, {}))));
    operands.push_back(Literal(start, Value::Text("")));
  };
  while (cursor_->Sees(TokenKind::kText)) {
    const Token& token = cursor_->Take();
    const TextLiteral literal(token.text);
    if (literal.formatted) {
      flush();
      FormatFields(token, operands);
    } else {
      plain += literal.raw ? std::string(literal.body) : Unescape(literal.body);
    }
  }
  if (operands.empty()) return Literal(start, Value::Text(plain));
  flush();
  return Node(ExprKind::kFormat, start, std::move(operands));
}

void ExpressionParser::FormatFields(const Token& token, std::vector<Expr>& operands) {
  const TextLiteral literal(token.text);
  const std::string_view body = literal.body;
  const auto text = [&](std::string_view part) {
    return Literal(token.location, Value::Text(literal.raw ? std::string(part) : Unescape(part)));
  };
  const auto add = [](std::vector<Expr>& list, Expr value, Expr spec) {
    list.push_back(std::move(value));
    list.push_back(std::move(spec));
  };
  Location location = token.location;
  const char* located = token.text.data();
  // Parses the expression after the `{` at `at`, and moves `at` to its end.
  const auto field = [&](size_t& at) {
    const size_t begin = at + 1;
    at = EndOfField(body, begin);
    MoveOver(location, {located, body.data() + begin});
    located = body.data() + begin;
    std::string_view source = body.substr(begin, at - begin);
    const bool converts = source.ends_with("!r") || source.ends_with("!s");
    bool quotes = source.ends_with("!r");
    if (converts) source.remove_suffix(2);
    if (Trim(source).ends_with('=')) {  // {x=} shows the name too.
      add(operands, text(source), text(""));
      source = source.substr(0, source.rfind('='));
      quotes = quotes || (!converts && body[at] == '}');
    }
    Expr value = FieldExpression(source, location);
    if (!converts && !quotes) return value;
    Expr call = Node(ExprKind::kNamedCall, token.location, Operands(std::move(value)));
    call.name = quotes ? "repr" : "str";
    return call;
  };
  for (size_t at = 0; at < body.size();) {
    const size_t brace = std::min(body.find_first_of("{}", at), body.size());
    const bool doubled = brace + 1 < body.size() && body[brace + 1] == body[brace];
    if (brace > at || doubled)
      add(operands, text(body.substr(at, brace - at + (doubled ? 1 : 0))), text(""));
    at = brace + (doubled ? 2 : 0);
    if (doubled || at == body.size()) continue;
    if (body[at] == '}')
      throw ValueError("a lone `}` in an f-string; write }} for the brace itself");
    Expr value = field(at);
    std::vector<Expr> spec;  // It may have fields of its own: {x:>{width}}
    if (body[at] == ':') ++at;
    while (at == body.size() || body[at] != '}') {
      const size_t next = body.find_first_of("{}", at);
      if (next == std::string_view::npos)
        throw ValueError("a `{` in this f-string is never closed");
      add(spec, text(body.substr(at, next - at)), text(""));
      at = next;
      if (body[at] == '}') break;
      add(spec, field(at), text(""));
      if (body[at++] != '}') throw ValueError("formats are nested too deeply in this f-string");
    }
    ++at;
    add(operands, std::move(value),
        spec.empty() ? text("") : Node(ExprKind::kFormat, token.location, std::move(spec)));
  }
}

Expr ExpressionParser::FieldExpression(std::string_view text, Location origin) {
  if (Trim(text).empty())
    throw ValueError("this f-string has an empty field; write {{}} for the braces themselves");
  Cursor inner(Lex(text, origin, cursor_->report()), cursor_->report());
  ExpressionParser parser(inner, *program_);
  parser.depth_ = depth_;
  parser.nodes_ = nodes_;
  Expr expr = parser.Expressions();
  if (!inner.Sees(TokenKind::kNewline) || inner.Peek(1).kind != TokenKind::kEnd)
    inner.FailExpecting("`}`");
  nodes_ = parser.nodes_;
  return expr;
}

}  // namespace puzzled::language
