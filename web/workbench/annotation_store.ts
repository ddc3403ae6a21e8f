// The page's model of annotations and links. Every value is canonical text, so numbers stay exact.
import type { Span } from "./calls";

export type Fields = Record<string, string>;

/** What annotations and links have in common. */
export interface Item {
  /** Unique in its store, and stable while the item is edited. */
  id: string;
  type: string;
  /** Only those that are set. */
  attributes: Fields;
  /** The ids of annotations: a link's roles, or an annotation's annotation-valued attributes. */
  arguments: Fields;
  rule?: string;
  /** The start tag or JSON object in the gold file. It restores the other attributes after a saved removal. */
  markup?: string;
  /** The item is written from `markup`, even if it overlaps one of the file. */
  restored?: "true";
}
export interface Annotation extends Item, Span { text: string; value: string }
export type Link = Item;
export interface AnnotationStore { annotations: Annotation[]; links: Link[] }

export const EMPTY_STORE: AnnotationStore = { annotations: [], links: [] };

export const isAnnotation = (item: Item): item is Annotation => "begin" in item;
export const overlaps = (a: Span, b: Span): boolean => a.begin < b.end && b.begin < a.end;
export const hasSameSpan = (a: Span, b: Span): boolean => a.begin === b.begin && a.end === b.end;
/** An annotation comes before those that it contains. */
export const compareSpans = (a: Span, b: Span): number => a.begin - b.begin || b.end - a.end;

/** Empty if unset. `name` may be that of a member of Object.prototype. */
export const getField = (fields: Fields, name: string): string => (Object.hasOwn(fields, name) ? (fields[name] ?? "") : "");

/** An empty `value` unsets the field. */
export const setField = (fields: Fields, name: string, value: string): Fields => removeEmptyFields({ ...fields, [name]: value });

export const removeEmptyFields = (fields: Fields): Fields => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

/** Replaces each id. An id that `mapId` does not know unsets its field. */
export const mapArguments = (fields: Fields, mapId: (id: string) => string | undefined): Fields =>
  removeEmptyFields(Object.fromEntries(Object.entries(fields).map(([role, id]) => [role, mapId(id) ?? ""])));

const sortFields = (fields: Fields): [string, string][] => Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));

export const hasSameFields = (a: Fields, b: Fields): boolean => JSON.stringify(sortFields(a)) === JSON.stringify(sortFields(b));

/** Equal for annotations with the same span, type, value and attributes. */
export const getContentKey = ({ begin, end, type, value, attributes }: Annotation): string => JSON.stringify([begin, end, type, value, sortFields(attributes)]);

/** Equal for links of one store with the same type and arguments. */
export const getLinkKey = (link: Link): string => JSON.stringify([link.type, sortFields(link.arguments)]);

export const indexById = <Entry extends Item>(items: Entry[]): Map<string, Entry> => new Map(items.map((item) => [item.id, item]));

/** The links that have each annotation as an argument, by the annotation's id. */
export function indexLinksByArgument<Entry extends { arguments: Fields }>(links: Entry[]): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const link of links) {
    for (const id of new Set(Object.values(link.arguments))) {
      if (!index.get(id)?.push(link)) index.set(id, [link]);
    }
  }
  return index;
}

/** The annotation whose span is most like `extent`, among those that overlap it. */
export function findClosest<Entry extends Span>(annotations: Iterable<Entry>, extent: Span): Entry | undefined {
  const computeSimilarity = ({ begin, end }: Span): number =>
    (Math.min(end, extent.end) - Math.max(begin, extent.begin)) / (Math.max(end, extent.end) - Math.min(begin, extent.begin));
  return [...annotations].filter((annotation) => overlaps(annotation, extent)).sort((a, b) => computeSimilarity(b) - computeSimilarity(a))[0];
}

/** The items of `store`, each with a key that describes it without ids. */
export function listKeyedItems({ annotations, links }: AnnotationStore): [key: string, item: Item][] {
  const targets = new Map(annotations.map(({ id, begin, end, type }) => [id, `${begin} ${end} ${type}`]));
  return [...annotations, ...links].map((item) => {
    const content = isAnnotation(item) ? getContentKey(item) : JSON.stringify([item.type, sortFields(item.attributes)]);
    return [content + JSON.stringify(sortFields(mapArguments(item.arguments, (id) => targets.get(id)))), item];
  });
}

export function hasSameContent(a: AnnotationStore, b: AnnotationStore): boolean {
  const serialize = (store: AnnotationStore): string => listKeyedItems(store).map(([key, { markup }]) => key + (markup ?? "")).sort().join("\n");
  return serialize(a) === serialize(b);
}
