// The edits of a gold store. Each returns a new store in which every id resolves.
import { findClosest, getField, getLinkKey, hasSameSpan, isAnnotation, mapArguments, type Annotation, type AnnotationStore, type Fields, type Item, type Link } from "./annotation_store";
import type { Span } from "./calls";
import { createId } from "./random_id";
import { acceptsType, type Field, type LinkType, type Schema } from "./schema";

/**
 * Unsets each argument whose annotation does not exist, or is one of `retypedIds` and no longer fits.
 * A link that loses a required role, or its last one, is removed.
 */
export function removeInvalidArguments(schema: Schema, store: AnnotationStore, retypedIds: string[] = []): AnnotationStore {
  const types = new Map(store.annotations.map(({ id, type }) => [id, type]));
  const repairItem = <Entry extends Item>(item: Entry): Entry[] => {
    const invalidFields = schema.listFields(item).filter((field) => {
      const id = getField(item.arguments, field.name);
      return id !== "" && (!types.has(id) || (retypedIds.includes(id) && !acceptsType(field, types.get(id) ?? "")));
    });
    if (invalidFields.length === 0) return [item];
    const remaining = Object.entries(item.arguments).filter(([role]) => !invalidFields.some(({ name }) => name === role));
    const isRemoved = !isAnnotation(item) && (remaining.length === 0 || invalidFields.some(({ optional }) => !optional));
    return isRemoved ? [] : [{ ...item, arguments: Object.fromEntries(remaining) }];
  };
  const unchangedLinks = new Set(store.links);
  const links = store.links.flatMap(repairItem);
  // A link that lost an optional role may now equal another one.
  const keys = new Set(links.filter((link) => unchangedLinks.has(link)).map(getLinkKey));
  const isDistinct = (link: Link): boolean => unchangedLinks.has(link) || keys.size < keys.add(getLinkKey(link)).size;
  return { annotations: store.annotations.flatMap(repairItem), links: links.filter(isDistinct) };
}

export function updateItem(store: AnnotationStore, id: string, update: (item: Item) => Partial<Annotation>): AnnotationStore {
  const applyUpdate = <Entry extends Item>(item: Entry): Entry => (item.id === id ? { ...item, ...update(item) } : item);
  return { annotations: store.annotations.map(applyUpdate), links: store.links.map(applyUpdate) };
}

export function removeItem(schema: Schema, { annotations, links }: AnnotationStore, id: string): AnnotationStore {
  return removeInvalidArguments(schema, { annotations: annotations.filter((item) => item.id !== id), links: links.filter((item) => item.id !== id) });
}

/** Removes the attributes that only the previous type declares. */
export function changeAnnotationType(schema: Schema, store: AnnotationStore, id: string, type: string): AnnotationStore {
  const findField = (typeName: string, name: string): Field | undefined => schema.findType(typeName)?.attributes.find((field) => field.name === name);
  const changeType = (item: Item): Partial<Annotation> => {
    const filterFields = (fields: Fields): Fields =>
      Object.fromEntries(Object.entries(fields).filter(([name]) => !findField(item.type, name) || findField(item.type, name)?.type === findField(type, name)?.type));
    // In the file, only the TIMEX3 types share an element name.
    const markup = [item.type, type].every((name) => schema.findType(name)?.is_timex) ? item.markup : undefined;
    return { type, markup, restored: markup ? item.restored : undefined, attributes: filterFields(item.attributes), arguments: filterFields(item.arguments) };
  };
  return removeInvalidArguments(schema, updateItem(store, id, changeType), [id]);
}

const computeDistance = (a: Span, b: Span): number => Math.max(a.begin - b.end, b.begin - a.end, 0);

/**
 * A link of `linkType` that has `source` in its first fitting role. Each other required role, and
 * the second role in any case, gets the nearest fitting annotation. Throws if a required role has none.
 */
export function createLink(linkType: LinkType, annotations: Annotation[], source: Annotation): Link {
  const sourceRole = linkType.roles.find((role) => acceptsType(role, source.type));
  const candidates = annotations.filter(({ id }) => id !== source.id).sort((a, b) => computeDistance(a, source) - computeDistance(b, source));
  const otherRoles = linkType.roles.filter((role) => role !== sourceRole);
  const filledRoles = otherRoles.every(({ optional }) => optional) ? otherRoles.slice(0, 1) : otherRoles.filter(({ optional }) => !optional);
  const entries = linkType.roles.flatMap((role): [string, string][] => {
    if (role === sourceRole) return [[role.name, source.id]];
    const index = filledRoles.includes(role) ? candidates.findIndex(({ type }) => acceptsType(role, type)) : -1;
    if (index >= 0) return candidates.splice(index, 1).map(({ id }) => [role.name, id]);
    if (role.optional) return [];
    throw new Error(`Cannot add a ${linkType.name} link: the role '${role.name}' needs an annotation of type ${role.targets?.join(" or ")}. Add one first.`);
  });
  return { id: createId(), type: linkType.name, attributes: {}, arguments: Object.fromEntries(entries) };
}

/**
 * Copies items of the tagger's output into `gold`, with the annotations that they point to.
 * `goldIds` has the id of the gold item that is aligned with each system item. That gold item is overwritten.
 */
export function takeSystemItems(schema: Schema, gold: AnnotationStore, system: AnnotationStore, items: Item[], goldIds: Map<string, string>): AnnotationStore {
  const result = new Map([...gold.annotations, ...gold.links].map((item) => [item.id, item]));
  const systemAnnotations = new Map(system.annotations.map((annotation) => [annotation.id, annotation]));
  const ids = new Map([...goldIds].filter(([, goldId]) => result.has(goldId)));
  const goldByType = Map.groupBy(gold.annotations, ({ begin, type }) => `${begin} ${type}`);
  const linkIds = new Map(gold.links.map((link) => [getLinkKey(link), link.id]));
  const takeItem = (item: Item): string => {
    const targets = mapArguments(item.arguments, (id) => {
      const target = systemAnnotations.get(id);
      return ids.get(id) ?? (target && takeItem(target));
    });
    // A second click may come before the alignment that would show the first.
    const duplicateId = isAnnotation(item)
      ? goldByType.get(`${item.begin} ${item.type}`)?.find((other) => hasSameSpan(other, item))?.id
      : linkIds.get(getLinkKey({ ...item, arguments: targets }));
    const id = ids.get(item.id) ?? duplicateId ?? createId();
    const { markup, restored } = result.get(id) ?? {};
    ids.set(item.id, id);
    result.set(id, { ...item, id, arguments: targets, markup, restored });
    return id;
  };
  const takenIds = items.map(takeItem);
  const values = [...result.values()];
  return removeInvalidArguments(schema, { annotations: values.filter(isAnnotation), links: values.filter((item) => !isAnnotation(item)) }, takenIds);
}

/** A new annotation of `type`, or else a copy of the closest of `templates`, or else one of `defaultType`. */
export function createAnnotation(extent: Span & { text: string }, templates: Annotation[], type: string, defaultType: string): Annotation {
  const template = findClosest(templates.filter((annotation) => !type || annotation.type === type), extent);
  return { type: type || defaultType, value: "", attributes: {}, ...template, ...extent, id: createId(), arguments: {} };
}
