// Drives the workbench with the real server and headless Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, startServer } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */

export const RULES = `PATTERN Weekday
  "monday" = weekday(1)
  "friday" = weekday(5)

RULENAME="last_weekday",
  EXTRACTION="last %Weekday",
  NORM_VALUE="last(Weekday)",
  EXAMPLE="It shut [last Monday]." = 2022-05-16
`;

export const WITH_GOLD = ["mine", "--gold", "gold"];

const browser = await launchBrowser();
after(() => browser.close());

/** Opens another tab of the same browser profile. @type {(context: import("playwright-core").BrowserContext, url: string) => Promise<Page>} */
export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await page.locator("#check-status span").first().waitFor();
  return page;
}

/**
 * Also checks that no tab has errors or contacts another server, and that no text became markup.
 * @param {string} name
 * @param {string[]} args
 * @param {Record<string, string>} files
 * @param {(page: Page, server: Server) => Promise<void>} use
 */
export function testWorkbench(name, args, files, use) {
  test(name, async () => {
    const server = await startServer(args, files);
    const context = await browser.newContext({ viewport: { width: 1360, height: 800 } });
    /** @type {string[]} */
    const errors = [];
    context.setDefaultTimeout(20_000);
    context.on("weberror", (error) => errors.push(error.error().message));
    context.on("dialog", (dialog) => errors.push(dialog.message()));
    context.on("request", (request) => request.url().startsWith(server.url) || errors.push(request.url()));
    try {
      await use(await openTab(context, server.printedUrl), server);
      assert.deepEqual(errors, []);
      for (const page of context.pages()) assert.equal(await page.locator("img:not(.cm-widgetBuffer), b").count(), 0);
    } finally {
      const path = process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, "-").slice(0, 30)}.png`);
      if (path) await context.pages()[0]?.screenshot({ path });
      await context.close();
      await server.stop();
    }
  });
}

/** @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>} */
export const waitForText = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @type {(page: Page, name: string) => Promise<void>} */
export const clickButton = (page, name) => page.getByRole("button", { name }).first().click();

/** @type {(page: Page, text: string) => Promise<void>} */
export async function setText(page, text) {
  await page.keyboard.press("Alt+2");
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** From the start of the editor that has the focus. @type {(page: Page, from: number, length: number) => Promise<void>} */
export async function selectRange(page, from, length) {
  await page.keyboard.press("Control+Home");
  for (let i = 0; i < from + length; ++i) await page.keyboard.press(i < from ? "ArrowRight" : "Shift+ArrowRight");
}

/** @type {(page: Page, line: string, text: string) => Promise<void>} */
export async function typeAfter(page, line, text) {
  await page.locator("#rules .cm-line", { hasText: line }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(text);
}

/** @type {(page: Page, name: string) => Promise<void>} */
export async function openDocument(page, name) {
  await page.getByRole("tab", { name: "Documents" }).click();
  await page.locator("#document-list").getByRole("button", { name }).first().click();
  await page.locator("#pairs table").waitFor();
}

/** Waits for the server's response. @type {(page: Page) => Promise<void>} */
export async function saveDocument(page) {
  const response = page.waitForResponse("**/save-document");
  await page.keyboard.press("Control+s");
  assert.equal((await response).status(), 200);
}
