// Writes timeline pages with the real program, and uses them in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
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

/**
 * Also checks that the page has no errors, and loads nothing else.
 * @param {string} name
 * @param {object[]} documents
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
async function withPage(name, documents, use) {
  const file = join(directory, `${name}.html`);
  execFileSync(program, ["timeline", "--input", "jsonl", "--out", file, "-"], {
    input: documents.map((entry) => JSON.stringify(entry)).join("\n"),
  });
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => errors.push(message.text()));
  page.on("request", (request) => request.url() === url || errors.push(request.url()));
  await page.goto(url);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  await use(page);
  assert.deepEqual(errors, []);
  await page.close();
}

/** How many dates the status line says are in view. @type {(page: import("playwright-core").Page) => Promise<number>} */
const inView = async (page) => parseInt((await page.locator("#status").innerText()).replaceAll(",", ""));

test("ten dates are in order, highlighted, and can be zoomed and filtered", async () => {
  const documents = [
    { id: "mill", text: "The mill ran from 1965 to 1974. Its roof fell in March 1980. It was rebuilt in 1992." },
    { id: "ferry", text: "A ferry came on 4 June 1951. It sank on 9 January 1969. A new one came in late 1969." },
    { id: "bro", lang: "sv", text: "Bron öppnade 1987-05-03." },
    { id: "letter", dct: "1969-07-21", text: "We watched yesterday. The pier dates from the 1940s. We leave next week." },
  ];
  await withPage("ten", documents, async (page) => {
    const marks = () => page.locator("mark").allInnerTexts();
    assert.deepEqual((await marks()).slice(0, 4), ["the 1940s", "4 June 1951", "1965 to 1974", "9 January 1969"]);
    assert.equal(await inView(page), 10);

    await page.locator(".column", { hasText: "1969: 4 dates" }).click();
    assert.deepEqual(await marks(), ["9 January 1969", "yesterday", "next week", "late 1969"]);
    await page.getByText("Show all").click();
    await page.getByLabel("Words").fill("FERRY came");
    assert.deepEqual(await marks(), ["4 June 1951"]);
  });
});

test("the filter matches whole words, and highlights them", async () => {
  const documents = [
    { id: "port", text: "The port shut in 1951." },
    { id: "possessive", text: "The Port’s crane, not the export quay, fell in 1952." },
    { id: "parts", text: "A report on Newport's porters came in May 1953." },
    { id: "accent", text: "The cafe\u0301 sold 1,500 (or so) cups in 1954." },
    { id: "russian", lang: "ru", text: "Порт открыли в 1955 году." },
    { id: "russian-part", lang: "ru", text: "Паспорт выдали в 1956 году." },
    { id: "kyoto", lang: "ja", text: "1957年に京都へ行った。" },
    { id: "tokyo", lang: "ja", text: "1958年に東京都へ行った。" },
    { id: "thai", text: "ตาของเขาเจ็บ 1959-01-02" },
    { id: "thai-part", text: "ตารางเวลา 1960-01-02" },
    { id: "mixed", lang: "zh", text: "他在1961年加入NATO总部。" },
  ];
  await withPage("words", documents, async (page) => {
    /** @type {[string, string[], string[]][]} */
    const cases = [
      ["port", ["port", "possessive"], ["port", "Port"]],
      ["port's", ["possessive"], ["Port’s"]],
      ["may REPORT", ["parts"], ["report", "May"]],
      ["café (or", ["accent"], ["cafe\u0301", "(or"]],
      ["cafe", [], []],
      ["500", [], []],
      ["порт", ["russian"], ["Порт"]],
      ["京都", ["kyoto"], ["京都"]],
      ["ตา", ["thai"], ["ตา"]],
      ["nato 总部", ["mixed"], ["NATO", "总部"]],
    ];
    for (const [query, expectedIds, expectedHighlights] of cases) {
      await page.getByLabel("Words").fill(query);
      assert.deepEqual(await page.locator(".source").allInnerTexts(), expectedIds, query);
      assert.deepEqual(await page.locator(".match").allInnerTexts(), expectedHighlights, query);
    }
    await page.getByLabel("Words").fill("in");
    assert.equal(await page.locator(".sentence").nth(1).innerText(), documents[1]?.text);
    await page.getByLabel("Words").fill("the port");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "filtered.png") });
  });
});

test("the URL keeps the zoom, the filter and the unit", async () => {
  const documents = [{ text: "A ferry came in 1951. A ferry sank on 9 January 1969. A tug came on 2 May 1969. It left in 1992." }];
  await withPage("url", documents, async (page) => {
    const getStatus = () => page.locator("#status").innerText();
    const [initialUrl, initialStatus] = [page.url(), await getStatus()];
    await page.locator(".column", { hasText: "1969: 2 dates" }).click();
    await page.getByLabel("Words").fill("ferry");
    await page.getByLabel("Bars").selectOption("quarter");
    const zoomedStatus = await getStatus();
    assert.match(zoomedStatus, /^1 of 4 dates · 1969-01 to 1969-12 · a bar is one quarter/);
    await page.reload();
    assert.equal(await getStatus(), zoomedStatus);

    const zoomedUrl = await page.evaluate(() => location.href);
    await page.mouse.move(600, 200);
    await page.mouse.wheel(0, 300);
    await page.waitForFunction((url) => location.href !== url, zoomedUrl);
    const wheelStatus = await getStatus();
    await page.reload();
    assert.equal(await getStatus(), wheelStatus);

    await page.goto(`${initialUrl}#from=x&to=9&bars=eon`);
    await page.locator("#status", { hasText: initialStatus }).waitFor();
    await page.getByLabel("Zoom in").click();
    await page.getByText("Show all").click();
    assert.equal(await page.evaluate(() => location.href), initialUrl);
  });
});

test("100,000 dates are all counted, and few are drawn", async () => {
  const documents = Array.from({ length: 100_000 }, (_, i) => {
    const day = new Date(Date.UTC(2020, 0, 1 - Math.floor(44_000 * (i / 100_000) ** 2)));
    return { id: `log-${i}`, text: `A ship came into the harbour on ${day.toISOString().slice(0, 10)}.` };
  });
  await withPage("many", documents, async (page) => {
    const titles = await page.locator(".column title").allTextContents();
    const counts = titles.map((title) => parseInt(title.replace(/.*: |,/g, "")));
    assert.equal(counts.reduce((sum, count) => sum + count), 100_000);
    assert.equal(await page.locator("li").count(), 200);
    await page.getByText("Show more").dispatchEvent("click");
    assert.equal(await page.locator("li").count(), 400);

    await page.mouse.move(700, 200);
    await page.mouse.down();
    await page.mouse.move(900, 200);
    await page.mouse.up();
    const dragged = await inView(page);
    assert.ok(dragged > 5_000 && dragged < 30_000, `${dragged} dates`);
    const status = await page.locator("#status").innerText();
    await page.mouse.wheel(0, -300);
    await page.locator("#status", { hasNotText: status }).waitFor();
    assert.ok((await inView(page)) < dragged);
  });
});

test("text stays text", async () => {
  const text = "</script><img src=x onerror=alert(1)><!-- {{rows}} It fell in 44 BC & <b>burned</b>";
  await withPage("markup", [{ id: "<i>a</i>", text }], async (page) => {
    assert.equal(await page.locator(".sentence").innerText(), text);
    assert.equal(await page.locator(".source").innerText(), "<i>a</i>");
    assert.match(await page.locator("#status").innerText(), /44 BC/);
  });
});

test("a page without dates says so", async () => {
  await withPage("none", [{ text: "Nothing." }], async (page) => {
    assert.equal(await page.locator("#status").innerText(), "No dates.");
  });
});
