// Unsaved corrections to one gold document, as the browser stores them.
import { listKeyedItems, type Annotation, type AnnotationStore, type Item } from "./annotation_store";
import type { Alignment } from "./alignment";
import type { Corrections } from "./calls";
import { readAnnotation, type AnnotationJson } from "./store_json";

const DRAFT_FORMAT = 2;

export interface GoldDraft extends Corrections {
  format: typeof DRAFT_FORMAT;
  /** The document as it was when the corrections began. The oldest drafts do not have it. */
  base?: { text: string; gold: AnnotationStore };
  /** The draft is from a page that showed only TIMEX3 annotations. It must be merged, or the rest of the document would be lost. */
  isTimexOnly?: true;
}

/** A draft of release 56f3a7c. */
export interface TimexOnlyDraft {
  version: string;
  dct?: string;
  timexes?: AnnotationJson[];
  timexes_dct?: string;
  base?: { text: string; timexes: AnnotationJson[] };
}

export const startDraft = ({ version, text, gold }: Alignment): GoldDraft => ({ format: DRAFT_FORMAT, version, base: { text, gold } });

export function upgradeDraft(draft: GoldDraft | TimexOnlyDraft): GoldDraft {
  if ("format" in draft) return draft;
  const { version, dct, timexes, timexes_dct, base } = draft;
  const readTimexes = (list: AnnotationJson[], prefix: string): AnnotationStore => ({
    annotations: list.map((json, index): Annotation => readAnnotation({ ...json, id: `${prefix}${index}` })),
    links: [],
  });
  return {
    format: DRAFT_FORMAT,
    isTimexOnly: true,
    version,
    dct,
    gold: timexes && readTimexes(timexes, "corrected "),
    gold_dct: timexes_dct,
    base: base && { text: base.text, gold: readTimexes(base.timexes, "base ") },
  };
}

/** The gold that the corrections started from. Without a record of it, that is taken to be `current`. */
export function getDraftBase(draft: GoldDraft, current?: Alignment): AnnotationStore {
  return draft.base?.gold ?? { annotations: current?.gold.annotations.filter(({ type }) => current.schema.findType(type)?.is_timex) ?? [], links: [] };
}

/** The items that only `original` has, and those that only `revised` has. */
export function listChanges(original: AnnotationStore, revised: AnnotationStore): { removed: Item[]; added: Item[] } {
  const subtract = (store: AnnotationStore, other: AnnotationStore): Item[] => {
    const otherItems = new Map(listKeyedItems(other));
    return listKeyedItems(store).filter(([key]) => !otherItems.has(key)).map(([, item]) => item);
  };
  return { removed: subtract(original, revised), added: subtract(revised, original) };
}
