// Correcting gold loses nothing, and the scores are those of `eval`.
import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { clickButton, openDocument, openTab, RULES, saveDocument, selectRange, testWorkbench, typeAfter, waitForText, WITH_GOLD } from "./workbench_support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, phrase: string) => import("playwright-core").Locator} */
const getValueField = (page, phrase) => page.getByLabel(`The value of “${phrase}”`);

/** @type {(gold: Record<string, string>) => Record<string, string>} */
const addPack = (gold) => ({ "mine/days.rules": RULES, ...gold });

testWorkbench("a creation time is applied, saved and editable later", WITH_GOLD, addPack({ "gold/memo.txt": "Due last Monday, paid last Friday." }), async (page, server) => {
  const creationTime = page.getByLabel("Creation time of the document");
  await openDocument(page, "memo.txt");
  await getValueField(page, "last Friday").fill("2019-01-04");
  await creationTime.fill("2021-03-10");
  await clickButton(page, "Mark as reviewed");
  await waitForText(page, "#notice", "Saved memo.tml");
  assert.match(server.read("gold/memo.tml"), /<TimeML[^>]*(?<!"false")>.*<DCT>.*value="2021-03-10".*value="2021-03-08">last Monday.*value="2019-01-04">last Friday/s);

  const before = server.read("gold/memo.tml");
  await creationTime.fill("2021-02-30");
  await waitForText(page, "#document-banner", "Invalid creation time");
  await getValueField(page, "last Friday").fill("2021-03-05");
  await saveDocument(page);
  await waitForText(page, "#notice", "but not the invalid creation time");
  assert.equal(server.read("gold/memo.tml"), before.replace("2019-01-04", "2021-03-05"));

  await creationTime.fill("2021-03-11");
  await saveDocument(page);
  assert.equal(server.read("gold/memo.tml"), before.replace("2019-01-04", "2021-03-05").replaceAll("2021-03-10", "2021-03-11"));
});

const JSON_LINES = `{"id": "a", "text": "Shut on Friday.", "dct": "2021-03-10", "timexes": [{"id": "t1", "begin": 8, "end": 14, "text": "Friday", "type": "DATE", "value": "2021-03-05", "by": "\\u00e9", "p": 1.50}]}
{"id": "b", "text": "Open last Monday.", "timexes": [ {"begin": 5, "end": 16, "type": "DATE", "value": "2021"} ]}
`;

testWorkbench("two tabs correct two documents of one JSON Lines file", WITH_GOLD, addPack({ "gold/all.jsonl": JSON_LINES }), async (page, server) => {
  const other = await openTab(page.context(), server.url);
  await other.getByRole("tab", { name: "Documents" }).click();
  await other.locator("#document-list .link").last().click();
  await getValueField(other, "last Monday").fill("2020");

  await openDocument(page, "all.jsonl");
  await selectRange(page, 5, 9);
  await page.keyboard.press("Enter");
  await getValueField(page, "on Friday").waitFor();
  await saveDocument(page);
  await saveDocument(other);
  assert.equal(server.read("gold/all.jsonl"), JSON_LINES.replace('"begin": 8', '"begin": 5').replace('"Friday"', '"on Friday"').replace('"2021"', '"2020"'));
});

const NESTED = `<?xml version='1.0' ?>
<TimeML  lang='en' >
<TEXT>Just <TIMEX3 TYPE='DATE'
  VAL='2020-05-03' tid='t1'>two days after <TIMEX3 tid="t2" type="DATE" value="2020-05-01">May Day</TIMEX3></TIMEX3 > &#x26; &quot;later&quot;.</TEXT>
<MAKEINSTANCE eiid="i1" />
</TimeML>
`;

testWorkbench("nested tags, invalid values and undo", WITH_GOLD, addPack({ "gold/a.tml": NESTED }), async (page, server) => {
  await openDocument(page, "a.tml");
  await selectRange(page, 0, 27);
  await page.keyboard.press("Enter");
  await getValueField(page, "Just two days after May Day").fill("3 days");
  await waitForText(page, "#pairs .warning", "“3 days” is not a TIMEX3 value");
  await saveDocument(page);
  await waitForText(page, "#notice", "with 1 invalid value");
  const widened = NESTED.replace("Just ", "").replace("two days", "Just two days");
  assert.equal(server.read("gold/a.tml"), widened.replace("2020-05-03", "3 days"));

  await page.getByLabel("Remove “May Day”").click();
  await getValueField(page, "May Day").waitFor({ state: "detached" });
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await getValueField(page, "May Day").waitFor();
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), widened);
  await clickButton(page, "Undo");
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), NESTED);
});

testWorkbench("an edit during a save is kept", WITH_GOLD, addPack({ "gold/memo.txt": "Due last Monday, paid last Friday." }), async (page, server) => {
  await openDocument(page, "memo.txt");
  const edited = Promise.withResolvers();
  await page.route("**/save-document", (route) => edited.promise.then(() => route.continue()));
  await getValueField(page, "last Monday").fill("2001");
  const saving = saveDocument(page);
  await page.waitForRequest("**/save-document");
  await getValueField(page, "last Friday").fill("2002");
  edited.resolve(undefined);
  await saving;
  await waitForText(page, "#document-bar", "memo.tml");
  assert.doesNotMatch(server.read("gold/memo.tml"), /2002/);
  await saveDocument(page);
  assert.match(server.read("gold/memo.tml"), /"2001">last Monday.*"2002">last Friday/);
});

testWorkbench("corrections merge with a change on disk", WITH_GOLD, addPack({ "gold/a.tml": NESTED }), async (page, server) => {
  await openDocument(page, "a.tml");
  await getValueField(page, "May Day").fill("2021-05-01");
  const theirs = NESTED.replace("Just", "It was just").replace("2020-05-03", "2021-05-03");
  server.write("gold/a.tml", theirs);
  await waitForText(page, "#document-banner", /changed on disk.*May Day DATE 2021-05-01/);
  await clickButton(page, "Merge my changes");
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), theirs.replace("2020-05-01", "2021-05-01"));
});

testWorkbench("a merge keeps the other attributes and the extent from disk", WITH_GOLD, addPack({ "gold/a.tml": NESTED }), async (page, server) => {
  await openDocument(page, "a.tml");
  await getValueField(page, "two days after May Day").fill("2021-05-03");
  await getValueField(page, "May Day").fill("2021-05-01");
  const theirs = NESTED.replace("Just ", "").replace("two days", "Just two days").replace('tid="t2"', 'tid="t2" mod="END"');
  server.write("gold/a.tml", theirs);
  await clickButton(page, "Merge my changes");
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), theirs.replaceAll("2020-", "2021-"));
});

testWorkbench("a closed tab's corrections merge with this tab's", WITH_GOLD, addPack({ "gold/a.tml": NESTED }), async (page, server) => {
  const other = await openTab(page.context(), server.url);
  await openDocument(other, "a.tml");
  await getValueField(other, "May Day").fill("2021-05-01");
  await openDocument(page, "a.tml");
  await getValueField(page, "two days after May Day").fill("2021-05-03");
  await other.close();
  await page.reload();
  await openDocument(page, "a.tml");
  await waitForText(page, "#document-banner", /A closed tab left.*May Day DATE 2021-05-01/);
  await clickButton(page, "Merge those");
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), NESTED.replaceAll("2020-", "2021-"));
  await page.reload();
  await openDocument(page, "a.tml");
  assert.equal(await page.locator("#document-banner").textContent(), "");
});

testWorkbench("the corrections of a renamed document stay readable", WITH_GOLD, addPack({ "gold/a.tml": NESTED }), async (page, server) => {
  await openDocument(page, "a.tml");
  await getValueField(page, "May Day").fill("2021-05-01");
  renameSync(join(server.directory, "gold/a.tml"), join(server.directory, "gold/b.tml"));
  await page.reload();
  await page.getByRole("tab", { name: "Documents" }).click();
  await page.locator("#document-list").getByRole("button", { name: "a.tml" }).click();
  await waitForText(page, "#document-banner", /no document.*May Day DATE 2021-05-01/);
});

const UNREADABLE = { "mine/days.rules": "RULENAME=", "gold/a.tml": NESTED, "gold/b.tml": "<TimeML><TEXT>x</TimeML>", "gold/notes.txt": "Due.", "gold/x.md": "# x" };

testWorkbench("documents are listed and open while the rules have errors", WITH_GOLD, UNREADABLE, async (page, server) => {
  await page.getByRole("tab", { name: "Documents" }).click();
  await waitForText(page, "#document-list", /b\.tml: malformed XML.*notes\.txt.*a\.tml/);
  assert.deepEqual(await page.locator("#document-list tr", { hasText: "a.tml" }).locator(".number").allTextContents(), ["2", ""]);
  await openDocument(page, "a.tml");
  await getValueField(page, "May Day").fill("2021-05-01");
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), NESTED.replace("2020-05-01", "2021-05-01"));

  server.write("mine/days.rules", RULES);
  await clickButton(page, "Back to the list");
  await waitForText(page, "#document-list .number.bad", "2");
  await page.getByRole("tab", { name: "Scores" }).click();
  await waitForText(page, "#scores-panel p", /not in a gold format \(1\): gold\/x\.md$/);
});

const LINKED = `<TimeML><TEXT>It <EVENT eid="e1">closed down</EVENT> <TIMEX3 tid="t3" type="DATE" value="2020-05">in May</TIMEX3> for <TIMEX3 tid="t8" type="DURATION" value="P1D" anchorTimeID="t0" comment="&lt;b&gt;">a day</TIMEX3>.</TEXT>
<TLINK eventID="e1" relatedToTime="t3"/></TimeML>
`;

for (const [name, content, phrase] of /** @type {const} */ ([["a.tml", LINKED, "a day"], ["all.jsonl", JSON_LINES, "Friday"]])) {
  testWorkbench(`undoing a saved removal restores every attribute in ${name}`, WITH_GOLD, addPack({ [`gold/${name}`]: content }), async (page, server) => {
    const waitUntilSaved = () => page.getByRole("button", { name: "Discard changes" }).waitFor({ state: "detached" });
    const removeAndSave = async () => {
      await page.getByLabel(`Remove “${phrase}”`).click();
      await getValueField(page, phrase).waitFor({ state: "detached" });
      await saveDocument(page);
      await waitUntilSaved();
      assert.doesNotMatch(server.read(`gold/${name}`), /comment|"by"/);
    };
    await openDocument(page, name);
    const offset = (await page.locator("#document-text .cm-content").innerText()).replace(/\s/g, " ").indexOf(phrase);
    await removeAndSave();
    await clickButton(page, "Undo");
    await saveDocument(page);
    assert.equal(server.read(`gold/${name}`), content);

    // A new annotation with the same extent is saved in between.
    await waitUntilSaved();
    await removeAndSave();
    await page.locator("#document-text .cm-content").focus();
    await selectRange(page, offset, phrase.length);
    await page.keyboard.press("Enter");
    await getValueField(page, phrase).waitFor();
    await saveDocument(page);
    await waitUntilSaved();
    await clickButton(page, "Undo");
    await clickButton(page, "Undo");
    await saveDocument(page);
    assert.equal(server.read(`gold/${name}`), content);
  });
}

testWorkbench("undoing a removal while it is being saved is kept", WITH_GOLD, addPack({ "gold/a.tml": LINKED }), async (page, server) => {
  await openDocument(page, "a.tml");
  const [requested, undone] = [Promise.withResolvers(), Promise.withResolvers()];
  await page.route("**/save-document", async (route) => {
    requested.resolve(undefined);
    await undone.promise;
    await route.continue();
  });
  await page.getByLabel("Remove “a day”").click();
  const saving = saveDocument(page);
  await requested.promise;
  await clickButton(page, "Undo");
  undone.resolve(undefined);
  await saving;
  assert.doesNotMatch(server.read("gold/a.tml"), /t8/);
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), LINKED);
});

testWorkbench("an edit that cannot be saved gets a warning at once", WITH_GOLD, addPack({ "gold/a.tml": LINKED }), async (page, server) => {
  await openDocument(page, "a.tml");
  await getValueField(page, "a day").fill("P2D");
  await page.getByLabel("Remove “in May”").click();
  await waitForText(page, "#document-banner", /cannot be saved.*refers to t3/);
  await clickButton(page, "Undo");
  await getValueField(page, "in May").waitFor();
  assert.equal(await page.locator("#document-banner").textContent(), "");

  await page.locator("#document-text .cm-content").focus();
  await selectRange(page, 10, 11);
  await page.keyboard.press("Enter");
  await waitForText(page, "#document-banner", /cannot be saved.*'down in May' crosses another element/);
  assert.equal(server.read("gold/a.tml"), LINKED);
  await clickButton(page, "Undo");
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), LINKED.replace("P1D", "P2D"));
});

testWorkbench("edits, undo and redo are drawn while the server is down", WITH_GOLD, addPack({ "gold/a.tml": LINKED }), async (page, server) => {
  /** @type {(value: string) => Promise<unknown>} */
  const waitForValue = (value) =>
    page.waitForFunction((expected) => /** @type {HTMLInputElement | null} */ (document.querySelector('input[aria-label*="a day"]'))?.value === expected, value);
  await openDocument(page, "a.tml");
  await server.terminate();
  await getValueField(page, "a day").fill("P3D");
  await clickButton(page, "Undo");
  await waitForValue("P1D");
  await clickButton(page, "Redo");
  await waitForValue("P3D");
  await page.getByLabel("Remove “a day”").click();
  await getValueField(page, "a day").waitFor({ state: "detached" });
  await clickButton(page, "Discard changes");
  await waitForValue("P1D");
  await getValueField(page, "in May").fill("2021-05");

  await server.restart();
  await openTab(page.context(), server.printedUrl);
  await page.locator("#connection").waitFor({ state: "hidden" });
  await saveDocument(page);
  assert.equal(server.read("gold/a.tml"), LINKED.replace("2020-05", "2021-05"));
});

/** @type {(body: string) => string} */
const toTimeMl = (body) =>
  `<TimeML><DCT><TIMEX3 type="DATE" value="2021-03-10"/></DCT><TEXT>${body.replace(/\[(.*?)=(.*?)\]/g, '<TIMEX3 type="DATE" value="$2">$1</TIMEX3>')}</TEXT></TimeML>`;

const MULTILINGUAL = {
  "gold/en/news/a.tml": toTimeMl("It shut [yesterday=2021-03-09], not in [1990=1991]."),
  "gold/de/news/b.tml": toTimeMl("Es war [gestern=2021-03-09] und [heute=2021-03-10]."),
};

for (const pack of [[], ["mine"]]) {
  testWorkbench(`with ${pack[0] ?? "no"} pack, scores and baseline are those of eval`, [...pack, "--gold", "gold"], { ...MULTILINGUAL, "mine/a.rules": 'EXTENDS "en"\n' }, async (page, server) => {
    const evaluate = ["eval", "gold", ...pack.flatMap((name) => ["--pack", name])];
    const { f1 } = JSON.parse(server.run([...evaluate, "--json"])).total.value;
    assert.equal(f1, pack.length > 0 ? 33.33 : 75);
    await page.getByLabel("Language").selectOption("es");
    await page.getByRole("tab", { name: "Scores" }).click();
    await page.locator('#file option[value*="/es/"]').first().waitFor({ state: "attached" });
    await clickButton(page, "Save as baseline");
    await waitForText(page, "#scores-panel", "against timesmith.baseline");
    await waitForText(page, "#headline", f1.toFixed(2));
    server.run([...evaluate, "--save", "expected.baseline"]);
    assert.equal(server.read("gold/timesmith.baseline"), server.read("expected.baseline"));
  });
}

const REPEATED = {
  "mine/days.rules": `${RULES}RULENAME="a_fair", EXTRACTION="fair day", NORM_VALUE="now"\n`,
  "gold/a.tml": toTimeMl("🎻 A fair day, [last Friday=2021-03-04], then [last Friday=2021-03-05] and [last Friday=2021-03-05]."),
};

testWorkbench("errors are grouped by rule, and link to their own occurrence", WITH_GOLD, REPEATED, async (page) => {
  await page.getByRole("tab", { name: "Scores" }).click();
  await typeAfter(page, '"friday"', ".plus_days(1)");
  await waitForText(page, '[aria-label="Broke"] summary', /^2last_weekday/);
  const errors = page.getByRole("region", { name: "Errors" });
  assert.deepEqual(await errors.locator("summary :is(.count, .rule)").allInnerTexts(), ["3", "last_weekday", "1", "a_fair"]);
  await errors.getByLabel("Go to the rule a_fair").click();
  await waitForText(page, "#rules .cm-activeLine", "a_fair");
  await errors.locator("details").first().getByRole("button", { name: "a.tml" }).last().click();
  await page.locator("#pairs .current").getByLabel("The value of “last Friday” at 48").waitFor();
});
