// Syntax highlighting for rule files. It is lexical: only the compiler checks a file.
import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { bidiIsolation } from "./bidi_isolation";

interface State {
  /** The string that is open, or that comes next. */
  stringKind: "pattern" | "value" | "text" | "name";
  inString: boolean;
  /** Between the braces of a token pattern. */
  inToken: boolean;
}

function readValueToken(stream: StringStream) {
  if (stream.match(/^\d+(\.\d+)?/)) return "number";
  if (stream.match(/^'[^'"]*'/)) return "string";
  if (stream.match(/^[A-Z]\w*/)) return "typeName";
  if (!stream.match(/^\w+/)) stream.next();
  return null;
}

function readTokenTest(stream: StringStream, state: State): string | null {
  if (stream.eat("}")) {
    state.inToken = false;
    return "keyword";
  }
  if (stream.match(/^[\w[\]]+(?=!?=)/)) return "keyword";
  if (stream.match(/^(!?=|\|)/)) return "operator";
  if (stream.match(/^\\./)) return "number";
  stream.next();
  return "string";
}

function readPatternToken(stream: StringStream, state: State): string | null {
  if (state.inToken) return readTokenTest(stream, state);
  if (stream.match(/^\{(?=\}|\s*[A-Za-z][\w[\]]*!?=)/)) {
    state.inToken = true;
    return "keyword";
  }
  if (stream.match(/^(%\{[^}"]*\}|[%@]\w+)/)) return "typeName";
  if (stream.match(/^(\(\?<\w+>|\(\?<?[:=!]|\{[\d,]+\}|[()|?*+])/)) return "operator";
  if (stream.match(/^\\(p\{\w+\}|.)/)) return "number";
  stream.next();
  return "string";
}

function readStringToken(stream: StringStream, state: State) {
  const start = stream.pos;
  let style: string | null = "string";
  if (stream.eat('"')) {
    Object.assign(state, { inString: false, inToken: false, stringKind: "pattern" });
    return "operator";
  }
  if (state.stringKind === "pattern") style = readPatternToken(stream, state);
  else if (state.stringKind === "value") style = readValueToken(stream);
  else if (!stream.match(/^(\\.|[^"\\])+/)) stream.next();
  if (stream.eol() && stream.string.slice(start) !== "\\") state.inString = state.inToken = false;
  return state.stringKind === "name" ? "heading" : style;
}

function readToken(stream: StringStream, state: State) {
  if (state.inString) return readStringToken(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.eat('"')) {
    state.inString = !stream.eol();
    return "operator";
  }
  if (stream.match(/^[A-Z][A-Z0-9_]*(?=\s*=\s*")/)) {
    const name = stream.current();
    const stringKind = /^NORM_|WHERE/.test(name) ? "value" : name === "EXTRACTION" ? "pattern" : "text";
    state.stringKind = name === "RULENAME" ? "name" : stringKind;
    return name === "RULENAME" ? "keyword" : "attributeName";
  }
  if (stream.match(/^(IMPORT|EXTENDS?|DISABLE|SETTING|TYPE|LAYER|USES|ON_DEMAND|LINK|DOMAIN|AS|PATTERN|WORDS|TABLE|FROM|AT|IN|TAGS|REMOVE)\b/)) return "keyword";
  return readValueToken(stream);
}

const ruleLanguage = [
  StreamLanguage.define<State>({
    startState: () => ({ stringKind: "pattern", inString: false, inToken: false }),
    token: readToken,
    languageData: { commentTokens: { line: "//" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--keyword)", fontWeight: "600" },
      { tag: tags.heading, fontWeight: "600" },
      { tag: [tags.attributeName, tags.operator], color: "var(--faint)" },
      { tag: tags.typeName, color: "var(--accent)" },
      { tag: tags.string, color: "var(--string)" },
      { tag: tags.number, color: "var(--number)" },
      { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
    ]),
  ),
];

/** A word list has no highlighting. */
export const getSyntaxExtensions = (path: string): Extension => [bidiIsolation, /\.rules$/i.test(path) || path.includes("_rules_") ? ruleLanguage : []];
