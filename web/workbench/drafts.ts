// Unsaved work, kept separately for each tab.
//
// A tab reads its drafts from sessionStorage, and copies each to localStorage under its own id. It
// holds a Web Lock of that name while it is open. A copy whose lock is free was left by a closed
// tab, and any other tab may take it over.
import { notify } from "./dom";
import { createId } from "./random_id";
import type { Store } from "./storage";

const TAB_ID_KEY = "timesmith\ntab";
const RELOAD_TIMEOUT_MS = 500;

// The API is absent on an insecure origin. Every other tab then counts as closed.
const locks: LockManager | undefined = navigator.locks;

/** Resolves to whether the lock was granted. It is then held until the page closes. */
function holdLock(name: string, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    if (!locks) return resolve(false);
    locks.request(name, { signal }, () => new Promise(() => resolve(true))).catch(() => resolve(false));
  });
}

/** A reloaded tab keeps its id. A duplicated tab finds that id locked, and gets a new one. */
async function acquireTabId(): Promise<string> {
  const previous = sessionStorage.getItem(TAB_ID_KEY);
  if (previous && (await holdLock(previous, AbortSignal.timeout(RELOAD_TIMEOUT_MS)))) return previous;
  const id = createId();
  await holdLock(id);
  sessionStorage.setItem(TAB_ID_KEY, id);
  return id;
}

const tabId = await acquireTabId();

/** A draft that a closed tab left. */
export interface Orphan<Draft> { key: string; draft: Draft; remove: () => void }

export class DraftStore<Draft> {
  private readonly drafts = new Map<string, Draft>();

  /** `upgrade` converts a stored draft of any release to the current format. */
  constructor(private readonly store: Store, private readonly upgrade: (stored: Draft) => Draft = (stored) => stored) {
    const own = store.forThisTab();
    for (const key of own.keys()) this.set(key, this.read(own, key));
  }

  get(key: string): Draft | undefined {
    return this.drafts.get(key);
  }

  entries(): [string, Draft][] {
    return [...this.drafts];
  }

  /** Returns whether the draft reached the browser's storage. It stays in memory either way. */
  set(key: string, draft: Draft | undefined): boolean {
    if (draft === undefined) this.drafts.delete(key);
    else this.drafts.set(key, draft);
    try {
      this.store.forThisTab().set(key, draft);
      this.store.part(tabId).set(key, draft);
      return true;
    } catch {
      notify("The browser's storage is full. Save your work before you reload or close this tab.", true);
      return false;
    }
  }

  /** Stores a draft of an earlier release, which had no tab ids, as that of a closed tab. */
  addOrphan(key: string, draft: Draft): void {
    this.store.part(createId()).set(key, draft);
  }

  /** Takes over the drafts of closed tabs. Returns those for whose key this tab has another draft. */
  async adoptOrphans(): Promise<Orphan<Draft>[]> {
    const held = (await locks?.query())?.held ?? [];
    const openTabs = new Set([tabId, ...held.map(({ name }) => name)]);
    return this.store.keys().flatMap((storageKey) => {
      const [owner, ...keyParts] = storageKey.split("\n");
      const draft = this.read(this.store, storageKey);
      if (openTabs.has(owner) || draft === undefined) return [];
      const orphan = { key: keyParts.join("\n"), draft, remove: () => this.store.set(storageKey, undefined) };
      const own = this.get(orphan.key);
      if (own !== undefined && JSON.stringify(own) !== JSON.stringify(draft)) return [orphan];
      if (this.set(orphan.key, draft)) orphan.remove();
      return [];
    });
  }

  private read(store: Store, key: string): Draft | undefined {
    const stored = store.get<Draft>(key);
    return stored === undefined ? undefined : this.upgrade(stored);
  }
}
