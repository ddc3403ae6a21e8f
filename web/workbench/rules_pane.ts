import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { callServer, type Diagnostic, type Declaration, type OpenedPack, type Rules, type SavedFile, type Source } from "./calls";
import { askName, createButton, createElement, formatCount, getById, notify, replaceContent, shortenPath } from "./dom";
import { getSourceRange } from "./offsets";
import { PackSync, type PackEditor } from "./pack_sync";
import type { RuleDrafts } from "./rule_drafts";
import { RuleFile, setBase, type Base } from "./rule_file";
import { getSyntaxExtensions } from "./rule_language";
import type { Store } from "./storage";

/** The files of a pack and their editor. */
export class RulesPane implements PackEditor {
  /** From the last check. */
  names: { rules: Declaration[]; patterns: Declaration[] } = { rules: [], patterns: [] };

  files = new Map<string, RuleFile>();
  current?: RuleFile;
  lang = "";

  private readonly view = new EditorView({ parent: getById("rules") });
  private readonly fileMenu = getById<HTMLSelectElement>("file");
  private diagnostics: Diagnostic[] = [];
  private pack = { saves: false, native: true, directory: "" };
  private readonly sync = new PackSync(this);

  constructor(private readonly store: Store, private readonly drafts: RuleDrafts, private readonly onChange: () => void) {
    this.fileMenu.onchange = () => this.show(this.files.get(this.fileMenu.value));
    getById("new-file").onclick = () => this.addFile();
    getById("format").onclick = () => this.format();
    getById("revert").onclick = () => this.revert();
    getById("save").onclick = () => this.save();
  }

  get rules(): Rules {
    return { lang: this.lang, edits: this.edited.map(({ path, text }) => ({ path, text })) };
  }

  focus() {
    this.view.focus();
  }

  async open(lang: string, opened: OpenedPack): Promise<void> {
    const paths = opened.files.filter(({ own }) => own).map(({ path }) => path);
    const [topPath = ""] = paths.sort((a, b) => a.split("/").length - b.split("/").length);
    const directory = opened.directory || topPath.replace(/\/[^/]*$/, "");
    this.drafts.migrate(lang, opened.files, directory);
    this.sync.orphans = await this.drafts.adoptOrphans(lang);
    Object.assign(this, { lang, pack: { ...opened, directory }, files: new Map(), diagnostics: [] });
    this.names = { rules: [], patterns: [] };
    for (const saved of opened.files) this.add(saved);
    for (const { path } of this.drafts.listEdits(lang)) {
      if (!this.files.has(path)) this.add({ path, text: "", version: "", own: true });
    }
    const own = [...this.files.values()].filter((file) => file.saved.own);
    const withRules = own.filter((file) => /^RULENAME/m.test(file.text));
    const defaultFile = withRules.find((file) => shortenPath(file.path) === "dates.rules") ?? withRules[0] ?? own[0];
    const remembered = [this.store.forThisTab(), this.store].map((store) => this.files.get(store.part(lang).get("shown") ?? ""));
    this.show(remembered[0] ?? this.edited[0] ?? remembered[1] ?? defaultFile);
  }

  reload(): Promise<void> {
    return this.sync.reload();
  }

  async save(): Promise<void> {
    if (this.pack.saves) await this.sync.save();
    else notify("Cannot save a built-in pack. Start the server on a pack directory: timesmith serve DIR", true);
  }

  setDiagnostics(diagnostics: Diagnostic[]) {
    this.diagnostics = diagnostics;
    const { state } = this.view;
    const shown = diagnostics.filter((diagnostic) => diagnostic.file === this.current?.path);
    const marks = shown.map((diagnostic) => ({
      ...getSourceRange(state.doc, diagnostic),
      severity: diagnostic.severity,
      message: `${diagnostic.message}\n${diagnostic.hint}`,
      source: diagnostic.code,
    }));
    this.view.dispatch(setDiagnostics(state, marks));
  }

  showSource(source: Source) {
    const file = this.files.get(source.file);
    if (!file) return notify(`Cannot open ${source.file}: it is not a text file of this pack`, true);
    this.show(file);
    const { from, to } = getSourceRange(file.state.doc, source);
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }

  /** A link to the rule or pattern, by default where the last check found that name. */
  renderLink(name: string, source?: Source) {
    const findDeclaration = () => [...this.names.rules, ...this.names.patterns].find((declaration) => declaration.name === name.replace(/^%/, ""));
    return createButton("link", name, () => {
      const target = source ?? findDeclaration()?.source;
      if (target) this.showSource(target);
      else notify(`No rule or pattern is named ${name}`, true);
    });
  }

  /** Without `at`, at the end of the file that is shown, or else of the pack's first. */
  insert(text: string, at?: Source) {
    const own = [this.current, ...this.files.values()].find((file) => file?.saved.own);
    const file = at ? this.files.get(at.file) : own;
    if (!file || !this.pack.native) throw new Error("Cannot add an example: HeidelTime's rule format has no EXAMPLE attribute.");
    this.show(file);
    const from = at ? getSourceRange(file.state.doc, at).from : file.state.doc.length;
    this.change(file, {
      changes: { from, insert: text },
      selection: { anchor: from, head: from + text.trimEnd().length },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }

  get edited() {
    return [...this.files.values()].filter((file) => file.isEdited);
  }

  add(saved: SavedFile) {
    const file: RuleFile = new RuleFile(saved, this.drafts.get(this.lang, saved.path), [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      bracketMatching(),
      search({ top: true }),
      autocompletion({ override: [(context) => this.complete(context)], icons: false }),
      keymap.of([
        { key: "F12", run: ({ state }) => this.goToPattern(state.selection.main.head) },
        { key: "Shift-Alt-f", run: () => Boolean(this.format()) },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.domEventHandlers({
        mousedown: (event, view) => (event.ctrlKey || event.metaKey) && this.goToPattern(view.posAtCoords(event, false)),
      }),
      getSyntaxExtensions(saved.path),
      EditorView.lineWrapping,
      EditorState.readOnly.of(!saved.own),
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.updateListener.of((update) => {
        file.state = update.state;
        if (update.docChanged || update.transactions.some(({ effects }) => effects.some((effect) => effect.is(setBase)))) this.recordEdit(file);
      }),
    ]);
    this.drafts.set(this.lang, saved.path, file.draft);
    this.files.set(saved.path, file);
    return file;
  }

  private recordEdit(file: RuleFile) {
    if (this.files.get(file.path) !== file) return;
    const previous = this.drafts.get(this.lang, file.path);
    const { draft } = file;
    this.drafts.set(this.lang, file.path, draft);
    this.onChange();
    // Most keystrokes change nothing in the bar, and its list of files is slow to lay out.
    if (previous?.version !== draft?.version) this.drawBar();
  }

  change(file: RuleFile, change: TransactionSpec) {
    const transaction = file.state.update(change, { annotations: isolateHistory.of("full") });
    if (file === this.current) return this.view.dispatch(transaction);
    file.state = transaction.state;
    this.recordEdit(file);
  }

  /** With `base`, the text derives from that version of the file. */
  replaceText(file: RuleFile, text: string, base?: Base) {
    const insert = file.state.toText(text);
    const anchor = Math.min(file.state.selection.main.head, insert.length);
    const effects = base ? [setBase.of(base)] : [];
    this.change(file, { changes: { from: 0, to: file.state.doc.length, insert }, selection: { anchor }, effects, scrollIntoView: true });
  }

  show(file?: RuleFile) {
    if (file && file !== this.current) {
      this.current = file;
      this.view.setState(file.state);
      this.view.dispatch({ effects: EditorView.scrollIntoView(file.state.selection.main.head, { y: "center" }) });
      this.setDiagnostics(this.diagnostics);
      for (const store of [this.store.forThisTab(), this.store]) store.part(this.lang).set("shown", file.path);
    }
    this.drawBar();
  }

  drawBar() {
    const createGroup = (label: string, own: boolean) => {
      const files = [...this.files.values()].filter((file) => file.saved.own === own);
      const formatName = (file: RuleFile) => shortenPath(file.path, own ? 1 : 2) + (file.isEdited ? " ●" : "");
      const options = files.map((file) => new Option(formatName(file), file.path, false, file === this.current));
      return files.length > 0 && createElement("optgroup", { label }, ...options);
    };
    replaceContent(this.fileMenu, createGroup("This pack", true), createGroup("Inherited", false));
    const isOwn = this.current?.saved.own;
    const ownNote = this.pack.saves ? "" : "Edits stay in this browser";
    const count = this.edited.length;
    getById("file-note").textContent = isOwn ? ownNote : "Inherited, so read-only";
    getById("conflict").hidden = !this.current?.hasConflict;
    getById("orphan").hidden = !this.sync.orphan;
    getById("revert").disabled = !this.current?.isEdited;
    getById("format").disabled = !isOwn || !/\.rules$/i.test(this.current?.path ?? "");
    getById("new-file").disabled = !this.pack.native;
    getById("save").disabled = count === 0;
    getById("save").textContent = count === 0 ? "Save rules" : `Save ${formatCount(count, "file")}`;
  }

  private async addFile() {
    const name = await askName("Name of the new rule file");
    if (!name) return;
    if (!/^[\w-]+(\.rules)?$/.test(name)) throw new Error(`Invalid file name '${name}': use only letters, digits, underscores and hyphens.`);
    const path = `${this.pack.directory}/${name.replace(/(\.rules)?$/, ".rules")}`;
    this.show(this.files.get(path) ?? this.add({ path, text: "", version: "", own: true }));
    this.view.focus();
  }

  private async format() {
    const file = this.current;
    if (!file?.saved.own) return;
    const before = file.text;
    const { text } = await callServer("format", { path: file.path, text: before });
    if (text === before) notify("The file is already formatted");
    else if (file.text === before) this.replaceText(file, text);
  }

  private revert() {
    if (this.current) this.replaceText(this.current, this.current.saved.text, this.current.saved);
    this.view.focus();
  }

  private complete(context: CompletionContext) {
    const typed = context.matchBefore(/%\w*/);
    const options = this.names.patterns.map(({ name, source }) => ({ label: name, detail: shortenPath(source.file) }));
    return typed && { from: typed.from + 1, options, validFor: /^\w*$/ };
  }

  private goToPattern(position: number) {
    const { state } = this.view;
    const word = state.wordAt(position);
    const pattern = word && this.names.patterns.find(({ name }) => name === state.sliceDoc(word.from, word.to));
    if (pattern) this.showSource(pattern.source);
    return Boolean(pattern);
  }
}
