// Measures the `workbench` in Chromium, the `api` under wrk, or both. It prints figures and has no thresholds.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser, startServer } from "../tests/support.js";

const KEYSTROKES = 40;
const NEWS = "../samples/en/news/sample";
const PAGE = readdirSync(NEWS)
  .map((name) => /<TEXT>(.*)<\/TEXT>/s.exec(readFileSync(join(NEWS, name), "utf8"))?.[1]?.replace(/<[^>]*>/g, ""))
  .join("\n\n")
  .slice(0, 3000);

/**
 * Presses keys, each of which changes the highlights. The page times each from its
 * keydown to the frame after the change.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {(turn: number) => Promise<void>} prepare
 * @param {(turn: number) => string} getKey
 */
async function timeKeystrokes(page, name, prepare, getKey) {
  const times = [];
  for (let turn = 0; turn < KEYSTROKES; ++turn) {
    await prepare(turn);
    await page.waitForTimeout(150);
    const timing = await page.evaluateHandle(() => {
      const text = /** @type {HTMLElement} */ (document.getElementById("text"));
      const readValues = () => [...text.querySelectorAll(".value")].map((label) => label.textContent).join();
      const before = readValues();
      let start = 0;
      addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
      const done = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (readValues() === before) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(text, { subtree: true, childList: true, characterData: true });
      });
      return { done };
    });
    await page.keyboard.press(getKey(turn));
    times.push(await timing.evaluate(({ done }) => done));
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: fastest ${times[0].toFixed(0)} ms, median ${times[KEYSTROKES / 2].toFixed(0)} ms, 90th percentile ${times[KEYSTROKES * 0.9].toFixed(0)} ms`);
}

async function measureWorkbench() {
  const server = await startServer([]);
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
  await page.goto(server.printedUrl);
  await page.getByText("examples pass").waitFor();
  await page.locator("#text .cm-content").fill(`Zero hour came in May 199\n${PAGE}`);
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("End");
  await timeKeystrokes(page, "A key in the text", async () => undefined, (turn) => (turn % 2 ? "Backspace" : "5"));

  await page.keyboard.press("Alt+1");
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText('\nRULENAME="zero", EXTRACTION="zero hour", NORM_VALUE="now.plus_days(10)"');
  for (let i = 0; i < 2; ++i) await page.keyboard.press("ArrowLeft");
  await page.locator("#text mark", { hasText: "Zero hour" }).waitFor();
  // Each state of the rules is new, so none comes from the server's recent builds.
  const selectDigit = () => page.keyboard.press("Shift+ArrowLeft");
  await timeKeystrokes(page, "A key in a rule", selectDigit, (turn) => String((turn + 1) % 10));
  await browser.close();
  await server.stop();
}

async function measureApi() {
  const server = await startServer(["--api-only"]);
  const readMemory = () => /VmRSS:\s*(.*)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1];
  for (const text of ["It shut on Friday, and reopens in early May.", PAGE]) {
    server.write("post.lua", `wrk.method = "POST"\nwrk.body = [==[${JSON.stringify({ text, dct: "2021-03-10" })}]==]\n`);
    for (let round = 0; round < 3; ++round) {
      const report = execFileSync("wrk", ["-t1", "-c16", "-d5s", "--latency", "-s", "post.lua", `${server.url}v1/tag`], { cwd: server.directory });
      const lines = String(report).match(/(Requests\/sec|99%|Socket errors|Non-2xx).*/g) ?? [];
      console.log(`${text.length} characters: ${lines.join(", ").replace(/\s+/g, " ")}, memory ${readMemory()}`);
    }
  }
  await server.stop();
}

if (process.argv[2] !== "api") await measureWorkbench();
if (process.argv[2] !== "workbench") await measureApi();
