// What the pack declares. The page has no other knowledge of types, attributes and links.
import { isAnnotation, type AnnotationStore, type Item } from "./annotation_store";

export type ValueType = "Text" | "Number" | "Boolean" | "Time" | "Duration" | "Set" | "Template" | "Coordinate" | "Annotation";

/** An attribute or a role. Without `targets`, an annotation-valued field accepts any type. */
export interface Field { name: string; type: ValueType; targets?: string[]; optional?: boolean; choices?: string[] }
export interface Layer { name: string; on_demand: boolean }
export interface AnnotationType { name: string; layer: string; value_type: ValueType; is_timex: boolean; attributes: Field[] }
export interface LinkType { name: string; layer: string; roles: Field[]; attributes: Field[] }
export interface SchemaJson { layers: Layer[]; types: AnnotationType[]; link_types: (Omit<LinkType, "roles"> & { roles: Omit<Field, "type">[] })[]; domains: string[] }

/** The layer of the types that a gold document has, and its pack does not declare. */
export const UNDECLARED_LAYER = "undeclared";
/** main.css has a class for each. */
const HUE_COUNT = 10;

export const acceptsType = ({ targets }: Field, type: string): boolean => !targets || targets.includes(type.toUpperCase()) || targets.includes(type);

export class Schema {
  readonly layers: Layer[];
  readonly domains: string[];
  private readonly typesByName: Map<string, AnnotationType>;
  private readonly linkTypesByName: Map<string, LinkType>;

  constructor(json: SchemaJson = { layers: [], types: [], link_types: [], domains: [] }) {
    this.layers = [...json.layers];
    this.domains = json.domains;
    // A pack's own type shadows an earlier one. The TIMEX3 types have the same colours in every pack.
    this.typesByName = new Map(json.types.toSorted((a, b) => Number(b.is_timex) - Number(a.is_timex)).map((type) => [type.name, type]));
    this.linkTypesByName = new Map(json.link_types.map((type) => [type.name, { ...type, roles: type.roles.map((role): Field => ({ ...role, type: "Annotation" })) }]));
  }

  get types(): AnnotationType[] {
    return [...this.typesByName.values()];
  }

  get linkTypes(): LinkType[] {
    return [...this.linkTypesByName.values()];
  }

  /** Gold may spell a name in lowercase. */
  findType(name: string): AnnotationType | undefined {
    return this.typesByName.get(name) ?? this.typesByName.get(name.toUpperCase());
  }

  findLinkType(name: string): LinkType | undefined {
    return this.linkTypesByName.get(name) ?? this.linkTypesByName.get(name.toUpperCase());
  }

  getLayer(item: Item): string {
    return (isAnnotation(item) ? this.findType(item.type) : this.findLinkType(item.type))?.layer ?? UNDECLARED_LAYER;
  }

  /** The roles and attributes that the type of `item` declares, then any others that `item` has. */
  listFields(item: Item): Field[] {
    const linkType = this.findLinkType(item.type);
    const declared = isAnnotation(item) ? (this.findType(item.type)?.attributes ?? []) : [...(linkType?.roles ?? []), ...(linkType?.attributes ?? [])];
    const listUndeclared = (names: string[], type: ValueType): Field[] =>
      names.filter((name) => !declared.some((field) => field.name === name)).map((name) => ({ name, type, optional: true }));
    return [...declared, ...listUndeclared(Object.keys(item.arguments), "Annotation"), ...listUndeclared(Object.keys(item.attributes), "Text")];
  }

  /** The CSS class that sets the colour of a type or link type. */
  getHueClass(name: string): string {
    const index = [...this.typesByName.keys(), ...this.linkTypesByName.keys()].indexOf(name);
    return index < 0 ? "" : `hue-${index % HUE_COUNT}`;
  }

  /** Adds the types of `store` that are not declared, with the roles of their first use. */
  addUndeclaredTypes({ annotations, links }: AnnotationStore): void {
    const layer = UNDECLARED_LAYER;
    const typeCount = this.typesByName.size + this.linkTypesByName.size;
    for (const { type: name } of annotations) {
      if (!this.findType(name)) this.typesByName.set(name, { name, layer, value_type: "Text", is_timex: false, attributes: [] });
    }
    for (const link of links) {
      if (this.findLinkType(link.type)) continue;
      const roles = Object.keys(link.arguments).map((name, index): Field => ({ name, type: "Annotation", optional: index > 0 }));
      this.linkTypesByName.set(link.type, { name: link.type, layer, roles, attributes: [] });
    }
    if (this.typesByName.size + this.linkTypesByName.size > typeCount) this.layers.push({ name: layer, on_demand: false });
  }
}
