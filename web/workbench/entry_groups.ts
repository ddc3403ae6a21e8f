// Errors and changes of a score report, grouped by the rule that made them.
import type { ReportEntry, ScoredRule, Source, Span } from "./calls";
import { createButton, createElement, createSpan, isolateQuotes, setLabel, shortenPath, type Child } from "./dom";

const PAGE_SIZE = 50;
/** With more groups, an expanded one would push the ranking of the rules off the screen. */
const MAX_GROUPS_TO_EXPAND = 3;

export interface EntryLinks {
  openDocument: (name: string, extent: Span) => void;
  openRule: (lang: string, source: Source) => void;
}

/** Remembers which groups are expanded, and how far, from one report to the next. */
export class EntryGroups {
  private readonly expanded = new Map<string, boolean>();
  private readonly limits = new Map<string, number>();

  constructor(private readonly links: EntryLinks) {}

  /** The rule with most entries comes first. */
  render(section: string, entries: ReportEntry[], rules: ScoredRule[]): Child[] {
    const groups = [...Map.groupBy(entries, ({ rule }) => rules[rule ?? -1])].sort(([, a], [, b]) => b.length - a.length);
    const hasSeveralPacks = new Set(rules.map(({ lang }) => lang)).size > 1;
    return groups.map(([rule, members], index) => {
      const key = `${section}\n${rule?.lang}\n${rule?.name}`;
      const list = createElement("ul", { className: "entries" });
      const summary = this.renderSummary(rule, members, hasSeveralPacks);
      summary.style.setProperty("--share", `${(100 * members.length) / (groups[0]?.[1].length ?? 1)}%`);
      const group = createElement("details", { className: "group", open: this.expanded.get(key) ?? (index === 0 && groups.length <= MAX_GROUPS_TO_EXPAND) }, summary, list);
      if (group.open) this.fillList(key, list, members);
      summary.onclick = ({ target }) => {
        if (target instanceof HTMLButtonElement) return;
        this.expanded.set(key, !group.open);
        this.fillList(key, list, members);
      };
      return group;
    });
  }

  private renderSummary(rule: ScoredRule | undefined, entries: ReportEntry[], showsLanguage: boolean): HTMLElement {
    const kinds = [...Map.groupBy(entries, ({ kind }) => kind)].map(([kind, { length }]) => createSpan(`badge kind-${kind}`, `${length} ${kind}`));
    const source = rule?.source;
    return createElement(
      "summary",
      { className: "share-bar" },
      createElement("strong", { className: "count" }, String(entries.length)),
      rule ? createElement("code", { className: "rule" }, rule.name) : createSpan("rule", "no rule matched"),
      rule && showsLanguage && createSpan("faint", rule.lang),
      ...kinds,
      rule && rule.annotations > 0 && createSpan("faint", `of ${rule.annotations} tagged`),
      source && setLabel(`Go to the rule ${rule.name}`, createButton("link location", `${shortenPath(source.file)}:${source.line}`, () => this.links.openRule(rule.lang, source))),
    );
  }

  private fillList(key: string, list: HTMLElement, entries: ReportEntry[]): void {
    const limit = this.limits.get(key) ?? PAGE_SIZE;
    const showMore = (): void => {
      this.limits.set(key, limit + PAGE_SIZE);
      this.fillList(key, list, entries);
    };
    list.replaceChildren(...entries.slice(0, limit).map((entry) => this.renderEntry(entry)));
    if (entries.length > limit) list.append(createElement("li", {}, createButton("", "Show more", showMore)));
  }

  private renderEntry(entry: ReportEntry): HTMLElement {
    const [before, phrase, after] = entry.context;
    return createElement(
      "li",
      {},
      createElement(
        "div",
        { className: "row" },
        createSpan(`badge kind-${entry.kind}`, entry.kind),
        entry.type && createElement("code", {}, entry.type),
        createButton("link location", shortenPath(entry.document), () => this.links.openDocument(entry.document, entry)),
      ),
      createElement("p", { dir: "auto", className: "context" }, before && `…${before}`, createElement("mark", {}, phrase), after && `${after}…`),
      createElement("dl", {}, ...entry.details.flatMap(([label, text]) => [createElement("dt", {}, label), createElement("dd", {}, ...isolateQuotes(text))])),
    );
  }
}
