import { standardKeymap } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { getPairClass, mapSystemToGoldIds, type Alignment, type Pair } from "./alignment";
import { findClosest, hasSameSpan, isAnnotation, mapArguments, overlaps, type Annotation, type AnnotationStore, type Item } from "./annotation_store";
import type { GoldRules, Source, Span } from "./calls";
import { Disconnected } from "./connection";
import { createButton, createElement, createNote, createSpan, createTable, formatCount, getById, getErrorMessage, notify, replaceContent, setLabel, shortenPath } from "./dom";
import type { DraftStore, Orphan } from "./drafts";
import { renderChanges, renderGoldBanner, reportMergeConflicts } from "./gold_banner";
import type { GoldDraft } from "./gold_draft";
import { createAnnotation, updateItem } from "./gold_edits";
import { GoldSession } from "./gold_session";
import { LayerSwitches } from "./layer_switches";
import { createMarkedText } from "./marked_text";
import { createRangeConverter, toSpan, trimRange } from "./offsets";
import { Pager } from "./pager";
import { PairRows } from "./pair_rows";
import { createScheduler } from "./scheduler";
import { UNDECLARED_LAYER } from "./schema";
import type { Store } from "./storage";
import { selectedIdField, selectItem, setMarks, type Mark } from "./text_marks";

export interface DocumentEditorHost {
  getRules: () => GoldRules;
  openRule: (lang: string, source: Source) => void;
  rescore: () => void;
}

/** Edits one gold document beside the tagger's output. */
export class DocumentEditor {
  /** Drafts of closed tabs for documents of which this tab has its own. */
  orphans: Orphan<GoldDraft>[] = [];

  private readonly view = new EditorView({ parent: getById("document-text") });
  private readonly creationTime = getById<HTMLInputElement>("document-dct");
  private readonly newType = getById<HTMLSelectElement>("new-type");
  private readonly layers: LayerSwitches;
  private readonly pager = new Pager(() => this.drawRows());
  /** Of every document opened so far, so that its history survives a visit to the list. */
  private readonly sessions: GoldSession[] = [];
  private session?: GoldSession;
  private rows?: PairRows;
  /** Those of the layers that are switched on. */
  private pairs: Pair[] = [];
  /** The item whose row was clicked last. Among overlapping annotations, a new extent goes to it. */
  private pinnedId?: string;
  /** To be done once, when the next alignment is on the page. */
  private afterDrawing?: () => void;

  readonly refresh = createScheduler(60, async ({ isCurrent, signal }) => {
    const { session } = this;
    try {
      if ((await session?.align(signal)) && session === this.session) this.draw();
    } catch (error) {
      if (!isCurrent()) return;
      session?.alignWithoutServer();
      if (session?.shown) this.draw();
      else this.drawBar();
      // The corrections stay readable, since their document may have been renamed or removed.
      const draft = error instanceof Disconnected ? undefined : session?.draft;
      const message = createSpan("bad", `Cannot align the document: ${getErrorMessage(error)}.`);
      replaceContent(getById("document-banner"), message, draft && createSpan("space", "Your unsaved changes:"), draft && renderChanges(draft));
    }
  });

  constructor(private readonly drafts: DraftStore<GoldDraft>, preferences: Store, private readonly host: DocumentEditorHost) {
    this.layers = new LayerSwitches(getById("document-layers"), preferences, () => {
      this.draw();
      this.refresh();
    });
    getById("take-all").onclick = () => this.rows?.takeItems(this.pairs.flatMap(({ gold, system }) => (system && !gold ? [system] : [])));
    getById("annotate").onclick = () => this.annotate(false);
    getById("annotate-nested").onclick = () => this.annotate(true);
    this.creationTime.oninput = () => this.apply((session) => session.setCreationTime(this.creationTime.value.trim()));
  }

  get isOpen(): boolean {
    return this.session !== undefined;
  }

  /** An empty name goes back to the list. */
  open(name: string, extent?: Span): void {
    this.session = this.sessions.find((session) => session.name === name);
    const getRules = (): GoldRules => ({ ...this.host.getRules(), layers: this.layers.listRequestedLayers() });
    if (name && !this.session) this.sessions.push((this.session = new GoldSession(name, this.drafts, getRules)));
    this.pager.moveToRow(0);
    this.pinnedId = undefined;
    getById("document").hidden = !this.isOpen;
    getById("document-list").hidden = this.isOpen;
    this.view.setState(EditorState.create());
    for (const id of ["pairs", "document-bar", "document-banner"]) replaceContent(getById(id));
    this.creationTime.disabled = true;
    this.afterDrawing = () => {
      if (extent) this.revealSpan(extent);
      this.view.focus();
    };
    this.refresh();
  }

  async save(asDraft?: boolean): Promise<void> {
    try {
      const saved = await this.session?.save(asDraft);
      if (!saved) return;
      const invalidCount = saved.pairs.flatMap(({ warnings }) => Object.keys(warnings)).length;
      const remarks = [invalidCount > 0 && ` with ${formatCount(invalidCount, "invalid value")}`, saved.dct_error && ", but not the invalid creation time"];
      notify(`Saved ${shortenPath(saved.name)}${saved.draft ? " as a draft" : ""}${remarks.filter(Boolean).join("")}`, remarks.some(Boolean));
      // With an edit made during the save, drawing now would reset the field that is being typed in.
      if (!this.session?.draft) this.draw();
      this.host.rescore();
    } finally {
      this.refresh();
    }
  }

  undo(): void {
    this.apply((session) => session.undo());
  }

  redo(): void {
    this.apply((session) => session.redo());
  }

  private apply(action: (session: GoldSession) => void): void {
    if (!this.session) return;
    action(this.session);
    this.drawBar();
    this.refresh();
  }

  /** Also reports the links that `change` removes as a side effect. */
  private changeGold(change: (gold: AnnotationStore) => AnnotationStore, field?: string): void {
    const changeAndReport = (gold: AnnotationStore): AnnotationStore => {
      const changed = change(gold);
      const removedCount = gold.links.length - changed.links.length;
      const hasChangedAnnotations = gold.annotations.some((annotation, index) => annotation !== changed.annotations[index]);
      if (removedCount > 0 && hasChangedAnnotations) notify(`Also removed ${formatCount(removedCount, "link")} that required this annotation. Ctrl+Z undoes both.`);
      return changed;
    };
    this.apply((session) => session.changeGold(changeAndReport, field));
  }

  /** Gives the selection's extent to the closest annotation, or to a new one. None is removed. */
  private annotate(isNested: boolean): boolean {
    const shown = this.session?.shown;
    if (!shown || !this.session?.canEdit) return false;
    const range = trimRange(shown.text, this.view.state.selection.main);
    if (range.from === range.to) return false;
    const { schema } = shown;
    const extent = { ...toSpan(shown.text, range), text: shown.text.slice(range.from, range.to) };
    const type = this.newType.value;
    const listOverlapping = (items: (Item | undefined)[]): Annotation[] => items.filter((item): item is Annotation => item !== undefined && isAnnotation(item) && overlaps(item, extent));
    const gold = listOverlapping(this.pairs.map((pair) => pair.gold));
    const unmatched = listOverlapping(this.pairs.map((pair) => (pair.gold ? undefined : pair.system)));
    const template = findClosest(unmatched, extent);
    // With a chosen type, or where the tagger has an annotation with exactly this extent, other layers are left alone.
    const layer = schema.findType(type || (template && hasSameSpan(template, extent) ? template.type : ""))?.layer;
    const closest = findClosest(gold.filter((annotation) => !layer || schema.getLayer(annotation) === layer), extent);
    const target = isNested ? undefined : (gold.find(({ id }) => id === this.pinnedId) ?? closest);
    const defaultType = schema.types.find((candidate) => this.layers.isShown(candidate.layer))?.name ?? "DATE";
    const added = createAnnotation(extent, isNested ? unmatched.filter((annotation) => hasSameSpan(annotation, extent)) : unmatched, type, defaultType);
    this.pinnedId = undefined;
    this.focusWhenDrawn((target ?? added).id);
    this.changeGold((store) => (target ? updateItem(store, target.id, () => extent) : { ...store, annotations: [...store.annotations, added] }));
    return true;
  }

  private focusWhenDrawn(id: string): void {
    this.afterDrawing = () => {
      const row = this.highlightRow(id);
      (row?.querySelector<HTMLElement>(".main-value") ?? row?.querySelector<HTMLElement>("select"))?.focus();
    };
  }

  /** Turns to the page that has the item's row, and returns the row. */
  private highlightRow(id: string | undefined): HTMLElement | undefined {
    const index = this.pairs.findIndex(({ gold, system }) => id !== undefined && (gold?.id === id || system?.id === id));
    if (index >= 0 && this.pager.moveToRow(index)) this.drawRows();
    const rows = [...getById("pairs").querySelectorAll<HTMLElement>("tbody tr")];
    const [row] = rows.filter((candidate) => candidate.classList.toggle("current", candidate.dataset.id === this.pairs[index]?.item.id));
    row?.scrollIntoView({ block: "nearest" });
    return row;
  }

  private revealSpan(extent: Span): void {
    const { from, to } = createRangeConverter(this.view.state.doc.toString())(extent);
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  private followSelection(): void {
    const { state } = this.view;
    const selection = state.selection.main;
    getById("annotate").disabled = getById("annotate-nested").disabled = selection.empty || !this.session?.canEdit;
    const { begin, end } = toSpan(state.doc.toString(), selection);
    // A cursor counts as the character after it.
    const closest = findClosest(this.pairs.map(({ item }) => item).filter(isAnnotation), { begin, end: Math.max(end, begin + 1) });
    this.highlightRow(state.field(selectedIdField) ?? closest?.id);
  }

  private drawText(shown: Alignment, rows: PairRows): void {
    if (shown.text !== this.view.state.doc.toString() || !this.view.state.readOnly) {
      const extensions = [
        createMarkedText("Document"),
        EditorState.readOnly.of(true),
        // A carriage return counts in the offsets, so it has to stay.
        EditorState.lineSeparator.of("\n"),
        keymap.of([{ key: "Enter", run: () => this.annotate(false), shift: () => this.annotate(true) }, ...standardKeymap]),
        EditorView.updateListener.of((update) => update.selectionSet && this.followSelection()),
      ];
      this.view.setState(EditorState.create({ doc: shown.text, extensions }));
    }
    const marks = this.pairs.flatMap((pair): Mark[] => {
      const { item, system } = pair;
      if (!isAnnotation(item)) return [];
      const mark = { ...item, className: getPairClass(pair), label: shown.schema.findType(item.type)?.is_timex ? undefined : item.type };
      return system && isAnnotation(system) && !hasSameSpan(system, item) ? [mark, { ...system, className: "extent" }] : [mark];
    });
    const goldIds = mapSystemToGoldIds(shown.pairs);
    const connectors = this.pairs.filter(({ item }) => !isAnnotation(item)).map((pair) => ({
      ...(pair.gold ? rows.goldViews : rows.systemViews).createConnector(pair.item, getPairClass(pair)),
      arguments: mapArguments(pair.item.arguments, (id) => goldIds.get(id) ?? id),
    }));
    const markIds = new Set(marks.map(({ id }) => id));
    setMarks(this.view, marks, connectors.filter((connector) => Object.values(connector.arguments).every((id) => markIds.has(id))));
  }

  private draw(): void {
    const { session } = this;
    const shown = session?.shown;
    if (!shown) return;
    const { schema } = shown;
    this.layers.draw(schema, [...shown.layers, UNDECLARED_LAYER], false);
    this.pairs = shown.pairs.filter(({ item }) => this.layers.isShown(schema.getLayer(item)));
    this.rows = new PairRows(shown, {
      canEdit: session.canEdit,
      changeGold: (change, field) => this.changeGold(change, field),
      focusWhenDrawn: (id) => this.focusWhenDrawn(id),
      reveal: (id) => selectItem(this.view, (this.pinnedId = id)),
      openRule: (source) => this.host.openRule(shown.lang, source),
    });
    this.drawText(shown, this.rows);
    this.drawBar();
    this.drawBanner(session, shown);
    this.drawControls(session, shown);
    this.drawRows();
    this.afterDrawing?.();
    this.afterDrawing = undefined;
  }

  private drawControls({ draft, canEdit }: GoldSession, shown: Alignment): void {
    const dct = (!shown.conflict && draft?.dct !== undefined ? draft : shown).dct ?? "";
    if (this.creationTime.value.trim() !== dct) this.creationTime.value = dct;
    Object.assign(this.creationTime, { disabled: !canEdit, ariaInvalid: shown.dct_error ? "true" : null });
    getById("document-domain").textContent = shown.domain;
    getById("take-all").disabled = !canEdit || this.pairs.every(({ gold }) => gold);
    const { value } = this.newType;
    const types = shown.schema.types.filter(({ layer }) => this.layers.isShown(layer));
    replaceContent(this.newType, new Option("detected type", ""), ...types.map(({ name }) => new Option(name, name, false, name === value)));
  }

  private drawRows(): void {
    const rows = this.pager.getPage(this.pairs).flatMap((pair) => this.rows?.renderRow(pair) ?? []);
    const table = rows.length > 0 ? createTable(["Gold", "", "", "System"], rows) : createNote("Nothing is annotated. Select some text, and press Enter.");
    replaceContent(getById("pairs"), table, this.pager.renderControls(this.pairs.length));
  }

  private drawBanner(session: GoldSession, shown: Alignment): void {
    const banner = getById("document-banner");
    const orphan = this.orphans.find(({ key }) => key === session.name);
    const mergeOwnDraft = (): void => this.apply(() => reportMergeConflicts(session.merge()));
    const resolveOrphan = (shouldMerge: boolean): void =>
      this.apply(() => {
        if (shouldMerge && orphan) reportMergeConflicts(session.mergeOther(orphan.draft));
        orphan?.remove();
        this.orphans = this.orphans.filter((other) => other !== orphan);
        replaceContent(banner);
      });
    replaceContent(banner, ...renderGoldBanner(shown, session.draft, orphan?.draft, { mergeOwnDraft, resolveOrphan }));
  }

  private drawBar(): void {
    const { session } = this;
    if (!session) return;
    const { shown, draft, canEdit } = session;
    const goBack = (): void => {
      this.open("");
      this.host.rescore();
    };
    const renderButton = (className: string, label: string, isEnabled: boolean, action: () => unknown, symbol = label): HTMLElement =>
      setLabel(label, Object.assign(createButton(className, symbol, action), { disabled: !isEnabled, title: symbol === label ? "" : label }));
    replaceContent(
      getById("document-bar"),
      renderButton("quiet", "Back to the list", true, goBack, "←"),
      createElement("strong", { className: "name", title: session.name }, shortenPath(session.name)),
      shown?.draft && createSpan("badge kind-draft", "draft"),
      createSpan("space"),
      shown?.editable === false && createSpan("faint", "Read-only format: convert it with timesmith convert"),
      shown?.editable && renderButton("quiet icon", "Undo", session.canUndo, () => this.undo(), "↶"),
      shown?.editable && renderButton("quiet icon", "Redo", session.canRedo, () => this.redo(), "↷"),
      draft && renderButton("quiet", "Discard changes", true, () => this.apply(() => session.discard())),
      shown?.editable && !shown.draft && renderButton("quiet", "Make it a draft", canEdit, () => this.save(true)),
      shown?.editable && renderButton(shown.draft ? "" : "primary", shown.draft ? "Save draft" : "Save gold", canEdit && (Boolean(draft) || shown.raw), () => this.save()),
      shown?.editable && shown.draft && renderButton("primary", "Mark as reviewed", canEdit, () => this.save(false)),
    );
  }
}
