// Colours for the puzzle language. Only the server parses it: this knows words, not grammar.
import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  type StringStream,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

// These are keywords only at the start of a line: elsewhere `state` may name a variable.
const DECLARATION =
  /^(blind +puzzle|puzzle|game|param|const|state|action|heuristic|reversible|show|(win|lose|draw) +when|win +as +soon +as|player)\b/;
const KEYWORD =
  /^(wins +when|def|let|require|cost|choose|observe|again|if|elif|else|for|while|in|is|break|continue|return|yield|pass|and|or|not|lambda|del|assert|global|nonlocal|import|from|as)\b/;
const NAME = /^[\p{L}_][\p{L}\p{N}_]*/u;

interface State {
  /** The quotes that will end the text being read. */
  closing: string;
  namesNext: boolean;
}

function readText(stream: StringStream, state: State): string {
  while (!stream.eol() && state.closing) {
    if (stream.match(state.closing)) state.closing = "";
    else if (stream.next() === "\\") stream.next();
  }
  if (state.closing.length === 1) state.closing = "";
  return "string";
}

function token(stream: StringStream, state: State): string | null {
  if (state.closing) return readText(stream, state);
  if (stream.eatSpace()) return null;
  const isNamed = state.namesNext;
  state.namesNext = false;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^f?("""|'''|"|')/)) {
    state.closing = stream.current().replace("f", "");
    return readText(stream, state);
  }
  if ((stream.sol() && stream.match(DECLARATION)) || stream.match(KEYWORD)) {
    state.namesNext = /^(param|const|state|action|heuristic|def)$/.test(stream.current());
    return "keyword";
  }
  if (stream.match(/^(\d\w*(\.\d+)?|(True|False|None)\b)/)) return "number";
  if (stream.match(NAME)) return isNamed ? "variableName.definition" : null;
  stream.next();
  return null;
}

const language = StreamLanguage.define<State>({
  startState: () => ({ closing: "", namesNext: false }),
  token,
  languageData: { commentTokens: { line: "#" } },
});

const style = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--path)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.definition(tags.variableName), color: "var(--cut)" },
]);

export const highlighting = [language, syntaxHighlighting(style)];
