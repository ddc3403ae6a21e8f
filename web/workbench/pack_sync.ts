import { Transaction, type TransactionSpec } from "@codemirror/state";
import { callServer, Conflict, type SavedFile } from "./calls";
import { getById, notify, shortenPath } from "./dom";
import type { Orphan } from "./drafts";
import { showMergeDialog } from "./merge_dialog";
import type { RuleDraft } from "./rule_drafts";
import { setBase, type Base, type RuleFile } from "./rule_file";
import { getSyntaxExtensions } from "./rule_language";

export interface PackEditor {
  readonly lang: string;
  readonly files: Map<string, RuleFile>;
  readonly current?: RuleFile;
  readonly edited: RuleFile[];
  add(saved: SavedFile): RuleFile;
  change(file: RuleFile, change: TransactionSpec): void;
  replaceText(file: RuleFile, text: string, base?: Base): void;
  show(file: RuleFile): void;
  drawBar(): void;
}

/** Reconciles the editor's files with those on disk, and with the drafts of closed tabs. */
export class PackSync {
  /** Drafts of closed tabs for files of which this tab has its own. */
  orphans: Orphan<RuleDraft>[] = [];
  /** Saves and reloads run one after another, so that neither sees the other half done. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly editor: PackEditor) {
    getById("resolve").onclick = () => editor.current && this.mergeWithDisk(editor.current, "Use merged text");
    getById("orphan-merge").onclick = () => this.mergeWithOrphan();
    getById("orphan-discard").onclick = () => this.dropOrphan();
  }

  /** Takes in what has changed on disk. Edited files keep their edits. */
  reload(): Promise<void> {
    return this.enqueue(() => this.readFiles());
  }

  /** A file that has changed on disk goes through the merge dialog first. */
  async save(): Promise<void> {
    const savedNames: string[] = [];
    await this.reload();
    for (const file of this.editor.edited) {
      if (file.hasConflict && !(await this.mergeWithDisk(file, "Save merged text"))) continue;
      await this.enqueue(() => this.writeFile(file));
      savedNames.push(shortenPath(file.path));
    }
    if (savedNames.length > 0) notify(`Saved ${savedNames.join(", ")}`);
  }

  get orphan(): Orphan<RuleDraft> | undefined {
    return this.orphans.find(({ key }) => key === this.editor.current?.path);
  }

  private enqueue(task: () => Promise<void>): Promise<void> {
    const result = this.queue.then(task);
    this.queue = Promise.allSettled([result]);
    return result;
  }

  private async readFiles(): Promise<void> {
    const { lang } = this.editor;
    const { files } = await callServer("open", { lang });
    if (lang !== this.editor.lang) return;
    for (const file of this.editor.files.values()) {
      const isGone = file.saved.own && file.saved.version && !files.some(({ path }) => path === file.path);
      if (isGone && file.isEdited) files.push({ ...file.saved, text: "", version: "" });
      else if (isGone) this.editor.files.delete(file.path);
    }
    for (const saved of files) {
      const file = this.editor.files.get(saved.path) ?? this.editor.add(saved);
      if (file.saved.version === saved.version) continue;
      const wasEdited = file.isEdited;
      file.saved = saved;
      if (!wasEdited || !file.isEdited) this.editor.replaceText(file, saved.text, saved);
    }
    const { current } = this.editor;
    const remaining = [...this.editor.files.values()];
    const fallback = remaining.find(({ saved }) => saved.own) ?? remaining[0];
    if (fallback && current && !remaining.includes(current)) this.editor.show(fallback);
    this.editor.drawBar();
  }

  private async writeFile(file: RuleFile): Promise<void> {
    if (!file.isEdited) return;
    const { path, text } = file;
    try {
      const { version } = await callServer("save", { lang: this.editor.lang, path, text, version: file.base.version });
      file.saved = { ...file.saved, text, version };
      this.editor.change(file, { effects: setBase.of(file.saved), annotations: Transaction.addToHistory.of(false) });
    } catch (error) {
      if (error instanceof Conflict) await this.readFiles();
      throw error;
    }
  }

  /** Returns false if the user cancels. */
  private async mergeWithDisk(file: RuleFile, confirmLabel: string): Promise<boolean> {
    this.editor.show(file);
    const { saved } = file;
    const title = `${shortenPath(file.path)} ${saved.version ? "has changed on disk" : "is no longer part of the pack on disk"}`;
    const extensions = getSyntaxExtensions(file.path);
    const merged = await showMergeDialog({ title, theirLabel: "On disk", confirmLabel, mine: file.text, theirs: saved.text, base: file.base.text, extensions });
    if (merged !== undefined) this.editor.replaceText(file, merged, saved);
    return merged !== undefined;
  }

  private async mergeWithOrphan(): Promise<void> {
    const [file, orphan] = [this.editor.current, this.orphan];
    if (!file || !orphan) return;
    const merged = await showMergeDialog({
      title: `Another draft of ${shortenPath(file.path)}`,
      theirLabel: "From the closed tab",
      confirmLabel: "Use merged text",
      mine: file.text,
      theirs: orphan.draft.text,
      base: orphan.draft.version === file.base.version ? file.base.text : orphan.draft.baseText,
      extensions: getSyntaxExtensions(file.path),
    });
    if (merged === undefined) return;
    this.editor.replaceText(file, merged);
    this.dropOrphan();
  }

  private dropOrphan(): void {
    const { orphan } = this;
    orphan?.remove();
    this.orphans = this.orphans.filter((other) => other !== orphan);
    this.editor.drawBar();
  }
}
