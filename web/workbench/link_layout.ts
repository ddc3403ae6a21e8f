// Geometry of the links, in pixels.
//
// A link has one segment above each row of text that has one of its arguments: a horizontal line,
// with a label and a vertical stem for each argument. Where the link continues in another row, the
// line runs to the edge of the text. Segments of one row that would collide get different levels.

/** Must match `.link-label` in marked_text.css. */
const CHARACTER_WIDTH = 6.1;
const LABEL_PADDING = 10;
const MIN_GAP = 6;
/** Glyphs of fallback fonts have different tops in the same row. */
const ROW_TOLERANCE = 10;
/** Segments that need a higher level are omitted, unless their link is selected. */
export const MAX_LEVEL_COUNT = 6;

/** The point on the top edge of an argument where its stem ends. */
export interface Anchor { markId: string; x: number; y: number; isRightToLeft: boolean }

export interface LinkInput {
  id: string;
  type: string;
  /** Tells the segments of one link from those of another. */
  number: number;
  /** In text order. An argument outside the viewport has no anchor. */
  arguments: { role: string; anchor?: Anchor }[];
}

export interface Label { prefix: string; role: string; left: number; width: number; anchor: Anchor }
export interface Segment { id: string; labels: Label[]; left: number; right: number; continuesLeft: boolean; continuesRight: boolean; level: number }
export interface Row { y: number; segments: Segment[]; omittedCount: number; anchors: Anchor[] }
export interface Bounds { left: number; right: number }

function groupIntoRows(anchors: Anchor[]): Map<Anchor, Row> {
  const rows = new Map<Anchor, Row>();
  let row: Row | undefined;
  for (const anchor of anchors.toSorted((a, b) => a.y - b.y)) {
    if (!row || anchor.y - row.y > ROW_TOLERANCE) row = { y: anchor.y, segments: [], omittedCount: 0, anchors: [] };
    row.anchors.push(anchor);
    rows.set(anchor, row);
  }
  return rows;
}

/** Centres each label on its anchor, then moves the labels apart and inside `bounds`. */
function positionLabels(targets: { role: string; anchor: Anchor }[], title: string, bounds: Bounds): Label[] {
  let minLeft = bounds.left;
  const labels = targets.toSorted((a, b) => a.anchor.x - b.anchor.x).map(({ role, anchor }, index): Label => {
    const prefix = index === 0 ? `${title} ` : "";
    const width = (prefix.length + role.length) * CHARACTER_WIDTH + LABEL_PADDING;
    const left = Math.max(anchor.x - width / 2, minLeft);
    minLeft = left + width + MIN_GAP;
    return { prefix, role, left, width, anchor };
  });
  let maxRight = bounds.right;
  for (const label of labels.toReversed()) {
    label.left = Math.min(label.left, maxRight - label.width);
    maxRight = label.left - MIN_GAP;
  }
  return labels;
}

function addSegments(link: LinkInput, rows: Map<Anchor, Row>, bounds: Bounds): void {
  const targets = link.arguments.flatMap(({ role, anchor }, index) => (anchor ? [{ role, anchor, index }] : []));
  for (const [row, members] of Map.groupBy(targets, ({ anchor }) => rows.get(anchor))) {
    const indices = members.map(({ index }) => index);
    const [hasEarlier, hasLater] = [Math.min(...indices) > 0, Math.max(...indices) < link.arguments.length - 1];
    const [continuesLeft, continuesRight] = members[0]?.anchor.isRightToLeft ? [hasLater, hasEarlier] : [hasEarlier, hasLater];
    const labels = positionLabels(members, hasEarlier || hasLater ? `${link.type} ${link.number}` : link.type, bounds);
    const edges = labels.flatMap(({ left, width, anchor }) => [left, left + width, anchor.x]);
    const [left, right] = [continuesLeft ? bounds.left : Math.min(...edges), continuesRight ? bounds.right : Math.max(...edges)];
    row?.segments.push({ id: link.id, labels, left, right, continuesLeft, continuesRight, level: 0 });
  }
}

/** Shorter segments get lower levels, so that nested links do not cross. */
function assignLevels(row: Row, selectedId: string | undefined): void {
  const levels: Segment[][] = Array.from({ length: MAX_LEVEL_COUNT }, () => []);
  const segments = row.segments.sort((a, b) => a.right - a.left - (b.right - b.left));
  for (const segment of segments) {
    const level = levels.findIndex((others) => others.every(({ left, right }) => right + MIN_GAP <= segment.left || segment.right + MIN_GAP <= left));
    levels[level]?.push(segment);
    segment.level = level < 0 ? MAX_LEVEL_COUNT : level;
  }
  row.segments = segments.filter(({ id, level }) => level < MAX_LEVEL_COUNT || id === selectedId);
  row.omittedCount = segments.length - row.segments.length;
}

export function layOutLinks(links: LinkInput[], bounds: Bounds, selectedId: string | undefined): Row[] {
  const rowsByAnchor = groupIntoRows([...new Set(links.flatMap((link) => link.arguments.flatMap(({ anchor }) => anchor ?? [])))]);
  for (const link of links) addSegments(link, rowsByAnchor, bounds);
  const rows = [...new Set(rowsByAnchor.values())];
  for (const row of rows) assignLevels(row, selectedId);
  return rows;
}
