// Read-only views of annotations and links.
import { getField, indexById, indexLinksByArgument, isAnnotation, type Annotation, type AnnotationStore, type Item, type Link } from "./annotation_store";
import { createElement, createQuote, createSpan, type Child } from "./dom";
import type { Schema } from "./schema";
import type { Connector } from "./text_marks";

const MAX_LABEL_LENGTH = 48;

export function truncate(text: string, maxLength = MAX_LABEL_LENGTH): string {
  const characters = [...text.slice(0, 2 * maxLength + 1)];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
}

/** The label that follows an annotation in the text. A TIMEX3 value needs no type name. */
export function formatLabel(schema: Schema, { type, value, attributes }: Annotation): string {
  const values = Object.entries(attributes).flatMap(([name, text]) => (text === "false" ? [] : text === "true" ? name : text));
  return truncate([schema.findType(type)?.is_timex ? "" : type, value, ...values].filter(Boolean).join(" "));
}

/** A store with its indices. `select` is called with the id of an item that the user clicks. */
export class ItemViews {
  readonly annotationsById: Map<string, Annotation>;
  private readonly linksByArgument: Map<string, Link[]>;

  constructor(readonly schema: Schema, readonly store: AnnotationStore, private readonly select: (id: string) => void = () => undefined) {
    this.annotationsById = indexById(store.annotations);
    this.linksByArgument = indexLinksByArgument(store.links);
  }

  findItem(id: string | undefined): Item | undefined {
    return this.annotationsById.get(id ?? "") ?? this.store.links.find((link) => link.id === id);
  }

  listLinks({ id }: Item): Link[] {
    return this.linksByArgument.get(id) ?? [];
  }

  listArguments(item: Item): Annotation[] {
    return Object.values(item.arguments).flatMap((id) => this.annotationsById.get(id) ?? []);
  }

  /** The offset by which an item is sorted. A link follows its last argument. */
  getOffset(item: Item): number {
    return isAnnotation(item) ? item.begin : Math.max(...this.listArguments(item).map(({ begin }) => begin)) + 0.5;
  }

  /** Such as `PAYMENT(amount: “$5”, time: “today”)`. */
  formatLink(link: Link): string {
    const roles = Object.entries(link.arguments).map(([role, id]) => `${role}: “${truncate(this.annotationsById.get(id)?.text ?? "")}”`);
    return `${link.type}(${roles.join(", ")})`;
  }

  createConnector(link: Link, className = this.schema.getHueClass(link.type)): Connector {
    return { id: link.id, type: link.type, className, description: this.formatLink(link), arguments: link.arguments };
  }

  renderBadge({ type }: Item): HTMLElement {
    return createSpan(`badge ${this.schema.getHueClass(type)}`, type);
  }

  /** A button that selects `item`. */
  renderReference(item: Item, ...content: Child[]): HTMLElement {
    return createElement("button", { type: "button", className: "link plain", onclick: () => this.select(item.id) }, ...content);
  }

  /** The name, declared type and rendered value of each role and attribute that is set. */
  listSetFields(item: Item): { name: string; typeName: string; content: HTMLElement }[] {
    return this.schema.listFields(item).flatMap(({ name, type }) => {
      const [target, value] = [this.annotationsById.get(getField(item.arguments, name)), getField(item.attributes, name)];
      if (target) return [{ name, typeName: target.type, content: this.renderReference(target, createQuote(truncate(target.text))) }];
      return value ? [{ name, typeName: type, content: createElement("code", { className: `typed-${type}` }, createElement("bdi", {}, value)) }] : [];
    });
  }

  /** The value, roles and attributes on one line. */
  renderFields(item: Item): HTMLElement {
    return createSpan(
      "field-list",
      isAnnotation(item) && item.value && createElement("code", {}, createElement("bdi", {}, item.value)),
      ...this.listSetFields(item).flatMap(({ name, typeName, content }) => [" ", createElement("span", { title: typeName }, createSpan("faint", `${name} `), content)]),
    );
  }

  /** One row for each role and attribute, with its type. */
  renderFieldTable(item: Item): Child {
    const rows = this.listSetFields(item).flatMap(({ name, typeName, content }) => [createElement("dt", {}, name), createElement("dd", {}, content, createSpan("faint", typeName))]);
    return rows.length > 0 && createElement("dl", { className: "field-table" }, ...rows);
  }
}
