// Connects the parts of the workbench. Each edit is tagged at once; slower calls are debounced.
import { callServer, Conflict, type DocumentListing, type Edit, type GoldRules, type Session, type Source, type Span } from "./calls";
import { Disconnected, isConnected, takeTokenFromUrl } from "./connection";
import { DocumentEditor } from "./document_editor";
import { showDocumentList, showDocumentListError } from "./document_list";
import { askName, createElement, getById, getErrorMessage, notify, replaceContent, shortenPath } from "./dom";
import { DraftStore } from "./drafts";
import { upgradeDraft, type GoldDraft } from "./gold_draft";
import { createInspector } from "./inspector";
import { createScheduler } from "./scheduler";
import { markDiagnosticsStale, showDiagnostics, showUnchecked } from "./diagnostics";
import { createProfiler } from "./profile";
import { RuleDrafts } from "./rule_drafts";
import { RulesPane } from "./rules_pane";
import { ScoresPanel } from "./scores";
import { waitForSession, watchServer } from "./server_watcher";
import { Store } from "./storage";
import { setUpTabs } from "./tabs";
import { TextPane } from "./text_pane";

window.onunhandledrejection = (event) => {
  notify(getErrorMessage(event.reason), true);
  event.preventDefault();
  // A TypeError or the like is a bug of the page. The rest are messages for the user.
  if (![Error, Conflict, Disconnected].includes(event.reason?.constructor)) reportError(event.reason);
};
window.onerror = (message) => String(message).includes("Quota") && notify("The browser's storage is full, so the text cannot be stored.", true);

const preferences = new Store("timesmith\n");
const root = document.documentElement;
root.dataset.theme = preferences.get("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
getById("theme").onclick = () => preferences.set("theme", (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark"));

await takeTokenFromUrl();
const session = await waitForSession();
getById("workspace").hidden = false;
const store = preferences.part(session.pack);
const ruleDrafts = new RuleDrafts(store);
const goldDrafts = new DraftStore<GoldDraft>(preferences.part("gold drafts").part(session.gold), upgradeDraft);
// Earlier releases kept one draft of a document for all tabs.
const legacyGold = preferences.part("gold").part(session.gold);
for (const name of legacyGold.keys()) {
  goldDrafts.addOrphan(name, legacyGold.get(name) as GoldDraft);
  legacyGold.set(name, undefined);
}

let tab = "text";
/** The warnings of the last check stay while the next one runs, so that they do not flicker. */
let showsCheck = false;
/** The last edits that compiled, of the language that is shown. */
let validEdits: Edit[] = [];

/** Gold is tagged as `eval` would tag it, whichever language is shown. */
function getGoldRules(): GoldRules {
  const isShown = !session.pack || pane.rules.lang === "";
  return { edits: ruleDrafts.listEdits(session.pack ? "" : undefined), valid_edits: isShown ? validEdits : [] };
}

const pane = new RulesPane(store, ruleDrafts, refresh);
const textPane = new TextPane(store, () => tag(), () => inspect());
const inspect = createInspector(pane, textPane);
const profile = createProfiler(pane, textPane, Boolean(session.gold));
const editor = new DocumentEditor(goldDrafts, preferences.part("gold layers").part(session.gold), { getRules: getGoldRules, openRule, rescore: () => score() });
const scores = new ScoresPanel({
  subject: session.pack ? shortenPath(session.pack) : "The built-in languages",
  getEdits: () => getGoldRules().edits,
  openDocument,
  openRule,
  rescore: () => score(),
});

const tag = createScheduler(0, async ({ isCurrent, signal }) => {
  const { text } = textPane;
  const { rules } = pane;
  try {
    const { valid, diagnostics, result } = await callServer("tag", { ...rules, ...text, valid_edits: validEdits, layers: textPane.layers.listRequestedLayers() }, signal);
    if (valid) validEdits = rules.edits;
    const remark = result?.incomplete ? `; ${result.incomplete}` : "";
    if (text.text === textPane.text.text) textPane.showResult(result, valid ? remark : ", from the last rules that compiled");
    if (!isCurrent()) return;
    showsCheck &&= valid;
    if (!showsCheck) showDiagnostics(pane, diagnostics);
  } catch (error) {
    if (!isCurrent()) return;
    textPane.showResult(undefined, "");
    textPane.setStatus(`Not tagged: ${getErrorMessage(error)}`, true);
    if (error instanceof Disconnected) showUnchecked(pane, error.message);
  }
  inspect();
});

const check = createScheduler(500, async ({ isCurrent, signal }) => {
  try {
    const checked = await callServer("check", pane.rules, signal);
    if (!isCurrent()) return;
    pane.names = checked;
    showsCheck = checked.examples > 0 || checked.diagnostics.every(({ severity }) => severity === "warning");
    showDiagnostics(pane, checked.diagnostics, checked);
  } catch (error) {
    showsCheck = false;
    if (isCurrent()) showUnchecked(pane, getErrorMessage(error));
  }
});

function showDocuments(listing: DocumentListing): void {
  const unsaved = new Set([...goldDrafts.entries().map(([name]) => name), ...editor.orphans.map(({ key }) => key)]);
  showDocumentList(listing, [...unsaved], openDocument, addDocument);
}

const score = createScheduler(300, async ({ isCurrent, signal }) => {
  if (!session.gold) return;
  try {
    const scored = await callServer("score", getGoldRules(), signal);
    if (!isCurrent()) return;
    scores.show(scored);
    showDocuments(scored);
  } catch (error) {
    if (!isCurrent()) return;
    scores.showError(getErrorMessage(error), error instanceof Conflict || error instanceof Disconnected);
    await callServer("documents", {}).then(showDocuments, (listError: unknown) => showDocumentListError(getErrorMessage(listError)));
  }
});

const showTab = setUpTabs(session.gold ? ["text", "scores", "documents", "profile"] : ["text", "profile"], (name) => {
  tab = name;
  if (name === "profile") profile.start();
  else profile.cancel();
});

function refreshGold(): void {
  scores.markStale();
  score();
  editor.refresh();
}

function refresh(): void {
  showsCheck &&= isConnected();
  markDiagnosticsStale();
  tag();
  check();
  refreshGold();
  if (tab === "profile") profile.start();
}

function openDocument(name: string, extent?: Span): void {
  showTab("documents");
  editor.open(name, extent);
}

async function openRule(lang: string, source: Source): Promise<void> {
  if (lang !== pane.rules.lang && [...language.options].some(({ value }) => value === lang)) {
    language.value = lang;
    await openPack(lang);
  }
  pane.showSource(source);
}

async function addDocument() {
  const name = await askName("Name of the new document");
  if (!name) return;
  openDocument((await callServer("add-document", { ...pane.rules, ...getGoldRules(), ...textPane.text, layers: textPane.layers.listRequestedLayers(), name })).name);
  score();
}

async function openPack(lang: string): Promise<void> {
  const opened = await callServer("open", { lang }).catch((error: unknown) => {
    language.value = pane.rules.lang;
    throw error;
  });
  if (lang !== language.value) return;
  sessionStorage.setItem(languageKey, lang);
  await pane.open(lang, opened);
  textPane.open(lang, { text: opened.sample, dct: session.dct || opened.dct, domain: session.domain });
  showsCheck = false;
  validEdits = [];
  refresh();
}

function createLanguageOptions({ pack, languages }: Session) {
  const createGroup = (label: string, written: boolean) => {
    const members = languages.filter((entry) => entry.written === written).sort((a, b) => a.name.localeCompare(b.name));
    return createElement("optgroup", { label }, ...members.map(({ name, code }) => new Option(name, code)));
  };
  const own = pack && createElement("optgroup", { label: "Your pack" }, new Option(`${shortenPath(pack)} (your pack)`, ""));
  return [own, createGroup("Built in", true), createGroup("Generated from CLDR", false)];
}

const language = getById<HTMLSelectElement>("language");
replaceContent(language, ...createLanguageOptions(session));
textPane.setDomains(session.domains, session.domain);
// A reload comes back to the same language, and a new tab to the server's own.
const languageKey = `${session.pack}\n${session.lang}`;
language.value = sessionStorage.getItem(languageKey) ?? session.lang;
language.onchange = () => openPack(language.value);

getById("headline").onclick = () => showTab("scores");
window.onkeydown = (event) => {
  const digit = event.altKey && !event.ctrlKey ? Number(event.key) : 0;
  const target = ["text", "scores", "documents", "profile"][digit - 2];
  const command = event.ctrlKey || event.metaKey ? (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase() : "";
  const isInDocument = tab === "documents" && editor.isOpen && !document.activeElement?.closest("#rules");
  if (document.querySelector("dialog[open]")) {
    if (command !== "s") return;
  } else if (command === "s") {
    void (isInDocument ? editor.save() : pane.save());
  } else if (isInDocument && (command === "z" || command === "y") && !document.activeElement?.closest("header")) {
    if (command === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  } else if (digit === 1) {
    pane.focus();
  } else if (target && !getById(`${target}-tab`).hidden) {
    showTab(target);
    (target === "text" ? textPane : getById(`${target}-tab`)).focus();
  } else {
    return;
  }
  event.preventDefault();
};

if (session.pack) document.title = `${shortenPath(session.pack)} · timesmith`;
showTab("text");
editor.orphans = await goldDrafts.adoptOrphans();
const versions = await callServer("versions", { lang: language.value, edits: [] });
await openPack(language.value);
watchServer(versions, {
  getRules: () => pane.rules,
  onRulesChange: async () => {
    if (isConnected()) await pane.reload();
    refresh();
  },
  onGoldChange: refreshGold,
});
