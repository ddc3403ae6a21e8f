// The page that `timesmith timeline --format html` writes. Times are seconds since 1970 on the
// clock of the text, and a view runs from its first second up to, but not including, its last.

/**
 * The first and last second, of which an open one is null; the value; the document; and the
 * sentence in three parts, with the expression in the middle.
 * @typedef {[number | null, number | null, string, string, string, string, string]} Row
 * @typedef {{start: number, length: number, row: Row}} Entry
 * @typedef {{name: string, months: number, seconds: number}} Unit
 * @typedef {{from: number, to: number}} View
 * @typedef {View & {count: number}} Bucket
 * @typedef {[begin: number, end: number]} TextRange
 */

const DAY = 86400;
const MONTH = 2629746;
const YEAR_ZERO = -62167219200;
const MAX_BARS = 130;
const MAX_CHOSEN_BARS = 1500;
const ROWS_AT_A_TIME = 200;
const WHEEL_DEBOUNCE_MS = 100;
const MARGIN = { left: 60, right: 12, top: 12, bottom: 26 };

/** From fine to coarse. @type {Unit[]} */
const UNITS = [
  { name: "minute", months: 0, seconds: 60 },
  { name: "hour", months: 0, seconds: 3600 },
  { name: "day", months: 0, seconds: DAY },
  { name: "week", months: 0, seconds: 7 * DAY },
  ...Object.entries({ month: 1, quarter: 3, year: 12, decade: 120, century: 1200, millennium: 12000 }).map(
    ([name, months]) => ({ name, months, seconds: months * MONTH }),
  ),
];

/** The start of the period `steps` after the one around a time. @type {(time: number, unit: Unit, steps?: number) => number} */
function getUnitStart(time, unit, steps = 0) {
  if (unit.months === 0) {
    // 1970 began on a Thursday.
    const origin = unit.name === "week" ? -3 * DAY : 0;
    return origin + (Math.floor((time - origin) / unit.seconds) + steps) * unit.seconds;
  }
  const date = new Date(time * 1000);
  const period = Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / unit.months) + steps;
  return new Date(0).setUTCFullYear(0, period * unit.months, 1) / 1000;
}

/** @type {(time: number, unit: Unit) => string} */
function formatTimeLabel(time, unit) {
  const date = new Date(time * 1000);
  const year = date.getUTCFullYear();
  const rest = date.toISOString().slice(-20, -8).replace("T", " ");
  const shown = unit.months >= 12 ? 0 : unit.months > 0 ? 3 : unit.seconds >= DAY ? 6 : 12;
  if (year > 0) return String(year) + rest.slice(0, shown);
  // Long periods are cut at round numbers, which for years before 1 lie one year off.
  return unit.months > 12 ? (year === 0 ? "1" : `${-year} BC`) : `${1 - year}${rest.slice(0, shown)} BC`;
}

/** @type {(count: number, noun: string) => string} */
const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {<T extends Element>(id: string, type: new () => T) => T} */
function getById(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @type {(tag: string, className: string, ...children: (string | Node)[]) => HTMLElement} */
function createHtml(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (string | Node)[]) => SVGElement} */
function createSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const SPACELESS_LETTER = String.raw`[[\p{L}\p{M}]&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]]`;
const WORD_CHARACTER = String.raw`[[\p{L}\p{M}\p{Nd}_]--${SPACELESS_LETTER}]`;
// These match the empty string at their lastIndex.
const INSIDE_WORD = new RegExp(String.raw`(?<=${WORD_CHARACTER})(?=${WORD_CHARACTER})|(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)`, "vy");
const INSIDE_SPACELESS_TEXT = new RegExp(`(?<=${SPACELESS_LETTER})(?=${SPACELESS_LETTER})`, "vy");
const wordSegmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * The segmenter's dictionaries decide only in scripts without spaces. Elsewhere it would keep
 * "war's" and "l'armée" as single words.
 * @type {(text: string, offset: number) => boolean}
 */
function isWordBoundary(text, offset) {
  INSIDE_WORD.lastIndex = INSIDE_SPACELESS_TEXT.lastIndex = offset;
  if (INSIDE_SPACELESS_TEXT.test(text)) return wordSegmenter.segment(text).containing(offset)?.index === offset;
  return !INSIDE_WORD.test(text);
}

/** Matches `word` in any letter case, with either apostrophe, and with composed or decomposed accents. @type {(word: string) => RegExp} */
function compileWordPattern(word) {
  const spellings = new Set([word, word.normalize("NFC"), word.normalize("NFD")]);
  const sources = [...spellings].map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]"));
  return new RegExp(sources.join("|"), "giu");
}

/** @type {(text: string, pattern: RegExp) => TextRange[]} */
function findWholeWords(text, pattern) {
  /** @type {TextRange[]} */
  const ranges = [];
  for (let match; (match = pattern.exec(text)); ) {
    const { index } = match;
    if (isWordBoundary(text, index) && isWordBoundary(text, pattern.lastIndex)) ranges.push([index, pattern.lastIndex]);
    // A rejected match may overlap a whole word.
    else pattern.lastIndex = index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
  }
  return ranges;
}

/** The part of `text` from `begin` to `end`, with the sorted `ranges` highlighted. @type {(text: string, begin: number, end: number, ranges: TextRange[]) => (string | Node)[]} */
function highlightRanges(text, begin, end, ranges) {
  const nodes = [];
  let offset = begin;
  for (const range of ranges) {
    const [from, to] = [Math.max(range[0], offset), Math.min(range[1], end)];
    if (from >= to) continue;
    nodes.push(text.slice(offset, from), createHtml("strong", "match", text.slice(from, to)));
    offset = to;
  }
  return [...nodes, text.slice(offset, end)];
}

const chart = getById("chart", SVGSVGElement);
const words = getById("words", HTMLInputElement);
const unitChoice = getById("unit", HTMLSelectElement);
const list = getById("sentences", HTMLOListElement);
const more = getById("more", HTMLButtonElement);

/** @type {Row[]} */
const rows = JSON.parse(getById("rows", HTMLScriptElement).text);
/** @type {Entry[]} */
const entries = rows
  .map((row) => {
    const [first, last] = row;
    return { start: first ?? last ?? 0, length: first === null || last === null ? 1 : last + 1 - first, row };
  })
  .sort((a, b) => a.start - b.start);

/** The finest unit that does not give too many bars. @type {(span: number, maxCount: number, finest?: Unit) => Unit} */
function chooseUnit(span, maxCount, finest) {
  const fits = UNITS.filter((unit) => unit.seconds >= (finest?.seconds ?? 0) && span / unit.seconds <= maxCount);
  return fits[0] ?? /** @type {Unit} */ (UNITS.at(-1));
}

/** Bars of a day would say too much of dates that are all years. @type {(dates: Entry[], span: number) => Unit} */
function chooseDefaultUnit(dates, span) {
  const shortest = dates.reduce((min, { length }) => Math.min(min, length), span);
  return chooseUnit(span, MAX_BARS, UNITS.findLast(({ seconds }) => seconds <= shortest * 1.1));
}

/** @returns {View} */
function computeFullView() {
  const from = entries[0]?.start ?? 0;
  const last = entries.at(-1);
  const to = last ? last.start + last.length : DAY;
  const unit = chooseDefaultUnit(entries, to - from);
  return { from: getUnitStart(from, unit), to: getUnitStart(to - 1, unit, 1) };
}

const whole = computeFullView();
let view = whole;
/** One for each word of the filter. @type {RegExp[]} */
let wordPatterns = [];
let matching = entries;
/** Those of `matching` that start in the view. */
let visible = entries;

/** How many of `matching` start before a time. @type {(time: number) => number} */
function countBefore(time) {
  let [low, high] = [0, matching.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((matching[middle]?.start ?? time) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(unit: Unit) => Bucket[]} */
function listBuckets(unit) {
  const buckets = [];
  for (let from = getUnitStart(view.from, unit); from < view.to; from = getUnitStart(from, unit, 1)) {
    const to = getUnitStart(from, unit, 1);
    const count = countBefore(Math.min(to, view.to)) - countBefore(Math.max(from, view.from));
    buckets.push({ from, to, count });
  }
  return buckets;
}

const getPlotWidth = () => chart.clientWidth - MARGIN.left - MARGIN.right;
/** @type {(time: number) => number} */
const timeToX = (time) => MARGIN.left + getPlotWidth() * Math.min(Math.max((time - view.from) / (view.to - view.from), 0), 1);
/** @type {(event: MouseEvent) => number} */
const getPointerTime = (event) =>
  view.from + ((view.to - view.from) * (event.clientX - chart.getBoundingClientRect().left - MARGIN.left)) / getPlotWidth();

/** Labels at round times, with room between them. @type {(bottom: number, finest: Unit) => SVGElement[]} */
function renderTimeAxis(bottom, finest) {
  const span = view.to - view.from;
  const maxTickCount = Math.max(getPlotWidth() / 110, 2);
  const unit = chooseUnit(span, 5 * maxTickCount, finest);
  const step = [1, 2, 5].find((factor) => span / unit.seconds / factor <= maxTickCount) ?? 5;
  return listBuckets(unit)
    .filter(({ from }) => from >= view.from && timeToX(from) < chart.clientWidth - 30)
    .filter(({ from }) => Math.round((from - getUnitStart(YEAR_ZERO, unit)) / unit.seconds) % step === 0)
    .flatMap(({ from }) => [
      createSvg("line", { x1: timeToX(from), x2: timeToX(from), y1: bottom, y2: bottom + 6 }),
      createSvg("text", { x: timeToX(from), y: bottom + 19, "text-anchor": "middle" }, formatTimeLabel(from, unit)),
    ]);
}

/** @type {(unit: Unit) => void} */
function drawChart(unit) {
  const buckets = listBuckets(unit);
  const bottom = chart.clientHeight - MARGIN.bottom;
  const highest = Math.max(1, ...buckets.map(({ count }) => count));
  /** @type {(count: number) => number} */
  const heightOf = (count) => ((bottom - MARGIN.top) * count) / highest;
  const power = 10 ** Math.floor(Math.log10(Math.max(highest / 4, 1)));
  const step = power * ([1, 2, 5].find((factor) => highest / (factor * power) <= 4) ?? 10);
  const grid = Array.from({ length: Math.floor(highest / step) + 1 }, (_, i) => i * step).flatMap((count) => {
    const y = bottom - heightOf(count);
    return [
      createSvg("line", { x1: MARGIN.left, x2: MARGIN.left + getPlotWidth(), y1: y, y2: y }),
      createSvg("text", { x: MARGIN.left - 6, y: y + 4, "text-anchor": "end" }, count.toLocaleString("en")),
    ];
  });
  const bars = buckets
    .filter(({ count }) => count > 0)
    .flatMap(({ from, to, count }) => {
      const x = timeToX(from);
      const width = timeToX(to) - x;
      // One date must show beside thousands.
      const height = Math.max(heightOf(count), 2);
      const title = createSvg("title", {}, `${formatTimeLabel(from, unit)}: ${formatCount(count, "date")}`);
      return [
        createSvg("rect", { class: "bar", x, y: bottom - height, width: Math.max(width - 1, 1), height }),
        createSvg("rect", { class: "column", x, y: 0, width, height: bottom, "data-from": from, "data-to": to }, title),
      ];
    });
  chart.replaceChildren(...grid, ...renderTimeAxis(bottom, unit), ...bars);
}

function showMore() {
  const shown = list.childElementCount;
  for (const { row } of visible.slice(shown, shown + ROWS_AT_A_TIME)) {
    const [, , value, source, before, expression, after] = row;
    const text = before + expression + after;
    const ranges = wordPatterns.flatMap((pattern) => findWholeWords(text, pattern)).sort((a, b) => a[0] - b[0]);
    const expressionEnd = text.length - after.length;
    const sentence = createHtml(
      "span",
      "sentence",
      ...highlightRanges(text, 0, before.length, ranges),
      createHtml("mark", "", ...highlightRanges(text, before.length, expressionEnd, ranges)),
      ...highlightRanges(text, expressionEnd, text.length, ranges),
    );
    sentence.dir = "auto";
    list.append(createHtml("li", "", createHtml("span", "value", value), sentence, createHtml("span", "source", source)));
  }
  more.hidden = list.childElementCount === visible.length;
}

function draw() {
  visible = matching.slice(countBefore(view.from), countBefore(view.to));
  const span = view.to - view.from;
  const chosen = UNITS.find(({ name }) => name === unitChoice.value);
  const unit = chosen ? chooseUnit(span, MAX_CHOSEN_BARS, chosen) : chooseDefaultUnit(visible, span);
  drawChart(unit);
  const ends = new Set([formatTimeLabel(view.from, unit), formatTimeLabel(view.to - 1, unit)]);
  const share = visible.length === entries.length ? "" : `${visible.length.toLocaleString("en")} of `;
  getById("status", HTMLElement).textContent =
    entries.length === 0
      ? "No dates."
      : `${share}${formatCount(entries.length, "date")} · ${[...ends].join(" to ")} · a bar is one ${unit.name}`;
  for (const id of ["earlier", "later", "zoom-out", "reset"])
    getById(id, HTMLButtonElement).disabled = view.from <= whole.from && view.to >= whole.to;
  list.replaceChildren();
  showMore();
}

/** Clamps the range to the dates of the page. @type {(from: number, to: number) => void} */
function setView(from, to) {
  const span = Math.min(Math.max(Math.round(to - from), 60), whole.to - whole.from);
  const start = Math.min(Math.max(Math.round(from), whole.from), whole.to - span);
  view = { from: start, to: start + span };
}

/** @type {(from: number, to: number) => void} */
function show(from, to) {
  setView(from, to);
  draw();
}

/** @type {(factor: number, centre?: number) => void} */
function zoom(factor, centre = visible[visible.length >> 1]?.start ?? (view.from + view.to) / 2) {
  show(centre - (centre - view.from) * factor, centre + (view.to - centre) * factor);
}

/** @type {(share: number) => void} */
function pan(share) {
  const step = share * (view.to - view.from);
  show(view.from + step, view.to + step);
}

function filterByWords() {
  wordPatterns = words.value.split(/\s+/).filter(Boolean).map(compileWordPattern);
  matching = entries.filter(({ row }) => wordPatterns.every((pattern) => findWholeWords(row[4] + row[5] + row[6], pattern).length > 0));
  draw();
}

const defaultUnitName = UNITS.find(({ name }) => name === document.body.dataset.bucket)?.name ?? "";

/** Keeps the zoom, the filter and the unit in the URL's fragment, where they differ from the defaults. */
function writeUrl() {
  const parameters = new URLSearchParams();
  if (view.from !== whole.from || view.to !== whole.to) {
    parameters.set("from", String(view.from));
    parameters.set("to", String(view.to));
  }
  if (words.value) parameters.set("words", words.value);
  if (unitChoice.value !== defaultUnitName) parameters.set("bars", unitChoice.value);
  const url = new URL(location.href);
  url.hash = parameters.toString();
  history.replaceState(null, "", url);
}

function readUrl() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const [from, to] = [parseInt(parameters.get("from") ?? ""), parseInt(parameters.get("to") ?? "")];
  if (Number.isFinite(to - from) && from < to) setView(from, to);
  else view = whole;
  words.value = parameters.get("words") ?? "";
  const unitName = parameters.get("bars") ?? defaultUnitName;
  unitChoice.value = UNITS.some(({ name }) => name === unitName) ? unitName : "";
  filterByWords();
}

/** A drag zooms to what it covers, and a click to its bar. @type {(down: PointerEvent) => void} */
function startSelection(down) {
  if (down.button !== 0) return;
  const anchor = getPointerTime(down);
  const selection = chart.appendChild(createSvg("rect", { class: "selection", height: "100%" }));
  const gesture = new AbortController();
  gesture.signal.addEventListener("abort", () => selection.remove());
  /** @type {(event: PointerEvent) => [number, number]} */
  const rangeTo = (event) => [Math.min(anchor, getPointerTime(event)), Math.max(anchor, getPointerTime(event))];
  /** @type {(event: PointerEvent) => void} */
  const move = (event) => {
    const [from, to] = rangeTo(event);
    selection.setAttribute("x", String(timeToX(from)));
    selection.setAttribute("width", String(timeToX(to) - timeToX(from)));
  };
  /** @type {(event: PointerEvent) => void} */
  const finish = (event) => {
    gesture.abort();
    const { from, to } = down.target instanceof SVGElement ? down.target.dataset : {};
    if (Math.abs(event.clientX - down.clientX) > 4) show(...rangeTo(event));
    else if (from && to) show(Number(from), Number(to));
    writeUrl();
  };
  addEventListener("pointermove", move, { signal: gesture.signal });
  addEventListener("pointerup", finish, { signal: gesture.signal });
  addEventListener("pointercancel", () => gesture.abort(), { signal: gesture.signal });
}

const actions = {
  earlier: () => pan(-0.5),
  later: () => pan(0.5),
  "zoom-in": () => zoom(0.5),
  "zoom-out": () => zoom(2),
  reset: () => show(whole.from, whole.to),
  more: showMore,
};
for (const [id, action] of Object.entries(actions)) {
  getById(id, HTMLButtonElement).addEventListener("click", () => {
    action();
    writeUrl();
  });
}
for (const { name } of UNITS) unitChoice.add(new Option(name, name));
unitChoice.addEventListener("change", () => {
  draw();
  writeUrl();
});
words.addEventListener("input", () => {
  filterByWords();
  writeUrl();
});
let wheelTimer = 0;
chart.addEventListener("pointerdown", startSelection);
chart.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoom(Math.exp(Math.max(Math.min(event.deltaY, 300), -300) / 400), getPointerTime(event));
    // Browsers limit the rate of replaceState, and a wheel would exceed it.
    clearTimeout(wheelTimer);
    wheelTimer = window.setTimeout(writeUrl, WHEEL_DEBOUNCE_MS);
  },
  { passive: false },
);
addEventListener("resize", draw);
addEventListener("hashchange", readUrl);
readUrl();
