// Shows the selected annotation or link with its derivation, or why the selected text was not tagged.
import { hasSameSpan, isAnnotation, overlaps, type Annotation, type Item, type Link } from "./annotation_store";
import { callServer, type Derivation, type ExplainedLink, type Match, type Rules, type Text, type WhyNot } from "./calls";
import { createButton, createElement, createNote, createQuote, createSpan, getById, getErrorMessage, renderMessage, replaceContent, shortenPath, type Child } from "./dom";
import { ExampleForms } from "./example_form";
import { ItemList } from "./item_list";
import { truncate, type ItemViews } from "./item_views";
import { toSpan } from "./offsets";
import type { RulesPane } from "./rules_pane";
import { createScheduler, type Scheduler } from "./scheduler";
import type { TextPane, TextSelection } from "./text_pane";

const MAX_VERDICT_COUNT = 4;
const MAX_RELATED_ITEM_COUNT = 20;

function renderSection(title: string, rows: HTMLElement[]): Child[] {
  return rows.length === 0 ? [] : [createElement("h3", {}, title), createElement("ul", { className: "plain" }, ...rows)];
}

/** The content of the inspector for one selection. */
class InspectorRenderer {
  private readonly views: ItemViews;
  private readonly selection: TextSelection;
  private readonly request: Rules & Text;
  private readonly examples: ExampleForms;

  constructor(private readonly pane: RulesPane, textPane: TextPane, private readonly signal: AbortSignal) {
    this.views = textPane.views;
    this.selection = textPane.getSelection();
    this.request = { ...pane.rules, ...textPane.text, layers: textPane.layers.listRequestedLayers() };
    this.examples = new ExampleForms(pane, this.views.schema, this.request);
  }

  /** An item's own fields are shown even if the server cannot explain it. */
  async render(): Promise<Child[]> {
    const { item, range } = this.selection;
    const renderError = (error: unknown): Child[] => [createNote(item?.rule && this.pane.renderLink(item.rule), ` No explanation: ${getErrorMessage(error)}.`)];
    if (item) {
      const explanation = await (isAnnotation(item) ? this.explainAnnotation(item) : this.explainLink(item)).catch(renderError);
      return [this.renderHeading(item), this.views.renderFieldTable(item), ...explanation];
    }
    if (range.from < range.to) return this.explainUntaggedText().catch(renderError);
    return [createNote("Click an annotation or a link to see its attributes and its derivation. Select other text to see why it was not tagged, or to make an example of it.")];
  }

  private renderHeading(item: Item): HTMLElement {
    if (!isAnnotation(item)) return createElement("h2", {}, this.views.renderBadge(item), createSpan("faint", "link"));
    return createElement("h2", {}, createQuote(truncate(item.text, 200)), this.views.renderBadge(item), createElement("code", {}, item.value));
  }

  private renderDerivation({ derivation, steps }: Pick<Match, "derivation" | "steps">): Child[] {
    const renderNode = (node: Derivation): HTMLElement => {
      const row = createElement(
        "div",
        { className: "node" },
        this.pane.renderLink(node.name, node.source),
        createQuote(node.text),
        node.value && createElement("code", {}, `= ${node.value}`),
        createSpan("location", `${shortenPath(node.source.file)}:${node.source.line}`),
      );
      return createElement("li", {}, row, node.parts.length > 0 && createElement("ul", {}, ...node.parts.map(renderNode)));
    };
    return [
      createElement("ul", { className: "tree" }, renderNode(derivation)),
      steps.length > 0 && createElement("ol", { className: "steps" }, ...steps.map((step) => createElement("li", {}, ...renderMessage(step)))),
    ];
  }

  private renderItems(title: string, items: Item[]): Child[] {
    const renderItem = (item: Item): HTMLElement =>
      createElement(
        "li",
        { className: "row" },
        this.views.renderReference(item, this.views.renderBadge(item), isAnnotation(item) && " ", isAnnotation(item) && createQuote(truncate(item.text))),
        this.views.renderFields(item),
        createSpan("space"),
        item.rule && this.pane.renderLink(item.rule),
      );
    const count = items.length > MAX_RELATED_ITEM_COUNT ? ` (${MAX_RELATED_ITEM_COUNT} of ${items.length})` : "";
    return renderSection(title + count, items.slice(0, MAX_RELATED_ITEM_COUNT).map(renderItem));
  }

  private renderOtherMatches(matches: Pick<Match, "rule" | "derivation" | "fate">[]): Child[] {
    const rows = matches.map(({ rule, derivation, fate }) =>
      createElement("li", {}, this.pane.renderLink(rule, derivation.source), " on ", createQuote(derivation.text), createSpan("faint", ": ", ...renderMessage(fate))),
    );
    return renderSection("Other matches", rows);
  }

  private renderVerdict({ rule, source, verdict, expected, token_failures }: WhyNot): HTMLElement {
    const cause = expected.length === 1 ? expected[0]?.source : undefined;
    const link = cause && createButton("link location", `${shortenPath(cause.file)}:${cause.line}`, () => this.pane.showSource(cause));
    const failures = token_failures.map((failure) => createElement("div", {}, ...renderMessage(failure)));
    return createElement("li", { className: "verdict" }, createSpan("", this.pane.renderLink(rule, source), createSpan("faint", ": ", ...renderMessage(verdict), ...failures)), link);
  }

  private async explainAnnotation(annotation: Annotation): Promise<Child[]> {
    const { begin, end, type, rule } = annotation;
    const { matches, links } = await callServer("explain", { ...this.request, begin, end }, this.signal);
    const rejectedLinks = links.filter((link) => !link.made && Object.values(link.arguments).some((argument) => hasSameSpan(argument, annotation)));
    const match = matches.find(({ timex }) => timex && hasSameSpan(timex, annotation) && timex.type === type);
    return [
      ...(match ? this.renderDerivation(match) : [rule && this.pane.renderLink(rule)]),
      ...this.renderItems("Links", this.views.listLinks(annotation)),
      ...this.renderItems("Overlapping annotations", this.views.store.annotations.filter((other) => other !== annotation && overlaps(other, annotation))),
      ...this.renderOtherMatches([...matches.filter(({ timex, composed }) => !timex && !composed), ...rejectedLinks]),
      rule && this.examples.renderForAnnotation(annotation, rule),
    ];
  }

  private async explainLink(link: Link): Promise<Child[]> {
    const [argument] = this.views.listArguments(link);
    if (!argument) return [];
    const { links } = await callServer("explain", { ...this.request, begin: argument.begin, end: argument.end }, this.signal);
    const hasSameArguments = (explained: ExplainedLink): boolean =>
      Object.entries(link.arguments).every(([role, id]) => {
        const [actual, expected] = [explained.arguments[role], this.views.annotationsById.get(id)];
        return actual && expected && hasSameSpan(actual, expected);
      });
    const explained = links.find((candidate) => candidate.made && candidate.rule === link.rule && hasSameArguments(candidate));
    return [...(explained ? this.renderDerivation(explained) : [link.rule && this.pane.renderLink(link.rule)]), link.rule && this.examples.renderForLink(argument, link.rule)];
  }

  private async explainUntaggedText(): Promise<Child[]> {
    const { range, overlapping } = this.selection;
    const span = toSpan(this.request.text, range);
    const { matches } = await callServer("explain", { ...this.request, ...span }, this.signal);
    const verdicts = await callServer("why-not", { ...this.request, ...span }, this.signal);
    const closest = verdicts.filter(({ progress }) => progress.text).slice(0, MAX_VERDICT_COUNT);
    // If a whole pattern matches, the partial matches are irrelevant.
    const shown = closest[0]?.complete ? closest.filter(({ complete }) => complete) : closest;
    const list = createElement("ul", { className: "plain" }, ...shown.map((verdict) => this.renderVerdict(verdict)));
    const showRule = (name: string): void => replaceContent(list, ...verdicts.filter(({ rule }) => rule === name).map((verdict) => this.renderVerdict(verdict)));
    const isLinkRule = (rule: string): boolean => this.pane.names.rules.some(({ name, is_link }) => name === rule && is_link);
    const rules = verdicts.map(({ rule }) => rule).filter((rule) => !isLinkRule(rule));
    return [
      createElement("h2", {}, "Why not", createQuote(this.request.text.slice(range.from, range.to)), "?"),
      createElement("h3", {}, shown.length > 0 ? "The rules that come closest" : "No rule matches any part of it"),
      list,
      ...this.renderItems("Overlapping annotations", overlapping),
      ...this.renderOtherMatches(matches.filter(({ rule, composed, timex }) => !composed && !timex && !shown.some((verdict) => verdict.rule === rule))),
      this.examples.renderForSpan(span, rules, shown.find(({ rule }) => !isLinkRule(rule))?.rule, showRule),
    ];
  }
}

/** Returns a function that updates the inspector or the list, whichever is shown. */
export function createInspector(pane: RulesPane, textPane: TextPane): Scheduler {
  const panel = getById("inspector");
  const list = new ItemList((name) => pane.renderLink(name));
  const update = createScheduler(80, async ({ isCurrent, signal }) => {
    if (panel.hidden) return list.show(textPane.views, textPane.getSelection().item?.id);
    const content = await new InspectorRenderer(pane, textPane, signal).render();
    if (isCurrent()) replaceContent(panel, ...content);
  });
  const showList = (isShown: boolean): void => {
    [panel.hidden, getById("item-list").hidden] = [isShown, !isShown];
    [getById("show-inspector").ariaPressed, getById("show-list").ariaPressed] = [String(!isShown), String(isShown)];
    update();
  };
  getById("show-inspector").onclick = () => showList(false);
  getById("show-list").onclick = () => showList(true);
  return update;
}
