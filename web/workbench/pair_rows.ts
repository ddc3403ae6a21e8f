// The rows of a document's gold and system items, with the controls that correct the gold.
import { getPairClass, mapSystemToGoldIds, type Alignment, type Pair } from "./alignment";
import { getField, getLinkKey, hasSameFields, isAnnotation, setField, type Annotation, type AnnotationStore, type Item } from "./annotation_store";
import type { Source } from "./calls";
import { createButton, createCell, createElement, createQuote, createSpan, setLabel, type Child } from "./dom";
import { createAnnotationSelect, createSelect, createValueInput, type FieldInput } from "./field_inputs";
import { changeAnnotationType, createLink, removeItem, takeSystemItems, updateItem } from "./gold_edits";
import { ItemViews, truncate } from "./item_views";
import { acceptsType, type Field, type LinkType } from "./schema";

export interface RowActions {
  canEdit: boolean;
  /** Consecutive changes with the same `field` are one step of the undo history. */
  changeGold: (change: (gold: AnnotationStore) => AnnotationStore, field?: string) => void;
  /** Moves the focus to the row of this item once it is drawn. */
  focusWhenDrawn: (id: string) => void;
  reveal: (id: string) => void;
  openRule: (source: Source) => void;
}

export class PairRows {
  readonly goldViews: ItemViews;
  readonly systemViews: ItemViews;
  /** The annotations that a role accepts, by its target types. */
  private readonly candidates = new Map<string, Annotation[]>();

  constructor(private readonly shown: Alignment, private readonly actions: RowActions) {
    this.goldViews = new ItemViews(shown.schema, shown.gold, actions.reveal);
    this.systemViews = new ItemViews(shown.schema, shown.system, actions.reveal);
  }

  takeItems(items: Item[]): void {
    const { schema, system, pairs } = this.shown;
    this.actions.changeGold((gold) => takeSystemItems(schema, gold, system, items, mapSystemToGoldIds(pairs)));
  }

  renderRow(pair: Pair): HTMLElement {
    const { gold, item } = pair;
    const title = isAnnotation(item) ? createQuote(truncate(item.text, 80)) : createSpan("", "↳ ", this.goldViews.renderBadge(item));
    const remove = (): void => this.actions.changeGold((store) => removeItem(this.shown.schema, store, item.id));
    const row = createElement(
      "tr",
      { className: getPairClass(pair) },
      createCell("phrase", this.goldViews.renderReference(item, gold ? title : createSpan("faint", "nothing"))),
      createCell("", gold && createElement("div", { className: "fields" }, ...this.renderInputs(pair)), ...this.renderWarnings(pair)),
      createCell("controls", gold && this.prepareControl(pair, "Remove", createButton("quiet", "✕", remove))),
      createCell("system", ...this.renderSystemSide(pair)),
    );
    row.dataset.id = item.id;
    return row;
  }

  private describeControl({ gold, item }: Pair, action: string): string {
    if (isAnnotation(item)) {
      const isTimex = this.shown.schema.findType(item.type)?.is_timex;
      return `${action} “${item.text}” at ${item.begin}${isTimex ? "" : ` (${item.type})`}`;
    }
    return `${action} ${item.type} link ${(gold ? this.shown.gold : this.shown.system).links.indexOf(item) + 1}`;
  }

  private prepareControl<Control extends HTMLElement>(pair: Pair, action: string, control: Control): Control {
    control.dataset.focusKey = `${action} ${pair.item.id}`;
    return setLabel(this.describeControl(pair, action), Object.assign(control, { disabled: !this.actions.canEdit }));
  }

  private renderInputs(pair: Pair): Child[] {
    const { schema } = this.shown;
    const { item } = pair;
    const bindInput = (name: string, input: FieldInput, change: (gold: AnnotationStore, value: string) => AnnotationStore): FieldInput => {
      input.ariaInvalid = Object.hasOwn(pair.warnings, name) ? "true" : null;
      input.oninput = () => this.actions.changeGold((gold) => change(gold, input.value), input instanceof HTMLInputElement ? `${name} ${item.id}` : undefined);
      return this.prepareControl(pair, `The ${name} of`, input);
    };
    const fields = schema.listFields(item).map((field) => {
      const isArgument = field.type === "Annotation" && !getField(item.attributes, field.name);
      const key = isArgument ? "arguments" : "attributes";
      const value = getField(item[key], field.name);
      const input = isArgument ? createAnnotationSelect(field, this.goldViews.annotationsById.get(value), this.listCandidates(field)) : createValueInput(field, value);
      bindInput(field.name, input, (gold, text) => updateItem(gold, item.id, (current) => ({ [key]: setField(current[key], field.name, text) })));
      return createSpan(value ? "field" : "field unset", value && createSpan("faint", field.name), input);
    });
    if (!isAnnotation(item)) return fields;
    const typeInput = createSelect(schema.types.map(({ name }) => name), item.type);
    const valueInput = createValueInput({ name: "value", type: schema.findType(item.type)?.value_type ?? "Text" }, item.value);
    valueInput.classList.add("main-value");
    return [
      bindInput("type", typeInput, (gold, type) => changeAnnotationType(schema, gold, item.id, type)),
      bindInput("value", valueInput, (gold, value) => updateItem(gold, item.id, () => ({ value }))),
      ...fields,
      ...schema.linkTypes.filter(({ roles }) => roles.some((role) => acceptsType(role, item.type))).map((linkType) => this.renderLinkButton(pair, item, linkType)),
    ];
  }

  private listCandidates(field: Field): Annotation[] {
    const key = String(field.targets);
    const candidates = this.candidates.get(key) ?? this.shown.gold.annotations.filter(({ type }) => acceptsType(field, type));
    this.candidates.set(key, candidates);
    return candidates;
  }

  private renderLinkButton(pair: Pair, source: Annotation, linkType: LinkType): HTMLElement {
    const addLink = (): void => {
      const link = createLink(linkType, this.shown.gold.annotations, source);
      this.actions.changeGold(({ annotations, links }) => ({ annotations, links: [...links, link] }));
      this.actions.focusWhenDrawn(link.id);
    };
    return this.prepareControl(pair, `Add a ${linkType.name} link to`, createButton("add-link", `+ ${linkType.name}`, addLink));
  }

  private renderWarnings({ gold, warnings }: Pair): Child[] {
    const [firstArgument] = gold && !isAnnotation(gold) ? this.goldViews.listArguments(gold) : [];
    const isDuplicate = gold && firstArgument && this.goldViews.listLinks(firstArgument).some((link) => link !== gold && getLinkKey(link) === getLinkKey(gold));
    const renderWarning = (...content: Child[]): HTMLElement => createElement("p", { className: "warning caution" }, "⚠ ", ...content);
    return [
      ...Object.entries(warnings).map(([name, message]) => {
        const value = gold && (name === "value" && isAnnotation(gold) ? gold.value : getField(gold.attributes, name));
        return renderWarning(createQuote(`“${value}”`), ` ${message}`);
      }),
      isDuplicate && renderWarning("Another link has the same type and arguments"),
    ];
  }

  private renderSystemSide(pair: Pair): Child[] {
    const { gold, system, kind } = pair;
    const differs = system && (kind !== "" || !hasSameFields(system.attributes, gold?.attributes ?? {}));
    const hasOtherText = system && isAnnotation(system) && !(gold && isAnnotation(gold) && gold.text === system.text);
    const source = system?.rule && this.shown.rule_sources[system.rule];
    return [
      hasOtherText && createElement("div", {}, createQuote(truncate(system.text, 80))),
      differs && createElement("div", {}, createElement("code", {}, `${system.type} `), this.systemViews.renderFields(system)),
      createElement(
        "div",
        { className: "row" },
        system?.rule && source && createButton("link", system.rule, () => this.actions.openRule(source)),
        kind && createSpan(`badge kind-${kind}`, kind),
        differs && this.prepareControl(pair, "Take the system's", createButton("chip", "← Take", () => this.takeItems([system]))),
      ),
    ];
  }
}
