import { findClosest, getContentKey, type Annotation } from "./annotation_store";
import type { Schema } from "./schema";

/**
 * Pairs each annotation of `originals` with at most one of `revisions`. In order of preference, the
 * two are equal, have the same span and type, have the same span and layer, or overlap in one layer.
 */
export function matchAnnotations(schema: Schema, originals: Annotation[], revisions: Annotation[]): Map<Annotation, Annotation> {
  const matches = new Map<Annotation, Annotation>();
  const unmatched = new Set(revisions);
  const passes: ((annotation: Annotation) => string)[] = [
    getContentKey,
    ({ begin, end, type }) => `${begin} ${end} ${type}`,
    (annotation) => `${annotation.begin} ${annotation.end} ${schema.getLayer(annotation)}`,
    (annotation) => schema.getLayer(annotation),
  ];
  for (const getKey of passes) {
    const groups = new Map([...Map.groupBy(unmatched, getKey)].map(([key, group]) => [key, new Set(group)]));
    for (const original of originals) {
      const group = matches.has(original) ? undefined : groups.get(getKey(original));
      // An empty span overlaps nothing, not even itself.
      const revision = group && (findClosest(group, original) ?? group.values().find(({ begin, end }) => begin === original.begin && end === original.end));
      if (!revision) continue;
      matches.set(original, revision);
      group.delete(revision);
      unmatched.delete(revision);
    }
  }
  return matches;
}
