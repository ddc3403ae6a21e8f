import { callServer, type Edit, type Measure, type Report, type ReportEntry, type Score, type Scores, type Totals } from "./calls";
import { createButton, createCell, createChip, createElement, createNote, createSpan, createTable, formatCount, getById, notify, replaceContent, shortenPath, type Child } from "./dom";
import { EntryGroups, type EntryLinks } from "./entry_groups";

const MEASURES: Measure[] = ["strict", "relaxed", "type", "value"];
const TYPE_MEASURES: Measure[] = ["strict", "relaxed", "value"];
const NON_ATTRIBUTE_MEASURES = new Set([...MEASURES, "strict_value", "token"]);

export interface ScoresHost extends EntryLinks {
  /** Names the rules that are scored. */
  subject: string;
  getEdits: () => Edit[];
  rescore: () => void;
}

/** Without `type`, of TIMEX3. */
function renderChange(report: Report, measure: string, type?: string): Child {
  const points = report.comparison?.f1.find((row) => row.measure === measure && row.type === type)?.change ?? 0;
  return points !== 0 && createSpan(points > 0 ? "good" : "bad", `${points > 0 ? "▲" : "▼"} ${Math.abs(points).toFixed(2)}`);
}

const formatPrecisionAndRecall = ({ p, r }: Score): string => `P ${p.toFixed(1)} · R ${r.toFixed(1)}`;

const hasTimexScores = ({ total, types = {} }: Report): boolean => total.gold + total.system > 0 || Object.keys(types).length === 0;

function renderCard(report: Report, measure: Measure): HTMLElement {
  const score = report.total[measure];
  return createElement(
    "div",
    { className: "card" },
    createSpan("faint", `${measure} F1`),
    createSpan("figure", createElement("strong", {}, score.f1.toFixed(2)), renderChange(report, measure)),
    createSpan("faint", formatPrecisionAndRecall(score)),
  );
}

/** A row for each type and link type other than TIMEX3. */
function renderTypeTable(report: Report): Child {
  const rows = Object.entries(report.types ?? {}).map(([type, totals]) => {
    const renderScore = (measure: string, score: Score): HTMLElement =>
      createElement("span", { title: formatPrecisionAndRecall(score) }, createElement("strong", {}, score.f1.toFixed(2)), " ", renderChange(report, measure, type));
    const attributes = Object.entries(totals).flatMap(([name, score]) =>
      typeof score === "object" && "f1" in score && !NON_ATTRIBUTE_MEASURES.has(name) ? [createSpan("", createSpan("faint", `${name} `), renderScore(name, score))] : [],
    );
    return createElement(
      "tr",
      {},
      createCell("", createElement("code", {}, type)),
      createCell("number", String(totals.gold)),
      createCell("number", String(totals.system)),
      ...TYPE_MEASURES.map((measure) => createCell("number", renderScore(measure, totals[measure]))),
      createCell("", createElement("div", { className: "row" }, ...attributes)),
    );
  });
  const numberHeadings = ["Gold", "System", ...TYPE_MEASURES.map((measure) => `${measure} F1`)].map((name) => createElement("th", { className: "number" }, name));
  return rows.length > 0 && Object.assign(createTable(["Type", ...numberHeadings, "F1 by attribute"], rows), { className: "type-scores" });
}

/** The value F1 of TIMEX3, and that of the first other type that has changed. Without TIMEX3, one other type is always shown. */
function renderHeadline(report: Report): Child[] {
  const renderFigure = (label: string, { value }: Totals, type?: string): Child[] =>
    [createSpan("faint", label), createElement("strong", {}, value.f1.toFixed(2)), renderChange(report, "value", type)];
  const types = Object.entries(report.types ?? {});
  const changed = types.filter(([type]) => renderChange(report, "value", type));
  const listed = changed.length > 0 || hasTimexScores(report) ? changed : types;
  return [...(hasTimexScores(report) ? renderFigure("value F1", report.total) : []), ...listed.slice(0, 1).flatMap(([type, totals]) => renderFigure(type, totals, type))];
}

/** The scores, what has changed, and the errors. */
export class ScoresPanel {
  private scores?: Scores;
  private kind = "";
  private readonly groups: EntryGroups;

  constructor(private readonly host: ScoresHost) {
    this.groups = new EntryGroups(host);
  }

  /** Dims the figures until the next ones come. */
  markStale() {
    for (const id of ["headline", "scores-panel"]) getById(id).setAttribute("aria-busy", "true");
  }

  show(scores: Scores) {
    this.scores = scores;
    for (const id of ["headline", "scores-panel"]) getById(id).removeAttribute("aria-busy");
    const { report } = scores;
    getById("headline").hidden = !report;
    if (report) replaceContent(getById("headline"), ...renderHeadline(report));
    this.draw();
  }

  /** While the rules have errors or the server is down, the last figures stay dimmed. */
  showError(message: string, isTemporary: boolean) {
    if (isTemporary && this.scores) return;
    getById("headline").hidden = true;
    getById("scores-panel").removeAttribute("aria-busy");
    replaceContent(getById("scores-panel"), createElement("p", { className: "bad" }, `No scores: ${message}.`));
  }

  private draw() {
    if (!this.scores) return;
    const { report, failures, warnings } = this.scores;
    const failureLines = [...failures.map((failure) => createElement("p", { className: "bad" }, failure)), ...warnings.map((warning) => createNote(warning))];
    if (!report) return replaceContent(getById("scores-panel"), ...failureLines, createNote("There are no scores until a document is marked as reviewed."));
    const { comparison } = report;
    replaceContent(
      getById("scores-panel"),
      hasTimexScores(report) && createElement("div", { className: "cards" }, ...MEASURES.map((measure) => renderCard(report, measure))),
      renderTypeTable(report),
      this.renderBaselineLine(this.scores, report),
      ...failureLines,
      ...(comparison?.mismatches.slice(0, 5).map((mismatch) => createElement("p", { className: "caution" }, mismatch)) ?? []),
      ...(comparison ? this.renderChanges("Broke", report, comparison.broke, comparison.broke_in_holdout) : []),
      ...(comparison ? this.renderChanges("Fixed", report, comparison.fixed, comparison.fixed_in_holdout) : []),
      ...this.renderErrors(report),
    );
  }

  private renderBaselineLine({ baseline }: Scores, { total, types = {}, comparison }: Report) {
    const accept = createButton("", baseline.version ? "Accept as baseline" : "Save as baseline", async () => {
      if (this.host.getEdits().length > 0) throw new Error("Cannot save a baseline while the rules have unsaved edits. Save the rules first.");
      await callServer("accept", { version: baseline.version });
      notify(`Saved ${baseline.path}`);
      this.host.rescore();
    });
    const against = comparison ? `, against ${baseline.version ? shortenPath(baseline.path) : "the saved rules"}` : "";
    const goldCount = Object.values(types).reduce((sum, { gold }) => sum + gold, total.gold);
    const summary = `${this.host.subject} on ${formatCount(goldCount, "gold item")} in ${formatCount(total.documents, "document")}${against}`;
    return createElement("p", { className: "row" }, createSpan("faint space", summary), accept);
  }

  private renderChanges(title: string, report: Report, entries: ReportEntry[], heldOutCount: number): Child[] {
    if (entries.length + heldOutCount === 0) return [];
    const heading = createElement("h3", {}, `${title}: ${entries.length}`, heldOutCount > 0 && ` (and ${heldOutCount} held out)`);
    return [createElement("section", { ariaLabel: title }, heading, ...this.groups.render(title, entries, report.rules))];
  }

  private renderErrors({ errors, rules }: Report): Child[] {
    const filterByKind = (kind: string): ReportEntry[] => errors.filter((entry) => !kind || entry.kind === kind);
    const renderFilter = (kind: string): HTMLElement => {
      const select = (): void => {
        this.kind = kind;
        this.draw();
      };
      return createChip(`${kind || "all"} ${filterByKind(kind).length}`, kind === this.kind, select, `Show ${kind || "all"} errors`);
    };
    const kinds = ["", "missed", "spurious", "value", "attribute", "type", "extent"];
    const heading = createElement("div", { className: "row heading" }, createElement("h3", {}, "Errors by rule"), ...kinds.map(renderFilter));
    return [createElement("section", { ariaLabel: "Errors" }, heading, ...this.groups.render("Errors", filterByKind(this.kind), rules))];
  }
}
