// Draws the links of the visible part of a text, and lets the keyboard move through all of them.
//
// The layout is measured from the rendered text. A decoration then makes each row as tall as its
// links need, which moves nothing horizontally, so the next measurement gives the same levels.
import { StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, Direction, EditorView, keymap, ViewPlugin, type DecorationSet, type ViewUpdate } from "@codemirror/view";
import { createElement, createSpan } from "./dom";
import { layOutLinks, MAX_LEVEL_COUNT, type Anchor, type Bounds, type LinkInput, type Row, type Segment } from "./link_layout";
import { toSpan } from "./offsets";
import { listMarks, markingsField, selectedIdField, selectItem, type Connector, type MarkRange } from "./text_marks";

/** Must match `.link-space` in marked_text.css. */
const LEVEL_HEIGHT = 16;
const FIRST_LEVEL_OFFSET = 12;
const TEXT_MARGIN = 10;
const ARROW_SIZE = 3;
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

interface Layout { rows: Row[]; bounds: Bounds; marks: Map<string, MarkRange>; connectors: Map<string, Connector> }

const replaceSpacers = StateEffect.define<DecorationSet>();

const spacersField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (spacers, { effects, changes }) => effects.find((effect) => effect.is(replaceSpacers))?.value ?? spacers.map(changes),
  provide: (field) => EditorView.outerDecorations.from(field),
});

function measureLayout(view: EditorView): Layout {
  const { marksById, connectors, connectorsByMark } = view.state.field(markingsField);
  const scroller = view.scrollDOM.getBoundingClientRect();
  const origin = { x: scroller.left - view.scrollDOM.scrollLeft, y: scroller.top - view.scrollDOM.scrollTop };
  const bounds = { left: TEXT_MARGIN, right: view.scrollDOM.clientWidth - TEXT_MARGIN };
  const visibleMarks = view.visibleRanges.flatMap((range) => listMarks(view.state, range).filter(({ id, from }) => from >= range.from && connectorsByMark.has(id)));
  const anchors = new Map<string, Anchor>();
  for (const { id, from, to } of visibleMarks) {
    const [first, last] = [view.coordsAtPos(from, 1), view.coordsAtPos(to, -1)];
    if (!first) continue;
    const isRightToLeft = view.textDirectionAt(from) === Direction.RTL;
    // The stem of a wrapped argument goes to its first letters.
    const x = last && last.top < first.bottom ? (first.left + last.left) / 2 : first.left + (isRightToLeft ? -TEXT_MARGIN : TEXT_MARGIN);
    anchors.set(id, { markId: id, x: x - origin.x, y: first.top - origin.y, isRightToLeft });
  }
  const visibleConnectors = new Set([...anchors.keys()].flatMap((id) => connectorsByMark.get(id) ?? []));
  const getBegin = (id: string): number => marksById.get(id)?.begin ?? 0;
  const links = connectors.flatMap((connector, index): LinkInput[] => {
    if (!visibleConnectors.has(connector)) return [];
    const roles = Object.entries(connector.arguments).sort(([, a], [, b]) => getBegin(a) - getBegin(b));
    return [{ id: connector.id, type: connector.type, number: index + 1, arguments: roles.map(([role, id]) => ({ role, anchor: anchors.get(id) })) }];
  });
  return {
    rows: layOutLinks(links, bounds, view.state.field(selectedIdField)),
    bounds,
    marks: new Map(visibleMarks.map((mark) => [mark.id, mark])),
    connectors: new Map([...visibleConnectors].map((connector) => [connector.id, connector])),
  };
}

const getLevelY = (row: Row, level: number): number => Math.round(row.y - FIRST_LEVEL_OFFSET - level * LEVEL_HEIGHT) + 0.5;

function formatPath(row: Row, { labels, left, right, continuesLeft, continuesRight, level }: Segment): string {
  const y = getLevelY(row, level);
  const stems = labels.map(({ anchor }) => `M${anchor.x} ${y}V${anchor.y}m${-ARROW_SIZE} ${-ARROW_SIZE}l${ARROW_SIZE} ${ARROW_SIZE}l${ARROW_SIZE} ${-ARROW_SIZE}`);
  const formatArrow = (x: number, step: number): string => `M${x} ${y}h${2 * step}m${-step} ${-ARROW_SIZE}l${step} ${ARROW_SIZE}l${-step} ${ARROW_SIZE}`;
  return [`M${left} ${y}H${right}`, ...stems, continuesLeft ? formatArrow(left, -ARROW_SIZE) : "", continuesRight ? formatArrow(right, ARROW_SIZE) : ""].join("");
}

function setPosition<Positioned extends HTMLElement>(element: Positioned, left: number, top: number): Positioned {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
  return element;
}

/** Selects the next or the previous link, from the selected one or else from the cursor. */
function selectAdjacentLink(view: EditorView, step: 1 | -1): boolean {
  const { connectors, marksById } = view.state.field(markingsField);
  const selectedIndex = connectors.findIndex(({ id }) => id === view.state.field(selectedIdField));
  const cursor = toSpan(view.state.doc.toString(), view.state.selection.main).begin;
  const earlierCount = connectors.filter((connector) => Object.values(connector.arguments).some((id) => (marksById.get(id)?.begin ?? cursor) < cursor)).length;
  const index = selectedIndex >= 0 ? selectedIndex + step : earlierCount + Math.min(step, 0);
  const connector = connectors.at(index % connectors.length);
  if (connector) selectItem(view, connector.id);
  return connector !== undefined;
}

class LinkOverlay {
  private readonly container = createElement("div", { className: "link-overlay", role: "group", ariaLabel: "Links" });
  private readonly measurement = { key: this, read: measureLayout, write: (layout: Layout): void => this.draw(layout) };
  /** Describes what is drawn, so that an equal layout keeps its elements. */
  private drawnKey = "";

  constructor(private readonly view: EditorView) {
    view.scrollDOM.append(this.container);
    this.container.onkeydown = (event) => {
      const step = ({ ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 } as const)[event.key];
      if (step) selectAdjacentLink(view, step);
      else if (event.key === "Escape") view.focus();
      else return;
      event.preventDefault();
    };
  }

  update({ state, startState, geometryChanged, viewportChanged }: ViewUpdate): void {
    const hasChanged = [markingsField, selectedIdField, spacersField].some((field) => state.field<unknown>(field) !== startState.field<unknown>(field));
    const hasLinks = state.field(markingsField).connectors.length > 0 || state.field(spacersField).size > 0;
    if (hasLinks && (hasChanged || geometryChanged || viewportChanged)) this.view.requestMeasure(this.measurement);
  }

  destroy(): void {
    this.container.remove();
  }

  private draw(layout: Layout): void {
    const { state } = this.view;
    // The view rejects a transaction during a measurement.
    queueMicrotask(() => state.doc === this.view.state.doc && this.container.isConnected && this.updateSpacers(layout));
    const selectedId = state.field(selectedIdField);
    const key = JSON.stringify([layout.rows, [...layout.connectors.values()], selectedId]);
    if (key === this.drawnKey) return;
    this.drawnKey = key;
    const hadFocus = this.container.contains(document.activeElement);
    const segments = layout.rows.flatMap((row) => row.segments.map((segment) => ({ row, segment })));
    const links = [...Map.groupBy(segments, ({ segment }) => layout.connectors.get(segment.id))].flatMap(([connector, parts]) =>
      connector ? [this.renderLink(connector, parts, connector.id === selectedId)] : [],
    );
    const overflowNotes = layout.rows.filter(({ omittedCount }) => omittedCount > 0).map((row) =>
      setPosition(createSpan("link-overflow", `+${row.omittedCount} links`), layout.bounds.right, getLevelY(row, MAX_LEVEL_COUNT)),
    );
    this.container.replaceChildren(...links, ...overflowNotes);
    // The overlay is a single tab stop.
    const tabStop = this.container.querySelector<HTMLElement>(".selected button") ?? this.container.querySelector("button");
    if (tabStop) tabStop.tabIndex = 0;
    if (hadFocus) (tabStop ?? this.view.contentDOM).focus({ preventScroll: true });
  }

  private renderLink(connector: Connector, parts: { row: Row; segment: Segment }[], isSelected: boolean): HTMLElement {
    const svg = document.createElementNS(SVG_NAMESPACE, "svg");
    svg.ariaHidden = "true";
    svg.appendChild(document.createElementNS(SVG_NAMESPACE, "path")).setAttribute("d", parts.map(({ row, segment }) => formatPath(row, segment)).join(""));
    const onclick = (): void => selectItem(this.view, connector.id, false);
    const labels = parts.flatMap(({ row, segment }) =>
      segment.labels.map(({ prefix, role, left, width }) => {
        const properties = { className: "link-label", tabIndex: -1, title: connector.description, ariaLabel: `${role} of ${connector.description}`, onclick };
        const label = createElement("button", properties, createElement("strong", {}, prefix), role);
        label.style.width = `${width}px`;
        return setPosition(label, left, getLevelY(row, segment.level));
      }),
    );
    return createElement("div", { className: `drawn-link ${connector.className}${isSelected ? " selected" : ""}` }, svg, ...labels);
  }

  /** Keeps the spacers outside the viewport, so that scrolling back does not move the text. */
  private updateSpacers({ rows, marks }: Layout): void {
    const { state, visibleRanges } = this.view;
    const hasConnectors = state.field(markingsField).connectors.length > 0;
    const expected = rows.flatMap(({ segments, omittedCount, anchors }) => {
      const levelCount = 1 + (omittedCount > 0 ? MAX_LEVEL_COUNT : Math.max(...segments.map(({ level }) => level)));
      const mark = marks.get(anchors[0]?.markId ?? "");
      return mark ? [Decoration.mark({ class: `link-space levels-${levelCount}` }).range(mark.from, mark.to)] : [];
    });
    const removed: string[] = [];
    const filter = (from: number, _to: number, { spec }: Decoration): boolean => {
      const isKept = hasConnectors && !visibleRanges.some((range) => range.from <= from && from <= range.to);
      if (!isKept) removed.push(`${from} ${spec.class}`);
      return isKept;
    };
    const spacers = state.field(spacersField).update({ filter, add: expected, sort: true });
    const added = expected.map(({ from, value }) => `${from} ${value.spec.class}`);
    if (removed.sort().join() !== added.sort().join()) this.view.dispatch({ effects: replaceSpacers.of(spacers) });
  }
}

export const linkOverlay: Extension = [
  spacersField,
  ViewPlugin.fromClass(LinkOverlay),
  keymap.of([
    { key: "Alt-ArrowDown", run: (view) => selectAdjacentLink(view, 1) },
    { key: "Alt-ArrowUp", run: (view) => selectAdjacentLink(view, -1) },
  ]),
];
