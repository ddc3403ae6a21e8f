// The three-way merge of a draft ("mine") with another version of its document ("theirs").
//
// Annotations are matched by span, since ids do not survive a save. Arguments are then translated
// to the ids of the result, which lets links be matched by their type and arguments.
import { diff } from "@codemirror/merge";
import { ChangeSet } from "@codemirror/state";
import type { Alignment } from "./alignment";
import { compareSpans, getContentKey, getField, getLinkKey, hasSameFields, hasSameSpan, mapArguments, removeEmptyFields, type Annotation, type AnnotationStore, type Fields, type Item, type Link } from "./annotation_store";
import { createId } from "./random_id";
import { getDraftBase, startDraft, type GoldDraft } from "./gold_draft";
import { removeInvalidArguments } from "./gold_edits";
import { matchAnnotations } from "./item_matching";
import { ItemViews } from "./item_views";
import { createRangeConverter, createSpanConverter } from "./offsets";
import type { Schema } from "./schema";

/** Returns an annotation with its span in the new text, or undefined if its text has changed. */
type Relocator = (annotation: Annotation) => Annotation | undefined;

function createRelocator(oldText: string, newText: string): Relocator {
  const changes = diff(oldText, newText).map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: newText.slice(fromB, toB) }));
  // A carriage return counts in the offsets.
  const mapping = ChangeSet.of(changes, oldText.length, "\n");
  const [toRange, toSpan] = [createRangeConverter(oldText), createSpanConverter(newText)];
  return (annotation) => {
    const { from, to } = toRange(annotation);
    const range = { from: mapping.mapPos(from, 1), to: mapping.mapPos(to, -1) };
    return newText.slice(range.from, range.to) === annotation.text ? { ...annotation, ...toSpan(range) } : undefined;
  };
}

const mergeValue = (base: string, mine: string, theirs: string): string => (mine === base ? theirs : mine);

function mergeFields(base: Fields, mine: Fields, theirs: Fields): Fields {
  const names = Object.keys({ ...theirs, ...mine });
  return removeEmptyFields(Object.fromEntries(names.map((name) => [name, mergeValue(getField(base, name), getField(mine, name), getField(theirs, name))])));
}

class StoreMerger {
  /** Descriptions of the corrections that could not be applied, and of their links that had to be removed. */
  readonly conflicts: string[] = [];

  private readonly annotations: Map<string, Annotation>;
  private readonly myViews: ItemViews;
  /** For each annotation of the base, its version in the draft. */
  private readonly myVersions: Map<Annotation, Annotation>;
  /** For the id of each annotation of the draft, its id in the result. */
  private readonly mergedIds = new Map<string, string>();

  constructor(
    private readonly schema: Schema,
    private readonly base: AnnotationStore,
    private readonly mine: AnnotationStore,
    private readonly theirs: AnnotationStore,
    private readonly relocate: Relocator,
  ) {
    this.annotations = new Map(theirs.annotations.map((annotation) => [annotation.id, annotation]));
    this.myViews = new ItemViews(schema, mine);
    this.myVersions = matchAnnotations(schema, base.annotations, mine.annotations);
  }

  merge(): AnnotationStore {
    const theirVersions = this.mergeAnnotations();
    const baseIds = new Map([...theirVersions].map(([id, annotation]) => [id, annotation.id]));
    const myIds = new Map([...this.myVersions].map(([original, mine]) => [original.id, mine.id]));
    this.mergeAnnotationArguments(myIds);
    const links = this.mergeLinks(baseIds, myIds);
    const merged = removeInvalidArguments(this.schema, { annotations: [...this.annotations.values()].sort(compareSpans), links });
    const [theirViews, keptIds] = [new ItemViews(this.schema, this.theirs), new Set(merged.links.map(({ id }) => id))];
    this.conflicts.push(...links.filter(({ id }) => !keptIds.has(id)).map((link) => theirViews.formatLink(link)));
    return merged;
  }

  /** Returns their version of each annotation of the base, by its id there. */
  private mergeAnnotations(): Map<string, Annotation> {
    const matches = matchAnnotations(this.schema, this.base.annotations.flatMap((annotation) => this.relocate(annotation) ?? []), this.theirs.annotations);
    const theirVersions = new Map([...matches].map(([{ id }, theirs]) => [id, theirs]));
    const [myAdditions, theirAdditions] = [new Set(this.mine.annotations), new Set(this.theirs.annotations)];
    for (const original of this.base.annotations) {
      const [mine, theirs] = [this.myVersions.get(original), theirVersions.get(original.id)];
      if (theirs) theirAdditions.delete(theirs);
      // Their removal loses to my change, which then counts as an addition.
      if (mine && (theirs || getContentKey(mine) === getContentKey(original))) myAdditions.delete(mine);
      if (mine && theirs) this.mergeAnnotation(original, mine, theirs);
      else if (theirs) this.annotations.delete(theirs.id);
    }
    // Both sides may have added the same annotation.
    const getKey = (annotation: Annotation): string => `${annotation.begin} ${annotation.end} ${this.schema.getLayer(annotation)}`;
    const duplicates = Map.groupBy(theirAdditions, getKey);
    for (const mine of myAdditions) {
      const relocated = this.relocate(mine);
      if (relocated) this.addAnnotation(relocated, duplicates.get(getKey(relocated))?.shift()?.id);
      else this.conflicts.push(`“${mine.text}”`);
    }
    return theirVersions;
  }

  private mergeAnnotation(original: Annotation, mine: Annotation, theirs: Annotation): void {
    const extent = hasSameSpan(mine, original) ? theirs : this.relocate(mine);
    if (!extent) this.conflicts.push(`“${mine.text}”`);
    const { begin, end, text } = extent ?? theirs;
    const [type, value] = [mergeValue(original.type, mine.type, theirs.type), mergeValue(original.value, mine.value, theirs.value)];
    this.annotations.set(theirs.id, { ...theirs, begin, end, text, type, value, attributes: mergeFields(original.attributes, mine.attributes, theirs.attributes) });
    this.mergedIds.set(mine.id, theirs.id);
  }

  private addAnnotation(mine: Annotation, id = createId()): string {
    this.annotations.set(id, { ...mine, id, arguments: {} });
    this.mergedIds.set(mine.id, id);
    return id;
  }

  /** The id in the result of an annotation of the draft. One that they removed is added again. */
  private resolveId(myId: string): string | undefined {
    if (this.mergedIds.has(myId)) return this.mergedIds.get(myId);
    const mine = this.myViews.annotationsById.get(myId);
    const relocated = mine && this.relocate(mine);
    return relocated && this.addAnnotation(relocated);
  }

  private mergeAnnotationArguments(myIds: Map<string, string>): void {
    const originals = new Map([...this.myVersions].map(([original, mine]) => [mine, original]));
    const theirIds = new Set(this.theirs.annotations.map(({ id }) => id));
    for (const mine of this.mine.annotations) {
      const merged = this.annotations.get(this.mergedIds.get(mine.id) ?? "");
      if (!merged) continue;
      const original = theirIds.has(merged.id) ? originals.get(mine) : undefined;
      const baseArguments = mapArguments(original?.arguments ?? {}, (id) => myIds.get(id) ?? "removed");
      const changes = Object.keys({ ...baseArguments, ...mine.arguments })
        .filter((name) => getField(baseArguments, name) !== getField(mine.arguments, name))
        .map((name) => [name, this.resolveId(getField(mine.arguments, name)) ?? ""]);
      this.annotations.set(merged.id, { ...merged, arguments: removeEmptyFields({ ...merged.arguments, ...Object.fromEntries(changes) }) });
    }
  }

  /** `baseIds` and `myIds` map the ids of the base to those of the result and of the draft. */
  private mergeLinks(baseIds: Map<string, string>, myIds: Map<string, string>): Link[] {
    const translateKey = (link: Item, ids: Map<string, string>): string => getLinkKey({ ...link, arguments: mapArguments(link.arguments, (id) => ids.get(id) ?? "removed") });
    const [theirGroups, myGroups] = [Map.groupBy(this.theirs.links, getLinkKey), Map.groupBy(this.mine.links, getLinkKey)];
    const links = new Map(this.theirs.links.map((link) => [link.id, link]));
    const myAdditions = new Set(this.mine.links);
    for (const original of this.base.links) {
      const [mine, theirs] = [myGroups.get(translateKey(original, myIds))?.shift(), theirGroups.get(translateKey(original, baseIds))?.shift()];
      if (mine && (theirs || hasSameFields(mine.attributes, original.attributes))) myAdditions.delete(mine);
      if (mine && theirs) links.set(theirs.id, { ...theirs, attributes: mergeFields(original.attributes, mine.attributes, theirs.attributes) });
      else if (theirs) links.delete(theirs.id);
    }
    for (const mine of myAdditions) {
      const link = { ...mine, arguments: mapArguments(mine.arguments, (id) => this.resolveId(id)) };
      if (Object.keys(link.arguments).length < Object.keys(mine.arguments).length) {
        this.conflicts.push(this.myViews.formatLink(mine));
        continue;
      }
      const theirs = theirGroups.get(getLinkKey(link))?.shift();
      const id = theirs?.id ?? createId();
      links.set(id, { ...link, id, attributes: { ...theirs?.attributes, ...mine.attributes } });
    }
    return [...links.values()];
  }
}

/**
 * Applies the draft's changes to `current`. Where both changed the same attribute or extent, the draft
 * wins. `conflicts` describes each annotation and link that the result could not keep.
 */
export function mergeDraft(draft: GoldDraft, current: Alignment): { merged: GoldDraft; conflicts: string[] } {
  const base = getDraftBase(draft, current);
  const merger = new StoreMerger(current.schema, base, draft.gold ?? base, current.gold, createRelocator(draft.base?.text ?? current.text, current.text));
  return { merged: { ...startDraft(current), gold: merger.merge(), dct: draft.dct }, conflicts: merger.conflicts };
}
