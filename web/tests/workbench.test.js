// An author's basic tasks in the workbench.
import assert from "node:assert/strict";
import { RULES, selectRange, setText, testWorkbench, typeAfter, waitForText, WITH_GOLD } from "./workbench_support.js";

const GOLD = `<TimeML>
<DCT><TIMEX3 tid="t0" type="DATE" value="2021-03-10">2021-03-10</TIMEX3></DCT>
<TEXT>It <EVENT eid="e1">shut</EVENT> <TIMEX3 tid="t1" type="DATE" value="2021-03-05">last Friday</TIMEX3>, as it had \
<TIMEX3 tid="t2" type="DATE" value="2021-03-07">last Sunday</TIMEX3>. &lt;img src=x onerror=alert(1)&gt;</TEXT>
</TimeML>
`;

const PACK = { "mine/days.rules": RULES, "gold/shop.tml": GOLD };

testWorkbench("break a rule, fix it, see the score rise, and save", WITH_GOLD, PACK, async (page, server) => {
  await page.getByRole("tab", { name: "Scores" }).click();
  await page.getByRole("button", { name: "Save as baseline" }).click();
  await waitForText(page, "#scores-panel", "against timesmith.baseline");
  await waitForText(page, "#headline", "66.67");
  await waitForText(page, ".entries li", /missed.*last Sunday\. <img src=x/);

  await typeAfter(page, '"friday"', '\n"sunday" = weekdy(7)');
  await waitForText(page, "#diagnostic-list", /did you mean weekday.*days\.rules:4/);
  await waitForText(page, "#rules .cm-lintRange-error", "weekdy");
  for (let i = 0; i < 4; ++i) await page.keyboard.press("Backspace");
  await page.keyboard.type("ay(7)");
  await waitForText(page, "#check-status", /No errors.*1 of 1 example pass/);
  await waitForText(page, "#headline", "100.00▲ 33.33");
  await waitForText(page, "#scores-panel", /Fixed: 1.*last Sunday/);
  assert.equal(server.read("mine/days.rules"), RULES);

  await page.keyboard.press("Control+s");
  await waitForText(page, "#notice", "Saved days.rules");
  assert.equal(server.read("mine/days.rules"), RULES.replace("(5)\n", '(5)\n  "sunday" = weekday(7)\n'));
  assert.match(server.run(["eval", "gold", "--pack", "mine", "--baseline", "gold/timesmith.baseline"]), /1 fixed, 0 broke/);

  await typeAfter(page, '"friday"', ".plus_days(1)");
  await waitForText(page, "#scores-panel", /Broke: 1.*last Friday/);
});

testWorkbench("explain, ask why not, and add an example", ["mine"], PACK, async (page) => {
  await setText(page, "🎻 last Friday, not last Sunday.");
  await page.getByLabel("Created").fill("2021-03-10");
  await waitForText(page, "#text .value", "2021-03-05");
  assert.deepEqual(await page.locator("#text mark").allInnerTexts(), ["last Friday"]);
  await page.locator("#text mark").click();
  await page.locator(".tree").getByRole("button", { name: "%Weekday" }).click();
  await waitForText(page, "#rules .cm-activeLine", /Weekday$|friday/);
  await page.locator(".tree").getByRole("button", { name: "last_weekday" }).click();
  await waitForText(page, "#rules .cm-activeLine", 'RULENAME="last_weekday"');

  await page.keyboard.press("Alt+2");
  await selectRange(page, 19, 11);
  await waitForText(page, "#inspector", /Why notlast Sunday.*last_weekday.*expects.*%Weekday/);
  await page.getByLabel("Expected value").fill("2021-03-07");
  await page.keyboard.press("Enter");
  await waitForText(page, "#rules", 'EXAMPLE="🎻 [last Friday], not [last Sunday]." AT 2021-03-10 = 2021-03-05; 2021-03-07,');
  await waitForText(page, "#check-status", "1 of 2 examples pass");
  await typeAfter(page, '"friday"', '\n"sunday" = weekday(7)');
  await waitForText(page, "#check-status", "2 of 2 examples pass");
});

testWorkbench("build a first corpus from raw text", [...WITH_GOLD, "--dct", "2021-03-10"], { ...PACK, "gold/raw.txt": "🎻 Easter & last Monday\n" }, async (page, server) => {
  const getTotals = () => JSON.parse(server.run(["eval", "gold", "--pack", "mine", "--json"])).total;
  await page.getByRole("tab", { name: "Documents" }).click();
  await page.getByRole("button", { name: "raw.txt" }).click();
  assert.equal(await page.getByLabel("The value of “last Monday”").inputValue(), "2021-03-08");
  await selectRange(page, 2, 6);
  await page.keyboard.press("Enter");
  await page.getByLabel("The value of “Easter”").pressSequentially("2021-04-04");
  await page.getByRole("button", { name: "Save draft" }).click();
  await waitForText(page, "#document-bar", "raw.tml");
  assert.match(server.read("gold/raw.tml"), /value="2021-04-04">Easter<\/TIMEX3> &amp; <TIMEX3/);
  assert.equal(getTotals().documents, 1);

  await page.getByRole("button", { name: "Mark as reviewed" }).click();
  await waitForText(page, "#headline", "66.67");
  await page.getByRole("button", { name: "Make it a draft" }).waitFor();
  assert.deepEqual([getTotals().documents, getTotals().gold], [2, 4]);

  await page.getByLabel("Back to the list").click();
  await page.getByRole("button", { name: "shop.tml" }).click();
  await page.getByLabel("The value of “last Friday”").fill("2021-02-26");
  await waitForText(page, "#pairs tr.differs", "2021-03-05");
  await page.keyboard.press("Control+s");
  await waitForText(page, "#notice", "Saved shop.tml");
  assert.equal(server.read("gold/shop.tml"), GOLD.replace("2021-03-05", "2021-02-26"));
});

testWorkbench("markup stays text, and text keeps its direction", ["mine"], PACK, async (page) => {
  const markup = "<b>x</b><img src=x onerror=alert(1)>";
  await typeAfter(page, "It shut", "\n");
  await page.keyboard.insertText(`RULENAME="tag", EXTRACTION="<b>x</b>|אתמול", NORM_VALUE="now", EXAMPLE="[${markup}]" = 2022`);
  await setText(page, `${markup}\nזה קרה אתמול.`);
  await waitForText(page, "#diagnostic-list", "<b>x</b>");
  await page.locator("#text mark", { hasText: "<b>x</b>" }).click();
  await waitForText(page, "#inspector h2", "<b>x</b>");
  await waitForText(page, "#text mark", /^אתמול$/);
  const directions = await page.locator("#text .cm-line").evaluateAll((lines) => lines.map((line) => getComputedStyle(line).direction));
  assert.deepEqual(directions, ["ltr", "rtl"]);
});

testWorkbench("with no pack it opens on English; languages, profile and themes", [], {}, async (page) => {
  await page.locator("#text mark").nth(9).waitFor();
  await page.keyboard.press("Alt+5");
  await page.getByLabel("Sort by Steps").click();
  const listSteps = async () => (await page.locator("#profile-panel td:nth-child(3)").allInnerTexts()).map((text) => Number(text.replaceAll(",", "")));
  const descending = await listSteps();
  assert.ok(new Set(descending).size > 10);
  assert.deepEqual(descending, [...descending].sort((a, b) => b - a));
  await page.keyboard.press("Enter");
  assert.deepEqual(await listSteps(), descending.reverse());

  await page.keyboard.press("Alt+2");
  await page.getByLabel("Language").selectOption("fi");
  await waitForText(page, "#text", "kuu");
  await setText(page, "5. toukokuuta 2020");
  await waitForText(page, "#text .value", "2020-05-05");

  const getBackground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await getBackground();
  await page.getByLabel("Switch between light and dark").click();
  await page.reload();
  await waitForText(page, "#text .value", "2020-05-05");
  assert.notEqual(await getBackground(), light);
});
