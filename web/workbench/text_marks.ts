// The editor state that says which annotations and links are drawn over a text.
//
// Each annotation is a <mark> with an underline. Annotations that overlap get different lanes, and
// a lane is a distance of the underline from the text.
import { StateEffect, StateField, type EditorState } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import { compareSpans, indexLinksByArgument, type Fields } from "./annotation_store";
import type { Span } from "./calls";
import { createElement } from "./dom";
import { createRangeConverter, type Range } from "./offsets";

/** Deeper annotations share the last lane. marked_text.css has a class for each. */
const LANE_COUNT = 8;

export interface Mark extends Span { id: string; className: string; label?: string }
/** `arguments` has the id of a mark for each role. */
export interface Connector { id: string; type: string; className: string; description: string; arguments: Fields }
/** A mark at its current position in the editor. */
export interface MarkRange extends Range { id: string }

interface Markings {
  decorations: DecorationSet;
  marksById: Map<string, Mark>;
  /** In the order of their first arguments. */
  connectors: Connector[];
  connectorsByMark: Map<string, Connector[]>;
}

class LabelWidget extends WidgetType {
  constructor(readonly mark: Mark) {
    super();
  }

  override eq({ mark }: LabelWidget): boolean {
    return mark.id === this.mark.id && mark.label === this.mark.label && mark.className === this.mark.className;
  }

  override toDOM(): HTMLElement {
    const label = createElement("bdi", { className: `value ${this.mark.className}`, dir: "ltr" }, this.mark.label);
    label.dataset.mark = this.mark.id;
    return label;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

const replaceMarkings = StateEffect.define<Markings>();
/** The id of a mark or a connector, or undefined for none. */
export const setSelectedId = StateEffect.define<string | undefined>();

export const markingsField = StateField.define<Markings>({
  create: () => ({ decorations: Decoration.none, marksById: new Map(), connectors: [], connectorsByMark: new Map() }),
  update: (markings, { effects, changes }) =>
    effects.find((effect) => effect.is(replaceMarkings))?.value ?? (changes.empty ? markings : { ...markings, decorations: markings.decorations.map(changes) }),
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

/** Moving the cursor or editing the text clears it. */
export const selectedIdField = StateField.define<string | undefined>({
  create: () => undefined,
  update: (id, { effects, selection, docChanged }) => {
    const effect = effects.find((candidate) => candidate.is(setSelectedId));
    return effect ? effect.value : selection || docChanged ? undefined : id;
  },
});

/** Gives each mark the first free lane. Shorter marks are nearer to the text than those around them. */
function assignLanes(marks: Mark[]): Map<Mark, number> {
  const lanes = new Map<Mark, number>();
  const laneEnds: number[] = [];
  for (const mark of marks.toSorted((a, b) => a.end - b.end || b.begin - a.begin)) {
    const freeLane = laneEnds.findIndex((end) => end <= mark.begin);
    const lane = Math.min(freeLane < 0 ? laneEnds.length : freeLane, LANE_COUNT - 1);
    laneEnds[lane] = mark.end;
    lanes.set(mark, lane);
  }
  return lanes;
}

export function setMarks(view: EditorView, marks: Mark[], connectors: Connector[]): void {
  const toRange = createRangeConverter(view.state.doc.toString());
  const decorations = [...assignLanes(marks)].flatMap(([mark, lane]) => {
    const { from, to } = toRange(mark);
    if (from >= to) return [];
    const underline = Decoration.mark({ tagName: "mark", class: `${mark.className} lane-${lane}`, markId: mark.id }).range(from, to);
    return mark.label ? [underline, Decoration.widget({ widget: new LabelWidget(mark), side: 1 }).range(to)] : [underline];
  });
  const marksById = new Map(marks.map((mark) => [mark.id, mark]));
  const orderedConnectors = connectors
    .flatMap((connector) => {
      const [firstMark] = Object.values(connector.arguments).flatMap((id) => marksById.get(id) ?? []).sort(compareSpans);
      return firstMark ? [{ connector, begin: firstMark.begin }] : [];
    })
    .sort((a, b) => a.begin - b.begin)
    .map(({ connector }) => connector);
  const connectorsByMark = indexLinksByArgument(orderedConnectors);
  view.dispatch({ effects: replaceMarkings.of({ decorations: Decoration.set(decorations, true), marksById, connectors: orderedConnectors, connectorsByMark }) });
}

/** The marks that overlap or touch `range`, shortest first. */
export function listMarks(state: EditorState, range: Range): MarkRange[] {
  const ranges: MarkRange[] = [];
  state.field(markingsField).decorations.between(range.from, range.to, (from, to, { spec }) => {
    if (spec.markId !== undefined) ranges.push({ id: spec.markId, from, to });
  });
  return ranges.sort((a, b) => a.to - a.from - (b.to - b.from));
}

/** The selected mark, or the arguments of the selected connector. */
export function listSelectedMarkIds(state: EditorState, id = state.field(selectedIdField)): string[] {
  const { marksById, connectors } = state.field(markingsField);
  if (id === undefined) return [];
  return marksById.has(id) ? [id] : Object.values(connectors.find((connector) => connector.id === id)?.arguments ?? {});
}

/** Selects a mark or a connector, moves the cursor to its start, and scrolls there. */
export function selectItem(view: EditorView, id: string, shouldScroll = true): void {
  const markIds = listSelectedMarkIds(view.state, id);
  const starts = listMarks(view.state, { from: 0, to: view.state.doc.length }).filter((mark) => markIds.includes(mark.id)).map(({ from }) => from);
  if (starts.length === 0) return;
  const anchor = Math.min(...starts);
  view.dispatch({ selection: { anchor }, effects: [setSelectedId.of(id), ...(shouldScroll ? [EditorView.scrollIntoView(anchor, { yMargin: 70 })] : [])] });
}
