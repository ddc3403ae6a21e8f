import { callServer, type Cost, type CostMeasure, type Profile } from "./calls";
import { createButton, createCell, createChip, createElement, createNote, createSpan, createTable, formatCount, getById, getErrorMessage, renderMessage, replaceContent, setLabel, type Child } from "./dom";
import { createId } from "./random_id";
import { createScheduler } from "./scheduler";
import type { RulesPane } from "./rules_pane";
import type { TextPane } from "./text_pane";

const PROGRESS_INTERVAL_MS = 300;

const COLUMNS: [CostMeasure, string][] = [
  ["seconds", "µs"],
  ["steps", "Steps"],
  ["candidates", "Candidates"],
  ["matches", "Matches"],
  ["backtracks", "Backtracks"],
  ["states", "States"],
];

/** The default input is the gold, if there is any. */
export function createProfiler(pane: RulesPane, textPane: TextPane, hasGold: boolean): { start: () => void; cancel: () => void } {
  const panel = getById("profile-panel");
  const choice = { gold: hasGold, patterns: false };
  let order: CostMeasure | "name" = "seconds";
  let isAscending = false;
  let profile: Profile | undefined;
  let message = "";
  let isRunning = false;
  let isUnlimited = false;
  const progressBar = setLabel("Progress of the profile", createElement("progress", { max: 1 }));

  function renderHeading(key: typeof order, label: string) {
    const sort = () => {
      isAscending = key === order ? !isAscending : key === "name";
      order = key;
      draw();
    };
    const ariaSort = key !== order ? null : isAscending ? "ascending" : "descending";
    return createElement("th", { className: key === "name" ? "" : "number", ariaSort }, setLabel(`Sort by ${label}`, createButton("link plain", label, sort)));
  }

  function renderToggle(key: keyof typeof choice, value: boolean, label: string, onChange: () => void) {
    return createChip(label, choice[key] === value, () => {
      choice[key] = value;
      onChange();
    });
  }

  function renderCostTable(costs: Cost[]) {
    const measure = order === "name" ? "seconds" : order;
    const max = Math.max(...costs.map((cost) => cost[measure]));
    const compareCosts = (a: Cost, b: Cost) => (order === "name" ? a.name.localeCompare(b.name) : a[order] - b[order]);
    const renderRow = (cost: Cost) => {
      const name = createCell("share-bar", pane.renderLink(cost.name), cost.cause && createNote(...renderMessage(`${cost.cause}; ${cost.advice}`)));
      name.style.setProperty("--share", `${max > 0 ? (100 * cost[measure]) / max : 0}%`);
      const formatFigure = (key: CostMeasure) => (key === "seconds" ? (cost[key] * 1e6).toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 }) : cost[key].toLocaleString("en"));
      return createElement("tr", {}, name, ...COLUMNS.map(([key]) => createCell("number", formatFigure(key))));
    };
    const sorted = [...costs].sort((a, b) => (isAscending ? compareCosts(a, b) : compareCosts(b, a)));
    return createTable([renderHeading("name", "Name"), ...COLUMNS.map(([key, label]) => renderHeading(key, label))], sorted.map(renderRow));
  }

  function renderStatus(): Child {
    const renderBanner = (...children: Child[]): HTMLElement => createElement("p", { className: "banner", role: "status" }, ...children);
    if (isRunning) return createElement("p", { className: "row" }, createSpan("faint", "Measuring…"), progressBar, createButton("", "Cancel", cancel));
    if (message) return renderBanner(createSpan("space", message), createButton("", "Measure again", () => start()));
    if (!profile || profile.bytes === profile.total_bytes) return undefined;
    const coverage = `Timed out, so only the first ${profile.bytes.toLocaleString("en")} of ${formatCount(profile.total_bytes, "byte")} were measured.`;
    return renderBanner(createSpan("space", `${coverage} The slowest rule was `, pane.renderLink(profile.slowest_rule), "."), createButton("", "Measure everything", () => start(true)));
  }

  function draw(): void {
    const costs = profile && renderCostTable(choice.patterns ? profile.patterns : profile.rules);
    if (costs) costs.ariaBusy = String(isRunning);
    replaceContent(
      panel,
      createElement(
        "p",
        { className: "row" },
        renderToggle("patterns", false, "Rules", draw),
        renderToggle("patterns", true, "Patterns", draw),
        hasGold && createSpan("faint", "on"),
        hasGold && renderToggle("gold", true, "the gold", start),
        hasGold && renderToggle("gold", false, "the text", start),
        createSpan("space"),
        profile && createSpan("faint", `${formatCount(profile.bytes, "byte")} in ${formatCount(profile.documents, "document")}`),
      ),
      renderStatus(),
      costs,
    );
  }

  function finish(result: Profile | undefined, reason = ""): void {
    [profile, message, isRunning] = [result, reason, false];
    draw();
  }

  const measure = createScheduler(200, async ({ isCurrent, signal }) => {
    const id = createId();
    const updateProgress = async (): Promise<void> => {
      const { fraction } = await callServer("progress", { call: id });
      if (isCurrent()) progressBar.value = Math.max(progressBar.value, fraction);
    };
    // A failure shows in the profile call itself.
    const timer = setInterval(() => updateProgress().catch(() => undefined), PROGRESS_INTERVAL_MS);
    try {
      const result = await callServer("profile", { ...pane.rules, ...textPane.text, gold: choice.gold, unlimited: isUnlimited }, signal, id);
      if (isCurrent()) finish(result);
    } catch (error) {
      if (isCurrent()) finish(undefined, `No profile: ${getErrorMessage(error)}.`);
    } finally {
      clearInterval(timer);
    }
  });

  function start(withoutTimeout = false): void {
    [isRunning, isUnlimited, progressBar.value] = [true, withoutTimeout, 0];
    measure.cancel();
    measure();
    draw();
  }

  function cancel(): void {
    measure.cancel();
    if (isRunning) finish(undefined, "The profile was cancelled.");
  }

  return { start, cancel };
}
