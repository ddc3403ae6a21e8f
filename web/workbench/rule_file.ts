import { invertedEffects } from "@codemirror/commands";
import { EditorState, StateEffect, StateField, type Extension, type Text } from "@codemirror/state";
import type { SavedFile } from "./calls";
import type { RuleDraft } from "./rule_drafts";

/** The content on disk that the editor's text derives from. */
export interface Base { version: string; text?: string }

/**
 * Undo reverts this effect along with the text. So undoing a revert, a merge or a reload brings the
 * conflict back, and Save cannot overwrite a change that the text no longer has.
 */
export const setBase = StateEffect.define<Base>();

const baseField = StateField.define<Base>({
  create: () => ({ version: "" }),
  update: (base, { effects }) => effects.findLast((effect) => effect.is(setBase))?.value ?? base,
});

const undoableBase = invertedEffects.of(({ effects, startState }) =>
  effects.some((effect) => effect.is(setBase)) ? [setBase.of(startState.field(baseField))] : [],
);

/** A file of the pack, with its unsaved text and its undo history. */
export class RuleFile {
  state: EditorState;
  private savedFile: SavedFile;
  private savedDoc: Text;

  constructor(saved: SavedFile, draft: RuleDraft | undefined, extensions: Extension) {
    const base = draft && draft.version !== saved.version ? { version: draft.version, text: draft.baseText } : saved;
    this.state = EditorState.create({ doc: (draft ?? saved).text, extensions: [extensions, baseField.init(() => base), undoableBase] });
    this.savedFile = saved;
    this.savedDoc = this.state.toText(saved.text);
  }

  get saved(): SavedFile {
    return this.savedFile;
  }

  set saved(saved: SavedFile) {
    this.savedFile = saved;
    this.savedDoc = this.state.toText(saved.text);
  }

  get path(): string {
    return this.saved.path;
  }

  get base(): Base {
    return this.state.field(baseField);
  }

  /** With the line ends that it has on disk. */
  get text(): string {
    return this.state.doc.sliceString(0, undefined, /\r\n?|\n/.exec(this.saved.text)?.[0] ?? "\n");
  }

  get isEdited(): boolean {
    return !this.state.doc.eq(this.savedDoc);
  }

  get hasConflict(): boolean {
    return this.isEdited && this.base.version !== this.saved.version;
  }

  get draft(): RuleDraft | undefined {
    return this.isEdited ? { text: this.text, version: this.base.version, baseText: this.base.text } : undefined;
  }
}
