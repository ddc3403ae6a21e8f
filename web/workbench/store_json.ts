// Reads the JSON that the server shares with `timesmith tag` into the page's model.
import { getLinkKey, mapArguments, type Annotation, type AnnotationStore, type Fields, type Item, type Link } from "./annotation_store";
import type { Span } from "./calls";

/** Each attribute is a further key. */
interface ItemJson { type: string; rule?: string; markup?: string; restored?: "true" }
export interface AnnotationJson extends ItemJson, Span { id: string; text: string; value: string }
export interface LinkJson extends ItemJson { arguments: Fields }
export interface StoreJson {
  timexes: AnnotationJson[];
  annotations: AnnotationJson[];
  links: LinkJson[];
  /** The ids of both lists of annotations, in document order. */
  order: string[];
  /** The names of the attributes whose values are ids, by the id of an annotation or the index of a link. */
  id_attributes: Record<string, string[]>;
}

const LINK_KEYS = new Set(["type", "arguments", "rule", "markup", "restored"]);
const ANNOTATION_KEYS = new Set(["id", "begin", "end", "text", "type", "value", "rule", "markup", "restored", "reference", "guess", "alternative", "range_start", "range_end"]);
/** The key of an attribute that is named `id`. */
const ID_ATTRIBUTE_KEY = "id_attribute";

function readItem(json: ItemJson, reservedKeys: Set<string>, idAttributes: string[]): Omit<Item, "id"> {
  const { type, rule, markup, restored } = json;
  const entries = Object.entries(json)
    .filter(([key, value]) => value && !reservedKeys.has(key))
    .map(([key, value]): [string, string] => [key === ID_ATTRIBUTE_KEY ? "id" : key, String(value)]);
  const selectFields = (isId: boolean): Fields => Object.fromEntries(entries.filter(([name]) => idAttributes.includes(name) === isId));
  return { type, rule, markup, restored, attributes: selectFields(false), arguments: selectFields(true) };
}

/** The ids in its `arguments` are those of the JSON. */
export function readAnnotation(json: AnnotationJson, idAttributes: string[] = []): Annotation {
  const { id, begin, end, text, value } = json;
  return { ...readItem(json, ANNOTATION_KEYS, idAttributes), id, begin, end, text, value };
}

/** Returns a function that makes each of its arguments unique, with a number. */
function createIdGenerator(prefix: string): (key: string) => string {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return `${prefix}${key}#${count}`;
  };
}

/**
 * If `json` is the server's version of `sent`, the items keep the ids that they have there. Otherwise
 * ids derive from spans and types, so that an item has the same id in consecutive results.
 */
export function readStore(json: StoreJson, sent?: AnnotationStore, idPrefix = ""): AnnotationStore {
  const generateId = createIdGenerator(idPrefix);
  const annotationsById = new Map([...json.timexes, ...json.annotations].map((annotation) => [annotation.id, readAnnotation(annotation, json.id_attributes[annotation.id])]));
  const annotations = json.order.flatMap((id) => annotationsById.get(id) ?? []);
  const ids = new Map(annotations.map(({ id, begin, end, type }, index) => [id, sent?.annotations[index]?.id ?? generateId(`${begin}-${end} ${type}`)]));
  const convertArguments = (fields: Fields): Fields => mapArguments(fields, (id) => ids.get(id));
  return {
    annotations: annotations.map((annotation) => ({ ...annotation, id: ids.get(annotation.id) ?? "", arguments: convertArguments(annotation.arguments) })),
    links: json.links.map((linkJson, index): Link => {
      const item = readItem(linkJson, LINK_KEYS, json.id_attributes[index] ?? []);
      const link = { ...item, id: "", arguments: convertArguments({ ...linkJson.arguments, ...item.arguments }) };
      return { ...link, id: sent?.links[index]?.id ?? generateId(getLinkKey(link)) };
    }),
  };
}
