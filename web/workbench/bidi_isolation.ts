// Keeps right-to-left text in a rule file from reordering the quotes, dates and syntax around it.
import { Prec, type Extension, type Range } from "@codemirror/state";
import { Decoration, Direction, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from "@codemirror/view";

const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
/** The content of a string or a comment. Or, as in a word list, a run of words outside those. */
const ISOLATED = /"((?:\\.|[^"\\])*)"?|'([^']*)'|\/\/(.*)|(\p{L}[\p{L}\p{M} ]*)/dgu;
/** In a pattern or a value, syntax stays left to right and only the words are isolated. */
const WORDS = /[\p{L}\p{M}]+(?: [\p{L}\p{M}]+)*/gu;

const isolate = Decoration.mark({ attributes: { dir: "rtl", class: "isolate" }, bidiIsolate: Direction.RTL });
const isolateByContent = Decoration.mark({ attributes: { dir: "auto", class: "isolate" }, bidiIsolate: null });

function findIsolatesInLine(text: string, offset: number): Range<Decoration>[] {
  return [...text.matchAll(ISOLATED)].flatMap((match) => {
    const [from = 0, to = 0] = match.indices?.slice(1).find(Boolean) ?? [];
    const content = text.slice(from, to);
    if (!RIGHT_TO_LEFT.test(content)) return [];
    const isProse = match[3] !== undefined || /EXAMPLE\s*=\s*$/.test(text.slice(0, match.index));
    if (isProse) return [isolateByContent.range(offset + from, offset + to)];
    return [...content.matchAll(WORDS)].flatMap(({ 0: words, index }) => {
      const start = offset + from + index;
      if (!RIGHT_TO_LEFT.test(words)) return [];
      return [(/[A-Za-z]/.test(words) ? isolateByContent : isolate).range(start, start + words.length)];
    });
  });
}

function findIsolates({ state, viewportLineBlocks }: EditorView): DecorationSet {
  const ranges = viewportLineBlocks.flatMap(({ from }) => {
    const line = state.doc.lineAt(from);
    return RIGHT_TO_LEFT.test(line.text) ? findIsolatesInLine(line.text, line.from) : [];
  });
  return Decoration.set(ranges, true);
}

export const bidiIsolation: Extension = ViewPlugin.define(
  (view) => ({
    isolates: findIsolates(view),
    update(update: ViewUpdate): void {
      if (update.docChanged || update.viewportChanged) this.isolates = findIsolates(update.view);
    },
  }),
  {
    provide: (plugin) => {
      const getIsolates = (view: EditorView): DecorationSet => view.plugin(plugin)?.isolates ?? Decoration.none;
      return Prec.lowest([EditorView.outerDecorations.of(getIsolates), EditorView.bidiIsolatedRanges.of(getIsolates)]);
    },
  },
);
