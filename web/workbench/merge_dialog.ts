// Merges two versions of a rule file. The other version is on the left, and the editable result on
// the right. The result starts with the changes of both.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { MergeView } from "@codemirror/merge";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { diffComm, diffIndices } from "node-diff3";
import { createChip, createSpan, formatCount, getById, replaceContent } from "./dom";

export interface MergeRequest {
  title: string;
  theirLabel: string;
  confirmLabel: string;
  mine: string;
  theirs: string;
  /** Their common ancestor. Without it, every difference is a conflict. */
  base?: string;
  extensions: Extension;
}

interface Region { mine: string[]; theirs: string[]; isConflict: boolean }
type Resolution = "both" | "mine" | "theirs";

const RESOLUTIONS: [Resolution, string][] = [["both", "Keep both"], ["mine", "Keep mine"], ["theirs", "Keep the other"]];

const splitLines = (text: string): string[] => (text ? text.split(/\r\n?|\n/) : []);

const makeAgreedRegion = (lines: string[]): Region => ({ mine: lines, theirs: lines, isConflict: false });

/** One side's replacement for the lines of the base from `from` up to `to`. */
interface Hunk { side: "mine" | "theirs"; from: number; to: number; lines: string[] }

/** Hunks that only touch stay apart, unless both insert at the same index. */
function groupOverlapping(hunks: Hunk[]): { from: number; to: number; hunks: Hunk[] }[] {
  const groups: ReturnType<typeof groupOverlapping> = [];
  for (const hunk of hunks.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    const last = groups.at(-1);
    if (last && (hunk.from < last.to || hunk.to === last.from)) {
      last.to = Math.max(last.to, hunk.to);
      last.hunks.push(hunk);
    } else {
      groups.push({ from: hunk.from, to: hunk.to, hunks: [hunk] });
    }
  }
  return groups;
}

/** Unlike in diff3, edits of adjacent lines do not conflict: "Keep both" would restore their old text. */
function mergeThreeWay(base: string[], sides: Record<Hunk["side"], string[]>): Region[] {
  const listHunks = (side: Hunk["side"]): Hunk[] =>
    diffIndices(base, sides[side]).map(({ buffer1: [from, length], buffer2Content }) => ({ side, from, to: from + length, lines: buffer2Content }));
  const regions: Region[] = [];
  let index = 0;
  for (const { from, to, hunks } of groupOverlapping([...listHunks("mine"), ...listHunks("theirs")])) {
    const applyHunks = (side: Hunk["side"]): string[] =>
      hunks.reduceRight((lines, hunk) => (hunk.side === side ? lines.toSpliced(hunk.from - from, hunk.to - hunk.from, ...hunk.lines) : lines), base.slice(from, to));
    const [mine, theirs] = [applyHunks("mine"), applyHunks("theirs")];
    const isConflict = hunks.length > 1 && JSON.stringify(mine) !== JSON.stringify(theirs);
    const agreed = makeAgreedRegion(hunks[0]?.side === "mine" ? mine : theirs);
    regions.push(makeAgreedRegion(base.slice(index, from)), isConflict ? { mine, theirs, isConflict } : agreed);
    index = to;
  }
  return [...regions, makeAgreedRegion(base.slice(index))];
}

function findRegions({ mine, theirs, base }: MergeRequest): Region[] {
  const sides = { mine: splitLines(mine), theirs: splitLines(theirs) };
  // Against a deleted or emptied file, a three-way merge would keep only fragments of the draft.
  if (base !== undefined && theirs) return mergeThreeWay(splitLines(base), sides);
  return diffComm(sides.mine, sides.theirs).map((part) =>
    part.common ? makeAgreedRegion(part.common) : { mine: part.buffer1, theirs: part.buffer2, isConflict: true },
  );
}

function joinRegions(regions: Region[], resolution: Resolution): string {
  const resolve = (region: Region): string[] => {
    if (resolution !== "both") return region[resolution];
    // Lines that both sides have are kept once.
    return diffComm(region.theirs, region.mine).flatMap((part) => part.common ?? [...part.buffer1, ...part.buffer2]);
  };
  return regions.flatMap((region) => (region.isConflict ? resolve(region) : region.mine)).join("\n");
}

/** Resolves to the merged text, or to undefined if the user cancels. */
export async function showMergeDialog(request: MergeRequest): Promise<string | undefined> {
  const dialog = getById<HTMLDialogElement>("merge");
  const regions = findRegions(request);
  const conflictCount = regions.filter(({ isConflict }) => isConflict).length;
  const getExtensions = (label: string): Extension => [
    request.extensions,
    lineNumbers(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
  getById("merge-title").textContent = request.title;
  getById("merge-theirs").textContent = request.theirLabel;
  getById("merge-confirm").textContent = request.confirmLabel;
  dialog.returnValue = "";
  dialog.showModal();
  const view = new MergeView({
    parent: getById("merge-view"),
    a: { doc: request.theirs, extensions: [getExtensions(request.theirLabel), EditorState.readOnly.of(true)] },
    b: { doc: joinRegions(regions, "both"), extensions: [getExtensions("Merged text"), history(), keymap.of([...defaultKeymap, ...historyKeymap])] },
    revertControls: "a-to-b",
    collapseUnchanged: { margin: 4, minSize: 12 },
  });

  const drawSummary = (selected: Resolution): void => {
    const choose = (resolution: Resolution): void => {
      view.b.dispatch({ changes: { from: 0, to: view.b.state.doc.length, insert: joinRegions(regions, resolution) } });
      drawSummary(resolution);
    };
    if (conflictCount === 0) return replaceContent(getById("merge-summary"), createSpan("good", "The changes do not overlap. The merged text has both."));
    replaceContent(
      getById("merge-summary"),
      createSpan("caution", `${formatCount(conflictCount, "conflict")}:`),
      ...RESOLUTIONS.map(([resolution, label]) => createChip(label, resolution === selected, () => choose(resolution))),
    );
  };
  drawSummary("both");
  getById("merge-confirm").focus();
  await new Promise((resolve) => (dialog.onclose = resolve));
  const merged = view.b.state.doc.toString();
  view.destroy();
  return dialog.returnValue ? merged : undefined;
}
