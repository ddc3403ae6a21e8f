// Unsaved rules and text survive other tabs, changes on disk and restarts of the server.
import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { clickButton, openTab, RULES, setText, testWorkbench, typeAfter, waitForText } from "./workbench_support.js";

/** @typedef {import("playwright-core").Page} Page */

const PACK = { "mine/days.rules": RULES };

/** @type {(page: Page) => Promise<string>} */
const readEditor = (page) => page.locator("#rules .cm-content").innerText();

/** @type {(page: Page) => Promise<string[]>} */
const listFiles = (page) => page.locator('#file [label="This pack"] option').allInnerTexts();

testWorkbench("each tab keeps its own draft, and a closed tab's is recovered", ["mine"], PACK, async (first, server) => {
  const context = first.context();
  const second = await openTab(context, server.url);
  await typeAfter(first, '"monday"', " // first");
  await typeAfter(second, "EXTRACTION", " // second");
  for (const [page, own, other] of /** @type {const} */ ([[first, "first", "second"], [second, "second", "first"]])) {
    await page.reload();
    await waitForText(page, "#rules", `// ${own}`);
    assert.ok(!(await readEditor(page)).includes(other));
  }

  await second.close();
  await first.reload();
  await waitForText(first, "#orphan", "A closed tab left another draft");
  await clickButton(first, "Compare…");
  await clickButton(first, "Use merged text");
  await waitForText(first, "#rules", /\/\/ first.*\/\/ second/);
  await first.close();

  const third = await openTab(context, server.url);
  await waitForText(third, "#rules", /\/\/ first.*\/\/ second/);
  assert.ok(await third.locator("#orphan").isHidden());
  assert.equal(server.read("mine/days.rules"), RULES);
});

testWorkbench("revert, undo and save merges with the change on disk", ["mine"], { "mine/days.rules": RULES.replaceAll("\n", "\r\n") }, async (page, server) => {
  await typeAfter(page, "EXTRACTION", " // mine");
  const theirs = `// theirs\r\n${server.read("mine/days.rules")}`;
  server.write("mine/days.rules", theirs);
  await page.locator("#conflict").waitFor();
  await clickButton(page, "Revert");
  await waitForText(page, "#rules", "// theirs");
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+s");
  await waitForText(page, "#merge", "The changes do not overlap");
  await clickButton(page, "Cancel");
  assert.equal(server.read("mine/days.rules"), theirs);

  await page.keyboard.press("Control+s");
  await clickButton(page, "Save merged text");
  await waitForText(page, "#notice", "Saved days.rules");
  assert.equal(server.read("mine/days.rules"), theirs.replace('%Weekday",', '%Weekday", // mine'));
});

testWorkbench("undoing a reload from disk cannot overwrite it", ["mine"], PACK, async (page, server) => {
  const theirs = RULES.replace("friday", "freitag");
  server.write("mine/days.rules", theirs);
  await waitForText(page, "#rules", "freitag");
  await page.keyboard.press("Alt+1");
  await page.keyboard.press("Control+z");
  await typeAfter(page, '"friday"', " // mine");
  await page.keyboard.press("Control+s");
  await waitForText(page, "#merge-summary", "1 conflict");
  await waitForText(page, "#merge-view .cm-merge-b", /"freitag".*"friday"/);
  assert.equal(server.read("mine/days.rules"), theirs);
});

testWorkbench("edits of adjacent lines merge without their old text", ["mine"], PACK, async (page, server) => {
  await typeAfter(page, '"friday"', " // mine");
  await typeAfter(page, "EXTRACTION", " // both");
  const theirs = RULES.replace('"monday"', '"mon(day)?"').replace("weekday(5)\n", 'weekday(5)\n  "sunday" = weekday(7)\n').replace('%Weekday",', '%Weekday", // both');
  server.write("mine/days.rules", theirs);
  await page.keyboard.press("Control+s");
  await waitForText(page, "#merge-summary", "The changes do not overlap");
  await clickButton(page, "Save merged text");
  await waitForText(page, "#notice", "Saved days.rules");
  assert.equal(server.read("mine/days.rules"), theirs.replace("weekday(5)", "weekday(5) // mine"));
});

testWorkbench("the draft of a deleted file is saved whole", ["mine"], { ...PACK, "mine/other.rules": "// other\n" }, async (page, server) => {
  await typeAfter(page, "EXTRACTION", " // mine");
  rmSync(join(server.directory, "mine/days.rules"));
  await page.keyboard.press("Control+s");
  await waitForText(page, "#merge-title", "is no longer part of the pack");
  await clickButton(page, "Save merged text");
  await waitForText(page, "#notice", "Saved days.rules");
  assert.equal(server.read("mine/days.rules"), RULES.replace('%Weekday",', '%Weekday", // mine'));
});

testWorkbench("a file renamed on disk is listed once", ["mine"], PACK, async (page, server) => {
  renameSync(join(server.directory, "mine/days.rules"), join(server.directory, "mine/week.rules"));
  await page.locator('#file option[value$="week.rules"]').waitFor({ state: "attached" });
  assert.deepEqual(await listFiles(page), ["week.rules"]);
  await typeAfter(page, "PATTERN", " // edited");
  assert.deepEqual(await listFiles(page), ["week.rules ●"]);
});

testWorkbench("a draft survives a restart from another directory", ["mine"], PACK, async (page, server) => {
  await typeAfter(page, "PATTERN", " // kept");
  assert.ok(!page.url().includes("token"));
  assert.deepEqual(await page.context().cookies(), []);
  await server.restart(["."], "mine");
  await waitForText(page, "#connection", "Open the URL that timesmith serve printed");
  await page.getByLabel("URL with the access token").fill(server.printedUrl);
  await clickButton(page, "Reconnect");
  await page.locator("#connection").waitFor({ state: "hidden" });
  await page.reload();
  await waitForText(page, "#rules", "// kept");
  assert.deepEqual(await listFiles(page), ["days.rules ●"]);
  await page.keyboard.press("Control+s");
  await waitForText(page, "#notice", "Saved days.rules");
  assert.match(server.read("mine/days.rules"), /\/\/ kept/);
});

testWorkbench("a tab does not follow its server to another pack", ["mine"], { ...PACK, "other/days.rules": RULES }, async (page, server) => {
  await typeAfter(page, "PATTERN", " // kept");
  await server.restart(["other"]);
  const other = await openTab(page.context(), server.printedUrl);
  await waitForText(page, "#connection", "another pack");
  assert.ok(!(await readEditor(other)).includes("kept"));
});

testWorkbench("the drafts of earlier releases are found", ["mine"], PACK, async (page, server) => {
  const [key, text] = [`timesmith\n${server.directory}/mine\n\nunsaved\n../elsewhere/mine/days.rules`, `// old draft\n${RULES}`];
  await page.evaluate((item) => localStorage.setItem(item.key, JSON.stringify({ text: item.text, version: "stale" })), { key, text });
  await page.reload();
  await waitForText(page, "#rules", "// old draft");
  assert.deepEqual(await listFiles(page), ["days.rules ●"]);
  await page.keyboard.press("Control+s");
  await clickButton(page, "Save merged text");
  await waitForText(page, "#notice", "Saved");
  assert.equal(server.read("mine/days.rules"), text);
});

const WORD_PACK = {
  "mine/feasts.rules": 'WORDS Feast FROM "feasts.txt"\nRULENAME="feast", EXTRACTION="%Feast", NORM_VALUE="now"\n',
  "mine/feasts.txt": "lammas\n",
};

testWorkbench("results refresh after an outage and a change on disk", ["mine"], WORD_PACK, async (page, server) => {
  await setText(page, "From lammas to hocktide.");
  await waitForText(page, "#tag-status", "1 annotation");
  server.write("mine/feasts.txt", "lammas\nhocktide\n");
  await waitForText(page, "#text mark", "hocktide");

  await server.terminate();
  await typeAfter(page, "WORDS", " nonsense");
  await waitForText(page, "#check-status", "Not checked");
  await waitForText(page, "#connection", "not responding");
  await server.restart();
  // Opening the new URL in any tab reconnects the others.
  await openTab(page.context(), server.printedUrl);
  await waitForText(page, "#check-status", /✗ \d+ error/);
});

testWorkbench("a word list that the rules no longer name can be saved", ["mine"], { ...WORD_PACK, "mine/notes.txt": "x" }, async (page, server) => {
  await page.locator("#file").selectOption({ label: "feasts.txt" });
  await typeAfter(page, "lammas", " day");
  server.write("mine/feasts.rules", RULES);
  await page.keyboard.press("Control+s");
  await waitForText(page, "#notice", "Saved feasts.txt");
  assert.equal(server.read("mine/feasts.txt"), "lammas day\n");
  assert.deepEqual(await listFiles(page), ["feasts.rules", "feasts.txt"]);

  await typeAfter(page, "lammas", "s");
  rmSync(join(server.directory, "mine/feasts.txt"));
  await page.keyboard.press("Control+s");
  const response = page.waitForResponse("**/workbench/save");
  await clickButton(page, "Save merged text");
  const request = (await response).request();
  assert.equal(server.read("mine/feasts.txt"), "lammas days\n");

  // Only an unsaved edit names this file.
  const headers = { authorization: request.headers().authorization ?? "" };
  const edits = [{ path: join(server.directory, "mine/feasts.rules"), text: 'WORDS Note FROM "notes.txt"' }];
  assert.equal((await page.request.post(`${server.url}workbench/check`, { headers, data: { edits } })).status(), 200);
  const data = { path: join(server.directory, "mine/notes.txt"), text: "", version: "" };
  assert.equal((await page.request.post(request.url(), { headers, data })).status(), 403);
});

testWorkbench("a change of language keeps the text, the domain and the creation time", [], {}, async (page) => {
  await setText(page, "Er kam gestern.");
  await page.getByLabel("Domain").selectOption("colloquial");
  await page.getByLabel("Created").fill("1999-12-31");
  await page.getByLabel("Language").selectOption("de");
  await waitForText(page, "#text .value", "1999-12-30");
  assert.equal(await page.getByLabel("Domain").inputValue(), "colloquial");
  await clickButton(page, "Load sample");
  await page.locator("#text mark").nth(5).waitFor();
  await page.keyboard.press("Control+z");
  await waitForText(page, "#text", /^Er kam gestern/);
});

const ARABIC_RULES = `PATTERN Day
  "أمس|البارحة" = -1
RULENAME="day", EXTRACTION="%Day", NORM_VALUE="relative(Day, day)",
  EXAMPLE="وصل الوفد [أمس]" AT 2021-03-10 = 2021-03-09,
  EXAMPLE="[أمس] و [البارحة]" = 2022-05-17; 2022-05-17
`;

testWorkbench("right-to-left strings do not reorder the rest of their line", ["mine"], { "mine/days.rules": ARABIC_RULES }, async (page) => {
  const lines = await page.locator("#rules .cm-line", { hasText: "أمس" }).evaluateAll((elements) =>
    elements.map((line) => {
      const range = document.createRange();
      const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
      const positions = [];
      for (let node; (node = walker.nextNode()); ) {
        for (const { index } of (node.textContent ?? "").matchAll(/["=\dA-Z-]/g)) {
          range.setStart(node, index);
          range.setEnd(node, index + 1);
          positions.push(range.getBoundingClientRect().left);
        }
      }
      return positions;
    }),
  );
  assert.equal(lines.length, 3);
  for (const positions of lines) assert.deepEqual(positions, positions.toSorted((a, b) => a - b));
});
