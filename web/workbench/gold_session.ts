import { alignLocally, readAlignment, type Alignment } from "./alignment";
import { compareSpans, EMPTY_STORE, hasSameContent, type AnnotationStore, type Item } from "./annotation_store";
import { callServer, Conflict, type Corrections, type GoldRules } from "./calls";
import type { DraftStore } from "./drafts";
import { getDraftBase, listChanges, startDraft, type GoldDraft } from "./gold_draft";
import { mergeDraft } from "./gold_merge";

/** Undo needs the whole state, since a save in between changes what "no draft" means. */
interface Snapshot { gold: AnnotationStore; gold_dct?: string; dct: string; conflicting?: GoldDraft }

const listItems = ({ annotations, links }: AnnotationStore): Item[] => [...annotations, ...links];

/** The part of a draft that the server reads. */
const getCorrections = ({ version, gold, gold_dct, dct }: GoldDraft): Corrections => ({ version, gold, gold_dct, dct });

/** The editing state of one gold document: its draft, its undo history and its saves. */
export class GoldSession {
  /** The last alignment from the server, or from `alignWithoutServer`. */
  shown?: Alignment;
  /** The last one without corrections. */
  private saved?: Alignment;
  /** The draft that `shown` reflects. */
  private shownDraft?: GoldDraft;
  private undoStack: Snapshot[] = [];
  private redoStack: Snapshot[] = [];
  /** Consecutive edits of one field are one step of the history. */
  private lastField = "";
  /** Of the items that saves have removed from the file. */
  private readonly removedMarkup = new Set<string>();
  private saving: Promise<unknown> = Promise.resolve();

  constructor(public name: string, private readonly drafts: DraftStore<GoldDraft>, private readonly getRules: () => GoldRules) {}

  get draft(): GoldDraft | undefined {
    return this.drafts.get(this.name);
  }

  get canEdit(): boolean {
    return Boolean(this.shown?.editable && !this.shown.conflict);
  }

  get canUndo(): boolean {
    return this.undoStack.length > 0;
  }

  get canRedo(): boolean {
    return this.redoStack.length > 0;
  }

  /** Returns false if the draft changed meanwhile, so that the response is stale. */
  async align(signal: AbortSignal): Promise<boolean> {
    await this.saving;
    if (this.draft?.isTimexOnly) await this.completeTimexOnlyDraft(this.draft, signal);
    const { draft, shown } = this;
    const aligned = readAlignment(await callServer("align", { ...this.getRules(), name: this.name, ...(draft && getCorrections(draft)) }, signal), draft?.gold);
    if (draft !== this.draft || shown !== this.shown) return false;
    // The history cannot be replayed on another version of the file.
    if (shown && shown.version !== aligned.version) [this.undoStack, this.redoStack] = [[], []];
    if (!draft || aligned.conflict) this.saved = aligned;
    this.rename(aligned.name);
    this.shown = aligned;
    this.shownDraft = this.draft;
    return true;
  }

  /** Makes `shown` reflect the draft after `align` has failed. */
  alignWithoutServer(): void {
    const { shown, draft, saved } = this;
    if (!shown || (draft && draft.version !== shown.version)) return;
    const gold = draft ? draft.gold : saved?.gold;
    if (!gold) return;
    const dct = draft ? shown.dct : (saved?.dct ?? shown.dct);
    this.shown = { ...alignLocally(shown, gold), dct, dct_error: "", save_error: "", conflict: false };
    this.shownDraft = undefined;
  }

  /** `change` gets the gold as it is now, which the page may not show yet. */
  changeGold(change: (gold: AnnotationStore) => AnnotationStore, field = ""): void {
    const { gold, gold_dct } = this.takeSnapshot();
    const { annotations, links } = change(gold);
    this.edit({ gold: { annotations: annotations.toSorted(compareSpans), links }, gold_dct }, field);
  }

  setCreationTime(dct: string): void {
    this.edit({ dct }, "dct");
  }

  discard(): void {
    // After a reload, the server has only aligned the draft.
    if (this.shown && this.draft?.base) this.saved ??= alignLocally(this.shown, this.draft.base.gold);
    this.record("");
    this.drafts.set(this.name, undefined);
  }

  /** Returns the conflicts, as `mergeDraft` does. */
  merge(): string[] {
    if (!this.draft || !this.shown) return [];
    const { merged, conflicts } = mergeDraft(this.draft, this.shown);
    this.record("");
    this.drafts.set(this.name, merged);
    return conflicts;
  }

  /** Applies another tab's draft on top of this one. Returns the conflicts. */
  mergeOther(other: GoldDraft): string[] {
    if (!this.shown) return [];
    const { gold, gold_dct, dct } = this.takeSnapshot();
    const { merged, conflicts } = mergeDraft(other, { ...this.shown, gold });
    this.edit({ gold: merged.gold, gold_dct, dct: other.dct ?? dct }, "");
    return conflicts;
  }

  undo(): void {
    this.restore(this.undoStack, this.redoStack);
  }

  redo(): void {
    this.restore(this.redoStack, this.undoStack);
  }

  /** Saves run one after another. Without `asDraft`, the document keeps its mark. */
  save(asDraft?: boolean): Promise<Alignment> {
    const result = this.saving.then(() => this.write(asDraft));
    this.saving = Promise.allSettled([result]);
    return result;
  }

  private async write(asDraft?: boolean): Promise<Alignment> {
    const { shown, draft } = this;
    if (!shown?.editable) throw new Error("Cannot save: the format of this gold file is read-only. Convert it to TimeML or JSON Lines with timesmith convert.");
    if (shown.conflict && draft?.version !== shown.version) throw new Conflict("Cannot save: the document has changed on disk. Merge your changes first.");
    const request = { ...this.getRules(), name: this.name, version: shown.version, ...(draft && getCorrections(draft)) };
    const saved = readAlignment(await callServer("save-document", { ...request, draft: asDraft ?? shown.draft }));
    const base = draft?.base?.gold ?? EMPTY_STORE;
    // An edit keeps the id of an item, and its markup unless the server has attached that anew.
    const keptKeys = new Set(listItems(draft?.gold ?? base).flatMap(({ id, markup }) => [id, markup]));
    for (const { id, markup } of listItems(base)) {
      if (markup && !keptKeys.has(id) && !keptKeys.has(markup)) this.removedMarkup.add(markup);
    }
    for (const { markup } of listItems(saved.gold)) this.removedMarkup.delete(markup ?? "");
    // An undo or a discard during the save may have gone back to the version that the save replaced.
    const current = this.draft ?? (draft && { gold: draft.base?.gold, dct: this.saved?.dct });
    // What was edited during the save is still unsaved, and so is a creation time that was rejected.
    const remaining = current !== draft ? current : saved.dct_error ? { dct: draft?.dct } : undefined;
    this.drafts.set(this.name, remaining && { ...remaining, ...startDraft(saved) });
    this.rename(saved.name);
    this.shown = this.saved = saved;
    this.shownDraft = undefined;
    this.lastField = "";
    return saved;
  }

  /** Adds the rest of the document to the draft. If the TIMEX3 annotations or the text have changed on disk, it stays a conflict. */
  private async completeTimexOnlyDraft(draft: GoldDraft, signal: AbortSignal): Promise<void> {
    const saved = readAlignment(await callServer("align", { ...this.getRules(), name: this.name, version: draft.version }, signal));
    const { removed, added } = listChanges(getDraftBase(draft, saved), getDraftBase({ ...draft, base: undefined }, saved));
    // The version of a document is computed differently now, so the content decides.
    const isUnchanged = !saved.conflict || (draft.base?.text === saved.text && removed.length + added.length === 0);
    if (isUnchanged && draft === this.draft) this.drafts.set(this.name, { ...mergeDraft(draft, saved).merged, gold_dct: draft.gold_dct });
  }

  private rename(name: string): void {
    // If the new name has a draft too, both are kept, and the old name still opens the document.
    if (name === this.name || this.drafts.get(name)) return;
    const { draft } = this;
    this.drafts.set(this.name, undefined);
    this.drafts.set(name, draft);
    this.name = name;
  }

  private takeSnapshot(): Snapshot {
    const { shown, draft } = this;
    const dct = draft?.dct ?? shown?.dct ?? "";
    const conflicting = shown?.conflict && draft?.version !== shown.version ? draft : undefined;
    // The server may have resolved values again for a new creation time, so its response is preferred.
    if (draft?.gold && draft !== this.shownDraft) return { gold: draft.gold, gold_dct: draft.gold_dct, dct, conflicting };
    return { gold: shown?.gold ?? EMPTY_STORE, gold_dct: shown?.dct, dct, conflicting };
  }

  private record(field: string): void {
    if (!field || field !== this.lastField) this.undoStack.push(this.takeSnapshot());
    this.redoStack = [];
    this.lastField = field;
  }

  private edit(change: Partial<GoldDraft>, field: string): void {
    if (!this.shown || !this.canEdit) return;
    this.record(field);
    this.drafts.set(this.name, { ...(this.draft ?? startDraft(this.shown)), ...change });
  }

  private restore(from: Snapshot[], to: Snapshot[]): void {
    const snapshot = from.pop();
    if (!snapshot || !this.shown) return;
    to.push(this.takeSnapshot());
    this.lastField = "";
    const { conflicting, ...state } = snapshot;
    const isClean = state.dct === this.saved?.dct && hasSameContent(state.gold, this.saved.gold);
    const base = this.draft?.version === this.shown.version ? this.draft : startDraft(this.shown);
    const markRestored = <Entry extends Item>(item: Entry): Entry => (this.removedMarkup.has(item.markup ?? "") ? { ...item, restored: "true" } : item);
    const gold = { annotations: state.gold.annotations.map(markRestored), links: state.gold.links.map(markRestored) };
    this.drafts.set(this.name, conflicting ?? (isClean ? undefined : { ...base, ...state, gold }));
  }
}
