// A custom type and a link, from the pack's schema: drawn, edited, saved and scored.
import assert from "node:assert/strict";
import { clickButton, openDocument, saveDocument, setText, testWorkbench, waitForText, WITH_GOLD } from "./workbench_support.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./workbench_support.js").Server} Server */

const RULES = String.raw`DOMAIN legal
RULENAME="today", EXTRACTION="today", NORM_VALUE="relative(0, day)"
RULENAME="year", EXTRACTION="in 2020", NORM_VALUE="year(2020)"

LAYER deals USES timex
TYPE MONEY -> Number (currency, approximate: Boolean)
LINK PAYMENT (amount: MONEY, time: DATE?, verb: Text)

RULENAME="dollars", EXTRACTION="(?<about>about )?\$(?<n>\d+)", TYPE="MONEY",
  NORM_VALUE="decimal(n, '.')", NORM_CURRENCY="'USD'", NORM_APPROXIMATE="has(about)"
RULENAME="payment", EXTRACTION="{lower=paid} @MONEY", LINK="PAYMENT",
  NORM_AMOUNT="MONEY", NORM_TIME="nearest(DATE, sentence)", NORM_VERB="'pay'"

LAYER zones ON_DEMAND
TYPE ZONE
RULENAME="zone", EXTRACTION="\$5 in|today|paid \$7 today", TYPE="ZONE", NORM_VALUE="'deal'"
`;

const PACK = { "mine/deals.rules": RULES };
const BIG_NUMBER = "123456789012345678901";

/** @type {(page: Page, selector: string) => Promise<{left: number, right: number, top: number, bottom: number}[]>} */
const listRectangles = (page, selector) => page.locator(selector).evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().toJSON()));

testWorkbench("layers overlap in the text, and links are drawn and explained", ["mine"], PACK, async (page) => {
  await page.getByLabel("Domain").selectOption("legal");
  await setText(page, `Acme paid $5 in 2020. Bolt paid $7 today. Cole paid about $${BIG_NUMBER} ${"very ".repeat(24)}late today.`);
  await waitForText(page, "#tag-status", "6 annotations, 3 links");
  await page.getByLabel("Layer zones").check();
  await waitForText(page, "#tag-status", "9 annotations, 3 links");

  // Crossing, nested and equal spans each have an underline at a different distance from the text.
  const lanes = await page.locator("#text mark mark").evaluateAll((marks) => marks.map((mark) => [mark, mark.parentElement?.closest("mark")].map((part) => part?.getBoundingClientRect().bottom)));
  assert.ok(lanes.length >= 5);
  for (const [inner, outer] of lanes) assert.notEqual(inner, outer);

  // The last link wraps. No label may cover text or another label.
  await waitForText(page, ".link-label", "PAYMENT 3 time");
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const labels = await listRectangles(page, "#text .link-label");
  assert.equal(labels.length, 6);
  const obstacles = [...labels, ...(await listRectangles(page, "#text .value"))];
  for (const a of labels) assert.deepEqual(obstacles.filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom), [a]);

  await page.locator("#text .value", { hasText: "MONEY 1234" }).click();
  await waitForText(page, "#inspector", new RegExp(`MONEY${BIG_NUMBER}currencyUSDTextapproximatetrueBooleandollars.*LinksPAYMENT`));

  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Alt+ArrowDown");
  await waitForText(page, "#inspector", /^PAYMENTlinkamount\$5MONEYtimein 2020DATEverbpayTextpayment/);
  await waitForText(page, "#inspector .tree", /^paymentpaid \$5.*@MONEY/);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await page.locator(':focus[aria-label="amount of PAYMENT(amount: “$7”, time: “today”)"]').waitFor();
  await waitForText(page, "#inspector", /amount\$7/);
  await clickButton(page, "Add example");
  await waitForText(page, "#rules", /EXAMPLE="Bolt paid \[\$7\] \[today\]\." IN legal = .*PAYMENT\(amount=1, time=2\) verb=pay/);
  await waitForText(page, "#check-status", "1 of 1 example pass");

  await page.getByLabel("Layer timex").uncheck();
  await clickButton(page, "List");
  await waitForText(page, "#tag-status", "6 annotations, 0 links");
  await waitForText(page, "#item-list tbody tr", /^\$7MONEY7 currency USD approximate falsedollars$/);
  const keywords = await page.locator("#rules .cm-line span").evaluateAll((spans) => spans.filter((span) => getComputedStyle(span).fontWeight === "600").map((span) => span.textContent));
  for (const keyword of ["DOMAIN", "LAYER", "USES", "LINK", "{lower"]) assert.ok(keywords.includes(keyword), keyword);
});

const TEXT = "Acme paid $5 today. Bolt paid $7 in 2020, or 9 euros.";

/** The saved annotations and links, with the text of each argument in place of its id. @type {(server: Server) => string[]} */
function listSavedItems(server) {
  /** @type {Record<string, {id: string, begin: number, end: number, type: string, value: string, arguments: Record<string, string>}[]>} */
  const { timexes = [], annotations = [], links = [] } = JSON.parse(server.read("gold/a.jsonl"));
  const texts = new Map([...timexes, ...annotations].map(({ id, begin, end }) => [id, TEXT.slice(begin, end)]));
  /** @type {(item: object) => string} */
  const formatAttributes = (item) => JSON.stringify({ ...item, id: undefined, begin: undefined, end: undefined, text: undefined, type: undefined, arguments: undefined });
  return [
    ...[...timexes, ...annotations].map((item) => `${item.type} ${TEXT.slice(item.begin, item.end)} ${formatAttributes(item)}`),
    ...links.map((link) => `${link.type} ${Object.entries(link.arguments).map(([role, id]) => `${role}=${texts.get(id)}`).join(" ")} ${formatAttributes(link)}`),
  ].sort();
}

const GOLD = `${JSON.stringify({
  text: TEXT,
  dct: "2021-03-10",
  timexes: [{ id: "t1", begin: 13, end: 18, type: "DATE", value: "2021-03-10" }],
  annotations: [{ id: "a1", begin: 10, end: 12, type: "MONEY", value: "5", currency: "USD", approximate: false, note: 1.5 }],
  links: [{ type: "PAYMENT", arguments: { amount: "a1", time: "t1" }, verb: "pay" }],
})}\n`;
const WITH_JSON_GOLD = { ...PACK, "gold/a.jsonl": GOLD };

testWorkbench("a custom type and a link are edited, saved and scored", WITH_GOLD, WITH_JSON_GOLD, async (page, server) => {
  await openDocument(page, "a.jsonl");
  // Taking a link takes its arguments too.
  await page.getByLabel("Take the system's PAYMENT link 2").click();
  await page.getByLabel("The currency of “$7”").fill("CAD");

  await page.getByLabel("Type of new annotations").selectOption("MONEY");
  await page.locator("#document-text .cm-content").focus();
  for (const key of ["End", "ArrowLeft", ...Array(7).fill("Shift+ArrowLeft")]) await page.keyboard.press(key);
  await page.keyboard.press("Enter");
  await page.getByLabel("The value of “9 euros”").fill("nine");
  await waitForText(page, "#pairs .warning", "“nine” is not a number");
  await page.getByLabel("The value of “9 euros”").fill(BIG_NUMBER);
  await page.getByLabel("The approximate of “9 euros”").selectOption("true");
  await page.getByLabel("Add a PAYMENT link to “9 euros”").click();
  await page.getByLabel("The time of PAYMENT link 3").selectOption({ label: "“today” at 13" });
  await page.getByLabel("The verb of PAYMENT link 3").fill("owe");

  // Without its required role the link is removed. Without an optional one it stays.
  await page.getByLabel("Remove “$5”").click();
  await waitForText(page, "#notice", "Also removed 1 link");
  await clickButton(page, "Undo");
  await page.getByLabel("Remove “in 2020”").click();
  await page.getByLabel("The value of “in 2020”").waitFor({ state: "detached" });

  await page.reload();
  await openDocument(page, "a.jsonl");
  await saveDocument(page);
  assert.deepEqual(listSavedItems(server), [
    'DATE today {"value":"2021-03-10"}',
    'MONEY $5 {"value":"5","currency":"USD","approximate":false,"note":1.5}',
    'MONEY $7 {"value":"7","currency":"CAD","approximate":false}',
    `MONEY 9 euros {"value":"${BIG_NUMBER}","approximate":true}`,
    'PAYMENT amount=$5 time=today {"verb":"pay"}',
    'PAYMENT amount=$7 {"verb":"pay"}',
    'PAYMENT amount=9 euros time=today {"verb":"owe"}',
  ]);

  const { types } = JSON.parse(server.run(["eval", "gold", "--pack", "mine", "--json"]));
  assert.deepEqual([types.MONEY.strict.f1, types.MONEY.currency.f1, types.PAYMENT.strict.f1], [80, 40, 40]);
  await page.getByRole("tab", { name: "Scores" }).click();
  await waitForText(page, ".type-scores tr", /^MONEY3280\.00.*currency 40\.00/);
  await waitForText(page, ".type-scores tr", /^PAYMENT3240\.00/);
  await page.getByLabel("Show attribute errors").click();
  await waitForText(page, '[aria-label="Errors"] li', /attributeMONEY.*CAD/);
});

testWorkbench("a merge and a draft of the previous release keep links", WITH_GOLD, WITH_JSON_GOLD, async (page, server) => {
  const timex = { begin: 13, end: 18, text: "today", type: "DATE", value: "2021-03-10", rule: "" };
  const draft = { version: "computed differently", base: { text: TEXT, timexes: [timex] }, timexes: [{ ...timex, mod: "END" }], timexes_dct: "2021-03-10" };
  const key = `timesmith\ngold drafts\n${server.directory}/gold\nclosed tab\ngold/a.jsonl`;
  await page.evaluate((item) => localStorage.setItem(item.key, JSON.stringify(item.draft)), { key, draft });
  await page.reload();
  await openDocument(page, "a.jsonl");
  assert.equal(await page.getByLabel("The mod of “today”").inputValue(), "END");
  await page.getByLabel("The verb of PAYMENT link 1").fill("spend");
  await page.getByLabel("Take the system's PAYMENT link 2").click();
  await page.getByLabel("The verb of PAYMENT link 2").waitFor();

  // On disk, the first link's argument gets another extent and currency, and a crossing annotation appears.
  const zone = '{"id":"a2","begin":10,"end":15,"type":"ZONE","value":"x"},';
  server.write("gold/a.jsonl", GOLD.replace('"begin":10', '"begin":11').replace("USD", "AUD").replace('"annotations":[', `$&${zone}`));
  await clickButton(page, "Merge my changes");
  await saveDocument(page);
  assert.deepEqual(listSavedItems(server), [
    'DATE in 2020 {"value":"2020"}',
    'DATE today {"value":"2021-03-10","mod":"END"}',
    'MONEY $7 {"value":"7","currency":"USD","approximate":false}',
    'MONEY 5 {"value":"5","currency":"AUD","approximate":false,"note":1.5}',
    'PAYMENT amount=$7 time=in 2020 {"verb":"pay"}',
    'PAYMENT amount=5 time=today {"verb":"spend"}',
    'ZONE $5 to {"value":"x"}',
  ]);
});

testWorkbench("raw text is saved as TimeML with its crossing spans and links", [...WITH_GOLD, "--dct", "2021-03-10"], { ...PACK, "gold/a.txt": "Acme paid $5 in 2020." }, async (page, server) => {
  await openDocument(page, "a.txt");
  await page.locator("#document-layers").getByLabel("Layer zones").check();
  await page.getByLabel("The value of “$5 in” at 10 (ZONE)").waitFor();
  await clickButton(page, "Mark as reviewed");
  await waitForText(page, "#notice", "Saved a.tml");
  const { total, types } = JSON.parse(server.run(["eval", "gold", "--pack", "mine", "--layers", "all", "--json"]));
  assert.deepEqual([total, types.MONEY, types.ZONE, types.PAYMENT].map(({ gold, value }) => [gold, value.f1]), Array(4).fill([1, 100]));
});
