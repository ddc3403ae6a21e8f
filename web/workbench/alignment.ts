// A gold document beside the tagger's output.
import { getLinkKey, hasSameFields, hasSameSpan, isAnnotation, mapArguments, type AnnotationStore, type Item } from "./annotation_store";
import type { AlignmentJson } from "./calls";
import { matchAnnotations } from "./item_matching";
import { ItemViews } from "./item_views";
import { Schema } from "./schema";
import { readStore } from "./store_json";

/** Two annotations or two links, of which one may be missing. `item` is the gold one if there is one. */
export interface Pair { gold?: Item; system?: Item; item: Item; kind: string; warnings: Record<string, string> }

export interface Alignment extends Omit<AlignmentJson, "schema" | "gold" | "system" | "pairs"> {
  /** With the types that only the gold has. */
  schema: Schema;
  gold: AnnotationStore;
  system: AnnotationStore;
  /** In text order. A link follows its last argument. */
  pairs: Pair[];
}

function createPair(gold: Item | undefined, system: Item | undefined, kind: string, warnings = {}): Pair[] {
  const item = gold ?? system;
  return item ? [{ gold, system, item, kind, warnings }] : [];
}

function sortPairs(pairs: Pair[], schema: Schema, gold: AnnotationStore, system: AnnotationStore): Pair[] {
  const [goldViews, systemViews] = [new ItemViews(schema, gold), new ItemViews(schema, system)];
  const entries = pairs.map((pair) => ({ pair, offset: (pair.gold ? goldViews : systemViews).getOffset(pair.item) }));
  return entries.sort((a, b) => a.offset - b.offset).map(({ pair }) => pair);
}

/** `sent` is the corrected gold of the request, whose ids the result keeps. */
export function readAlignment(json: AlignmentJson, sent?: AnnotationStore): Alignment {
  const gold = readStore(json.gold, json.conflict ? undefined : sent);
  const system = readStore(json.system, undefined, "system ");
  const schema = new Schema(json.schema);
  schema.addUndeclaredTypes(gold);
  const pairs = json.pairs.flatMap((pair) => {
    const list = pair.is_link ? "links" : "annotations";
    return createPair(gold[list][pair.gold ?? -1], system[list][pair.system ?? -1], pair.kind, pair.warnings);
  });
  return { ...json, schema, gold, system, pairs: sortPairs(pairs, schema, gold, system) };
}

function getErrorKind(schema: Schema, gold: Item, system?: Item): string {
  if (!system) return "missed";
  const areAnnotations = isAnnotation(gold) && isAnnotation(system);
  if (areAnnotations && gold.value !== system.value) return "value";
  if (!schema.findType(gold.type)?.is_timex && !hasSameFields(gold.attributes, system.attributes)) return "attribute";
  if (gold.type !== system.type) return "type";
  return areAnnotations && !hasSameSpan(gold, system) ? "extent" : "";
}

/** Approximates the server's alignment of `gold` with the system output of `previous`. */
export function alignLocally(previous: Alignment, gold: AnnotationStore): Alignment {
  const { schema, system } = previous;
  const matches = new Map<Item, Item | undefined>(matchAnnotations(schema, gold.annotations, system.annotations));
  const systemIds = new Map([...matches].map(([{ id }, match]) => [id, match?.id]));
  const systemLinks = Map.groupBy(system.links, getLinkKey);
  for (const link of gold.links) {
    const key = getLinkKey({ ...link, arguments: mapArguments(link.arguments, (id) => systemIds.get(id) ?? id) });
    matches.set(link, systemLinks.get(key)?.shift());
  }
  const matched = new Set(matches.values());
  const pairs = [
    ...[...gold.annotations, ...gold.links].flatMap((item) => createPair(item, matches.get(item), getErrorKind(schema, item, matches.get(item)))),
    ...[...system.annotations, ...system.links].flatMap((item) => (matched.has(item) ? [] : createPair(undefined, item, "spurious"))),
  ];
  return { ...previous, gold, pairs: sortPairs(pairs, schema, gold, system) };
}

/** The id of the gold item that is aligned with each system item. */
export const mapSystemToGoldIds = (pairs: Pair[]): Map<string, string> => new Map(pairs.flatMap(({ gold, system }) => (gold && system ? [[system.id, gold.id]] : [])));

export const getPairClass = ({ kind }: Pair): string => (kind === "missed" || kind === "spurious" ? kind : kind ? "differs" : "same");
