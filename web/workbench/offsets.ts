// The server counts code points, and the editor UTF-16 units.
import type { Text } from "@codemirror/state";
import type { Source, Span } from "./calls";

export interface Range { from: number; to: number }

/** Returns a function from spans of `text` to its ranges. */
export function createRangeConverter(text: string): (span: Span) => Range {
  const starts = [0];
  let units = 0;
  for (const character of text) starts.push((units += character.length));
  return ({ begin, end }) => ({ from: starts[begin] ?? units, to: starts[end] ?? units });
}

/** Like `toSpan`, for many ranges of one text. */
export function createSpanConverter(text: string): (range: Range) => Span {
  const offsets = new Uint32Array(text.length + 1);
  let units = 0;
  let codePointCount = 0;
  for (const character of text) offsets[(units += character.length)] = ++codePointCount;
  return ({ from, to }) => ({ begin: offsets[from] ?? codePointCount, end: offsets[to] ?? codePointCount });
}

export function toSpan(text: string, { from, to }: Range): Span {
  const begin = [...text.slice(0, from)].length;
  return { begin, end: begin + [...text.slice(from, to)].length };
}

export function getSourceRange(doc: Text, source: Source): Range {
  const line = doc.line(Math.min(source.line, doc.lines));
  const begin = source.column - (line.text.startsWith("\uFEFF") ? 0 : 1);
  const { from, to } = createRangeConverter(line.text)({ begin, end: begin + source.width });
  return { from: line.from + from, to: line.from + to };
}

/** Without the white space at its edges. */
export function trimRange(text: string, { from, to }: Range): Range {
  const part = text.slice(from, to);
  const start = to - part.trimStart().length;
  return { from: start, to: start + part.trim().length };
}
