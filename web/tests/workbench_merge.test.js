// Random edits and merges of gold, with the page's own modules and no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";

const MODULES = ["annotation_store", "gold_draft", "gold_edits", "gold_merge", "schema"];
const { outputFiles } = await build({
  stdin: { contents: MODULES.map((name) => `export * from "../workbench/${name}";`).join("\n"), resolveDir: import.meta.dirname },
  bundle: true,
  format: "esm",
  write: false,
});
const page = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);

/** @typedef {{id: string, type: string, attributes: Record<string, string>, arguments: Record<string, string>}} Item */
/** @typedef {Item & {begin: number, end: number, text: string, value: string}} Annotation */
/** @typedef {{annotations: Annotation[], links: Item[]}} Store */

const TEXT = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const HALF_LENGTH = 30;
const schema = new page.Schema({
  layers: [],
  domains: [],
  types: ["A", "B"].map((name) => ({ name, layer: name, attributes: [{ name: "anchor", type: "Annotation" }] })),
  link_types: [{ name: "L", layer: "A", roles: [{ name: "from", targets: ["A"], optional: false }, { name: "to", targets: ["A", "B"], optional: true }], attributes: [] }],
});

/** Returns a generator of integers below a limit. @type {(seed: number) => (limit: number) => number} */
const createRandom = (seed) => (limit) => (seed = (seed * 48271 + 11) % 2147483647) % limit;

/**
 * Edits only the items of the half of the text that starts at `offset`. Annotations of one type do not overlap.
 * @type {(store: Store, offset: number, random: (limit: number) => number) => Store}
 */
function applyRandomEdit(store, offset, random) {
  const annotations = store.annotations.filter(({ begin }) => begin >= offset && begin < offset + HALF_LENGTH);
  const [source, target] = [0, 1].map(() => annotations[random(annotations.length || 1)]);
  const link = store.links.find((candidate) => candidate.arguments.from === source?.id);
  const begin = offset + 3 * random(HALF_LENGTH / 3);
  const [end, type, value] = [begin + 1 + random(3), random(2) ? "A" : "B", String(random(100))];
  const action = random(9);
  if (!source || !target || action < 3) {
    const added = page.createAnnotation({ begin, end, text: TEXT.slice(begin, end) }, [], type, type);
    return annotations.some((other) => other.begin === begin && other.type === type) ? store : { ...store, annotations: [...store.annotations, added] };
  }
  if (action === 3) return page.removeItem(schema, store, (random(2) ? source : (link ?? source)).id);
  if (action === 4) return page.updateItem(store, source.id, () => ({ value, end: source.begin + 2, text: TEXT.slice(source.begin, source.begin + 2) }));
  if (action === 5) return page.updateItem(store, source.id, () => ({ arguments: { anchor: target.id } }));
  if (link) return page.updateItem(store, link.id, () => (random(2) ? { attributes: { verb: value } } : { arguments: { from: source.id, to: target.id } }));
  return source.type === "A" ? { ...store, links: [...store.links, page.createLink(schema.findLinkType("L"), annotations, source)] } : store;
}

/** @type {(store: Store, offset: number, seed: number) => Store} */
function applyRandomEdits(store, offset, seed) {
  const random = createRandom(seed);
  return Array.from({ length: 25 }).reduce((/** @type {Store} */ edited) => applyRandomEdit(edited, offset, random), store);
}

/** As after a save, `theirs` shares no id with the draft, and its text has a prefix. @type {(base: Store, mine: Store, theirs: Store, prefix: string) => {gold: Store, conflicts: string[]}} */
function merge(base, mine, theirs, prefix) {
  const { merged, conflicts } = page.mergeDraft({ base: { text: TEXT, gold: base }, gold: mine }, { schema, text: prefix + TEXT, gold: shiftStore(theirs, prefix.length) });
  return { gold: merged.gold, conflicts };
}

/** Also replaces the ids. @type {(store: Store, offset: number) => Store} */
function shiftStore({ annotations, links }, offset) {
  /** @type {<Entry extends Item>(item: Entry) => Entry} */
  const replaceIds = (item) => ({ ...item, id: `saved ${item.id}`, arguments: page.mapArguments(item.arguments, (/** @type {string} */ id) => `saved ${id}`) });
  return { annotations: annotations.map((item) => ({ ...replaceIds(item), begin: item.begin + offset, end: item.end + offset })), links: links.map(replaceIds) };
}

/** @type {(store: Store) => string[]} */
const describeStore = (store) => page.listKeyedItems(store).map((/** @type {[string]} */ [key]) => key).sort();

/** @type {(seed: number) => Store} */
const createBase = (seed) => applyRandomEdits(applyRandomEdits(page.EMPTY_STORE, 0, seed), HALF_LENGTH, seed + 1000);

const SEEDS = Array.from({ length: 200 }, (_, index) => index + 1);

test("a merge of edits to different items has both sets of edits", () => {
  let linkCount = 0;
  for (const seed of SEEDS) {
    const base = createBase(seed);
    const [mine, theirs] = [applyRandomEdits(base, 0, seed + 2000), applyRandomEdits(base, HALF_LENGTH, seed + 3000)];
    const { gold, conflicts } = merge(base, mine, theirs, "+++");
    assert.deepEqual(describeStore(gold), describeStore(shiftStore(applyRandomEdits(mine, HALF_LENGTH, seed + 3000), 3)), `seed ${seed}`);
    assert.deepEqual(conflicts, []);
    linkCount += gold.links.length;
  }
  assert.ok(linkCount > SEEDS.length);
});

test("after a merge of edits to the same items, no link dangles and my new links exist", () => {
  for (const seed of SEEDS) {
    const base = createBase(seed);
    const mine = applyRandomEdits(base, 0, seed + 2000);
    const { gold } = merge(base, mine, applyRandomEdits(base, 0, seed + 3000), "");
    const ids = new Set(gold.annotations.map(({ id }) => id));
    for (const item of [...gold.annotations, ...gold.links]) assert.ok(Object.values(item.arguments).every((id) => ids.has(id)), `seed ${seed}`);
    assert.ok(gold.links.every((link) => link.arguments.from), `seed ${seed}`);
    /** @type {(store: Store) => (number | undefined)[]} */
    const listLinkOffsets = ({ annotations, links }) => links.map((link) => annotations.find(({ id }) => id === link.arguments.from)?.begin);
    for (const offset of new Set(listLinkOffsets(mine)).difference(new Set(listLinkOffsets(base)))) assert.ok(listLinkOffsets(gold).includes(offset), `seed ${seed}`);
  }
});
