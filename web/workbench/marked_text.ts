// An editor for prose, in either direction, with annotations and links drawn over it.
import { Prec, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { linkOverlay } from "./link_overlay";
import { listMarks, listSelectedMarkIds, markingsField, selectedIdField, selectItem } from "./text_marks";

const automaticDirection = Decoration.line({ attributes: { dir: "auto" } });
const selectionHighlight = Decoration.mark({ class: "selected-item" });

/** Where annotations overlap, also outlines the one that the cursor stands for. */
const highlightSelectedItem = EditorView.outerDecorations.of(({ state, viewport }) => {
  const ids = listSelectedMarkIds(state);
  const atCursor = state.selection.main.empty ? listMarks(state, state.selection.main) : [];
  const marks = ids.length > 0 ? listMarks(state, viewport).filter(({ id }) => ids.includes(id)) : atCursor.slice(0, atCursor.length > 1 ? 1 : 0);
  return Decoration.set(marks.map(({ from, to }) => selectionHighlight.range(from, to)), true);
});

/** A click on a label selects its annotation, even if others have the same span. */
const selectByLabel = EditorView.domEventHandlers({
  mousedown: ({ target }, view) => {
    const id = target instanceof HTMLElement ? target.dataset.mark : undefined;
    if (id === undefined) return false;
    selectItem(view, id, false);
    view.focus();
    return true;
  },
});

export function createMarkedText(label: string): Extension {
  return [
    markingsField,
    selectedIdField,
    highlightSelectedItem,
    selectByLabel,
    Prec.high(linkOverlay),
    EditorView.lineWrapping,
    EditorView.perLineTextDirection.of(true),
    EditorView.decorations.of((view) => Decoration.set(view.viewportLineBlocks.map(({ from }) => automaticDirection.range(from)))),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}
