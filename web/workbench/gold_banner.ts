// What the gold editor says about conflicts and about corrections that cannot be saved.
import type { Alignment } from "./alignment";
import { isAnnotation, type AnnotationStore, type Item } from "./annotation_store";
import { createButton, createElement, createQuote, createSpan, notify, type Child } from "./dom";
import { getDraftBase, listChanges, type GoldDraft } from "./gold_draft";
import { ItemViews } from "./item_views";
import { Schema } from "./schema";

const MAX_LISTED_CONFLICT_COUNT = 8;

export interface BannerActions {
  mergeOwnDraft: () => void;
  resolveOrphan: (shouldMerge: boolean) => void;
}

export function renderChanges(draft: GoldDraft, shown?: Alignment): HTMLElement {
  const base = getDraftBase(draft, shown);
  const revised = draft.gold ?? base;
  const { removed, added } = listChanges(base, revised);
  const renderItems = (sign: string, store: AnnotationStore, items: Item[]): HTMLElement[] => {
    const views = new ItemViews(shown?.schema ?? new Schema(), store);
    return items.map((item) => createElement("li", {}, sign, isAnnotation(item) && createQuote(item.text), ` ${item.type} `, views.renderFields(item)));
  };
  return createElement(
    "ul",
    { className: "plain" },
    ...renderItems("− ", base, removed),
    ...renderItems("+ ", revised, added),
    draft.dct !== undefined && draft.dct !== shown?.dct && createElement("li", {}, `creation time ${draft.dct || "unknown"}`),
  );
}

export function reportMergeConflicts(conflicts: string[]): void {
  const listed = conflicts.slice(0, MAX_LISTED_CONFLICT_COUNT).join(", ") + (conflicts.length > MAX_LISTED_CONFLICT_COUNT ? ", …" : "");
  if (conflicts.length > 0) notify(`Not merged, because the text has changed or an argument was removed: ${listed}`, true);
}

/** `orphanDraft` is the draft of a closed tab for the same document. */
export function renderGoldBanner(shown: Alignment, draft: GoldDraft | undefined, orphanDraft: GoldDraft | undefined, actions: BannerActions): Child[] {
  if (shown.conflict && draft) {
    return [
      createSpan("space", "This document has changed on disk, and that version is shown. Your unsaved changes:"),
      createButton("primary", "Merge my changes", actions.mergeOwnDraft),
      renderChanges(draft, shown),
    ];
  }
  if (shown.save_error) return [createSpan("bad", `These corrections cannot be saved: ${shown.save_error}. Undo or change that edit.`)];
  if (shown.dct_error) return [createSpan("bad", `Invalid creation time: ${shown.dct_error}.`)];
  if (orphanDraft && shown.editable) {
    return [
      createSpan("space", "A closed tab left other corrections:"),
      createButton("quiet", "Discard those", () => actions.resolveOrphan(false)),
      createButton("primary", "Merge those", () => actions.resolveOrphan(true)),
      renderChanges(orphanDraft, shown),
    ];
  }
  const hasUnresolvedValue = shown.gold.annotations.some(({ type, value }) => shown.schema.findType(type)?.value_type !== "Set" && value.startsWith("XXXX"));
  return [!shown.dct && shown.editable && hasUnresolvedValue && "Set the creation time to resolve the values that start with XXXX."];
}
