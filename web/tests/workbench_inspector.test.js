// The inspector gives the real cause, its examples pass, and a slow rule stalls nothing.
import assert from "node:assert/strict";
import { clickButton, selectRange, setText, testWorkbench, typeAfter, waitForText, WITH_GOLD } from "./workbench_support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, text: string, phrase: string) => Promise<void>} */
async function selectPhrase(page, text, phrase) {
  await setText(page, text);
  await selectRange(page, text.lastIndexOf(phrase), phrase.length);
  await page.locator("#inspector h2").getByText(phrase, { exact: true }).waitFor();
}

const CONDITIONAL_RULES = `RULENAME="harvest", EXTRACTION="(?<!combine )harvest(?! festival| home)", NORM_VALUE="now"
RULENAME="arvo", EXTRACTION="this arvo", NORM_VALUE="now", DOMAIN="colloquial"
RULENAME="dawn", EXTRACTION="dawn", NORM_VALUE="now"
RULENAME="dawn_chorus", EXTRACTION="dawn chorus", NORM_VALUE="REMOVE"
`;

testWorkbench("why not is answered in the real sentence", ["mine"], { "mine/a.rules": CONDITIONAL_RULES }, async (page) => {
  /** @type {[string, string, RegExp][]} */
  const cases = [
    ["At harvest, the harvest festival.", "harvest", /^harvest: .*forbids "harvest"; it expects \(\?! festival\| home\)a\.rules:1$/],
    ["A combine harvest.", "harvest", /it expects \(\?<!combine \)a\.rules:1$/],
    ["See you this arvo.", "this arvo", /^arvo: its pattern matches "this arvo", but its DOMAIN excludes the domain news$/],
    ["It dawned.", "dawn", /^dawn: it matches, but not up to a token boundary/],
    ["The dawn chorus.", "dawn", /^dawn: .*inside a match of the negative rule dawn_chorus$/],
  ];
  for (const [text, phrase, expected] of cases) {
    await selectPhrase(page, text, phrase);
    await waitForText(page, "#inspector .verdict:first-child", expected);
  }
});

testWorkbench("other matches and examples with the built-in English", ["mine"], { "mine/a.rules": 'EXTENDS "en"\n' }, async (page) => {
  await selectPhrase(page, "We meet on the 9th floor.", "the 9th");
  await waitForText(page, "#inspector .verdict:first-child", /^day_alone: .*(forbids|negative rule)/);

  await setText(page, "It sank in August 1912. It was found on Monday. That was all.");
  await page.locator("#text mark", { hasText: "Monday" }).click();
  await waitForText(page, "#inspector h2", /^Monday/);
  assert.equal(await page.getByText("Other matches").count(), 0);

  await page.getByLabel("Domain").selectOption("narrative");
  await selectPhrase(page, "Nothing here. It sank on 3 May 1912. Nobody knew. They searched the next day.", "the next day");
  await waitForText(page, "#inspector h2", "1912-05-04");
  await clickButton(page, "Add example");
  await waitForText(page, "#rules", 'EXAMPLE="It sank on [3 May 1912]. Nobody knew. They searched [the next day]." IN narrative = 1912-05-03; 1912-05-04');

  await page.getByLabel("Domain").selectOption("news");
  await page.getByLabel("Created").fill("");
  await selectPhrase(page, "In 1990 it rained. It shut yesterday.", "yesterday");
  await waitForText(page, "#inspector h2", "XXXX-XX-XX");
  await clickButton(page, "Add example");
  await waitForText(page, "#rules", 'EXAMPLE="It shut [yesterday]." AT unknown = XXXX-XX-XX');
  await page.reload();
  await waitForText(page, "#check-status", /No errors.*?(\d+) of \1 examples pass/);
});

const SLOW_FILES = {
  "mine/a.rules": 'RULENAME="fair", EXTRACTION="fair day", NORM_VALUE="now"\n',
  "gold/long.tml": `<TimeML><TEXT>${"the quarter was long and the budget was short on ".repeat(4000)}<TIMEX3 type="DATE" value="2020">fair day</TIMEX3></TEXT></TimeML>`,
};

testWorkbench("a slow rule's profile has progress, can be cancelled, and times out", WITH_GOLD, SLOW_FILES, async (page) => {
  await typeAfter(page, "fair", "\n");
  await page.keyboard.insertText(String.raw`RULENAME="greedy", EXTRACTION="(\w+ ?)+(?= budgets)", NORM_VALUE="now"`);
  await page.keyboard.press("Alt+5");
  await page.waitForFunction(() => document.querySelector("progress")?.value);
  await clickButton(page, "Cancel");
  await waitForText(page, "#profile-panel", "was cancelled");
  await clickButton(page, "Measure again");
  await waitForText(page, "#profile-panel .banner", /Timed out.*slowest rule was greedy/);
  await waitForText(page, "#profile-panel tbody tr:first-child", "greedy");

  // The rewrite supersedes a profile and a score that would each run for minutes.
  await clickButton(page, "Measure everything");
  await page.waitForFunction(() => document.querySelector("progress")?.value);
  await typeAfter(page, "greedy", "");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.press("Control+/");
  await waitForText(page, "#profile-panel", "196,008 bytes in 1 document");
  await page.locator("#headline:not([aria-busy])").waitFor();
  assert.equal(await page.locator("#profile-panel tbody tr").count(), 1);
});
