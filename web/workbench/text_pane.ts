import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { EMPTY_STORE, type Annotation, type Item } from "./annotation_store";
import type { TaggingResult, Text } from "./calls";
import { formatCount, getById, replaceContent } from "./dom";
import { formatLabel, ItemViews } from "./item_views";
import { LayerSwitches } from "./layer_switches";
import { createMarkedText } from "./marked_text";
import { trimRange, type Range } from "./offsets";
import { Schema } from "./schema";
import type { Store } from "./storage";
import { readStore } from "./store_json";
import { listMarks, selectedIdField, selectItem, setMarks } from "./text_marks";

export interface TextSelection {
  /** The selected text without white space at its edges. It may be empty. */
  range: Range;
  /** The annotation or link that the selection stands for. */
  item?: Item;
  /** The annotations that overlap the range, shortest first. */
  overlapping: Annotation[];
}

/** The text to try the rules on, with its domain and creation time. */
export class TextPane {
  readonly layers: LayerSwitches;
  /** The annotations and links that are drawn. */
  views = new ItemViews(new Schema(), EMPTY_STORE);

  private readonly view = new EditorView({ parent: getById("text"), extensions: createMarkedText("Text") });
  private readonly domain = getById<HTMLSelectElement>("domain");
  private readonly dct = getById<HTMLInputElement>("dct");
  /** The fields that the user has set. The others follow the language's sample. */
  private userFields: Partial<Text>;
  private sample = "";
  private shownLayerCount = 1;

  constructor(private readonly store: Store, private readonly onChange: () => void, private readonly onSelect: () => void) {
    this.layers = new LayerSwitches(getById("text-layers"), store, onChange);
    // A new tab starts with what any tab had last.
    this.userFields = store.forThisTab().get("text") ?? store.get("text") ?? {};
    this.domain.onchange = () => this.recordChange("domain");
    this.dct.oninput = () => this.recordChange("dct");
    getById("today").onclick = () => {
      // Swedish writes dates as ISO does, and this is in the local zone.
      this.dct.value = new Date().toLocaleDateString("sv");
      this.recordChange("dct");
    };
    getById("sample").onclick = () => {
      this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: this.sample }, annotations: isolateHistory.of("full") });
      this.view.focus();
    };
  }

  get text(): Text {
    return { text: this.view.state.doc.toString(), dct: this.dct.value.trim(), domain: this.domain.value };
  }

  /** A cursor stands for the shortest annotation around it, and a range for one with that span. */
  getSelection(): TextSelection {
    const { state } = this.view;
    const range = trimRange(this.text.text, state.selection.main);
    const isCursor = range.from === range.to;
    const marks = listMarks(state, range).filter(({ from, to }) => isCursor || (from < range.to && range.from < to));
    // With several layers, a part of one annotation may be a candidate for another.
    const acceptsPart = isCursor || this.shownLayerCount === 1;
    const mark = marks.find(({ from, to }) => (acceptsPart ? from <= range.from && range.to <= to : from === range.from && to === range.to));
    const item = this.views.findItem(state.field(selectedIdField)) ?? this.views.findItem(mark?.id);
    return { range, item, overlapping: marks.flatMap(({ id }) => this.views.annotationsById.get(id) ?? []) };
  }

  focus(): void {
    this.view.focus();
  }

  /** Takes from `defaults` only the fields that the user has not set. */
  open(lang: string, defaults: Text): void {
    this.sample = defaults.text;
    // Earlier releases stored a text for each language.
    const { text, dct, domain } = { ...defaults, ...this.store.part(lang).get<Text>("text"), ...this.userFields };
    this.dct.value = dct;
    this.setDomains([...this.domain.options].map(({ value }) => value), domain);
    // The same text keeps its undo history.
    if (text && text === this.text.text) return;
    const extensions = [
      createMarkedText("Text"),
      history(),
      placeholder("Type or paste some text."),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) this.recordChange("text");
        else if (update.selectionSet) this.onSelect();
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** `remark` follows the counts in the status line. */
  showResult(result: TaggingResult | undefined, remark: string): void {
    const schema = result ? new Schema(result.schema) : this.views.schema;
    if (result) {
      this.layers.draw(schema, result.layers, true);
      this.setDomains(schema.domains, this.domain.value);
    }
    const store = result ? this.layers.filterStore(schema, readStore(result.store)) : EMPTY_STORE;
    const views = (this.views = new ItemViews(schema, store, (id) => selectItem(this.view, id)));
    this.shownLayerCount = schema.layers.filter(({ name }) => this.layers.isShown(name)).length;
    const marks = store.annotations.map((annotation) => ({ ...annotation, className: schema.getHueClass(annotation.type), label: formatLabel(schema, annotation) }));
    setMarks(this.view, marks, store.links.map((link) => views.createConnector(link)));
    const linkCount = schema.linkTypes.length > 0 ? `, ${formatCount(store.links.length, "link")}` : "";
    this.setStatus(formatCount(store.annotations.length, "annotation") + linkCount + remark);
  }

  setStatus(message: string, isError = false): void {
    Object.assign(getById("tag-status"), { textContent: message, className: isError ? "bad" : "faint" });
  }

  /** `selected` stays in the menu even if the pack does not declare it, since an edit may have removed it only briefly. */
  setDomains(domains: string[], selected: string): void {
    const names = [...new Set([...domains, selected])].filter(Boolean);
    if (names.join() !== [...this.domain.options].map(({ value }) => value).join()) replaceContent(this.domain, ...names.map((name) => new Option(name)));
    if (selected) this.domain.value = selected;
  }

  private recordChange(field: keyof Text): void {
    const { text } = this;
    // A text keeps the creation time and the domain that it was tried with.
    this.userFields = { ...this.userFields, ...(field === "text" || this.userFields.text !== undefined ? text : { [field]: text[field] }) };
    if (text.text === this.sample) delete this.userFields.text;
    this.onChange();
    for (const store of [this.store.forThisTab(), this.store]) store.set("text", this.userFields);
  }
}
