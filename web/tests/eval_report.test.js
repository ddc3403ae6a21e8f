// Writes the report of `eval --html` with the real program, and uses it in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, program } from "./support.js";

const directory = mkdtempSync(join(tmpdir(), "timesmith-"));
const browser = await launchBrowser();
after(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

/** @type {(word: string, value: string) => string} */
const formatTimex = (word, value) => `<TIMEX3 type="DATE" value="${value}">${word}</TIMEX3>`;

// Each rule tags its own name as the year 2000. The fifth document is held out.
const documents = [
  `${formatTimex("calm", "2000")} `.repeat(12),
  `First ${formatTimex("ebb", "2000")}. ${"Filler. ".repeat(900)}Then &lt;img src=x&gt; ${formatTimex("ebb", "1999")} again.`,
  "The flood rose, and the flood fell.",
  `A ${formatTimex("neap", "2000")} tide.`,
  "A secret flood.",
];
mkdirSync(join(directory, "pack"));
mkdirSync(join(directory, "gold"));
const rules = ["calm", "ebb", "flood"].map((word) => `RULENAME="${word}", EXTRACTION="${word}", NORM_VALUE="year(2000)"\n`);
writeFileSync(join(directory, "pack/main.rules"), rules.join(""));
for (const [index, body] of documents.entries()) writeFileSync(join(directory, `gold/${index}.tml`), `<TimeML>${body}</TimeML>`);
execFileSync(program, ["eval", "gold", "--pack", "pack", "--holdout", "--html", "report.html"], {
  cwd: directory,
  env: { ...process.env, TIMESMITH_CACHE: join(directory, ".cache") },
});

/**
 * Also checks that the page logs no errors.
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
async function withReport(use) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => errors.push(message.text()));
  await page.goto(pathToFileURL(join(directory, "report.html")).href);
  await use(page);
  assert.deepEqual(errors, []);
  await page.close();
}

test("the worst rule comes first, and each column sorts", () =>
  withReport(async (page) => {
    /** @type {(number: number) => Promise<string[]>} */
    const readColumn = (number) => page.locator(`#rules td:nth-child(${number})`).allTextContents();
    assert.deepEqual(await readColumn(1), ["flood", "ebb", "calm"]);
    assert.deepEqual(await readColumn(2), ["3", "1", "0"]);
    await page.getByRole("button", { name: "hits" }).click();
    assert.deepEqual(await readColumn(3), ["12", "3", "2"]);
    await page.keyboard.press("Enter");
    assert.deepEqual(await readColumn(3), ["2", "3", "12"]);
    assert.deepEqual(await page.locator("th[aria-sort=ascending]").allTextContents(), ["hits"]);
    await page.getByRole("button", { name: "value accuracy" }).dblclick();
    assert.deepEqual(await readColumn(5), ["50.00", "100.00", ""]);
    await page.getByRole("button", { name: "rule" }).click();
    assert.deepEqual(await readColumn(1), ["calm", "ebb", "flood"]);
  }));

test("a rule leads to its errors, and an error to its occurrence in the document", () =>
  withReport(async (page) => {
    await page.locator("#rules").getByRole("link", { name: "ebb" }).click();
    const section = page.locator("section:has(:target)");
    assert.match(await section.innerText(), /ebb 1 error pack\/main\.rules:2[^]*Then <img src=x> ebb again[^]*DATE 1999[^]*DATE 2000/);
    await section.getByRole("link", { name: "gold/1.tml" }).click();
    const occurrence = page.locator(":target");
    assert.match(await occurrence.innerText(), /gold DATE 1999/);
    const box = await occurrence.boundingBox();
    assert.ok(box && box.y >= 0 && box.y < 700);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("missed expressions are linked, and held-out errors are only counted", () =>
  withReport(async (page) => {
    await page.getByRole("link", { name: "1 of the gold annotations" }).click();
    assert.deepEqual(await page.locator("section:has(:target) mark").allTextContents(), ["neap"]);
    await page.locator("#rules").getByRole("link", { name: "flood" }).click();
    assert.match(await page.locator(":target").innerText(), /3 errors \(1 held out/);
    assert.equal(await page.locator("section:has(:target) li").count(), 2);
    assert.doesNotMatch(await page.content(), /secret/);
  }));
