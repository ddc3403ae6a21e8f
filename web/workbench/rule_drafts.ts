import type { Edit, SavedFile } from "./calls";
import { DraftStore, type Orphan } from "./drafts";
import type { Store } from "./storage";

export interface RuleDraft {
  text: string;
  /** Of the file that the edits started from. */
  version: string;
  /** The content of that file. It is missing from drafts of earlier releases. */
  baseText?: string;
}

const toKey = (lang: string, path: string): string => `${lang}\n${path}`;

function countCommonSuffix(a: string, b: string): number {
  const [partsA, partsB] = [a.split("/").reverse(), b.split("/").reverse()];
  const index = partsA.findIndex((part, i) => part !== partsB[i]);
  return index < 0 ? partsA.length : index;
}

/** This tab's unsaved rule files, by language and absolute path. The server's own pack is "". */
export class RuleDrafts {
  private readonly drafts: DraftStore<RuleDraft>;

  constructor(private readonly store: Store) {
    this.drafts = new DraftStore(store.part("rule drafts"));
  }

  get(lang: string, path: string): RuleDraft | undefined {
    return this.drafts.get(toKey(lang, path));
  }

  set(lang: string, path: string, draft: RuleDraft | undefined): void {
    this.drafts.set(toKey(lang, path), draft);
  }

  /** Without `lang`, those of all languages. */
  listEdits(lang?: string): Edit[] {
    return this.drafts.entries().flatMap(([key, { text }]) => {
      const separator = key.indexOf("\n");
      return lang === undefined || key.slice(0, separator) === lang ? [{ path: key.slice(separator + 1), text }] : [];
    });
  }

  /** Returns the drafts of this language that differ from one of this tab's. Their keys are paths. */
  async adoptOrphans(lang: string): Promise<Orphan<RuleDraft>[]> {
    const prefix = toKey(lang, "");
    const orphans = await this.drafts.adoptOrphans();
    return orphans.filter(({ key }) => key.startsWith(prefix)).map((orphan) => ({ ...orphan, key: orphan.key.slice(prefix.length) }));
  }

  /** Earlier releases stored drafts under paths relative to the server's working directory. */
  migrate(lang: string, files: SavedFile[], directory: string): void {
    const legacy = this.store.part(lang).part("unsaved");
    const ownPaths = files.filter(({ own }) => own).map(({ path }) => path);
    for (const oldPath of legacy.keys()) {
      const draft = legacy.get<RuleDraft>(oldPath);
      const [closest = ""] = ownPaths.toSorted((a, b) => countCommonSuffix(b, oldPath) - countCommonSuffix(a, oldPath) || a.length - b.length);
      const path = countCommonSuffix(closest, oldPath) > 0 ? closest : `${directory}/${oldPath.split("/").at(-1)}`;
      if (draft) this.drafts.addOrphan(toKey(lang, path), draft);
      legacy.set(oldPath, undefined);
    }
  }
}
