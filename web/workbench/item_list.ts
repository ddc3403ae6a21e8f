import { isAnnotation, type Item } from "./annotation_store";
import { createCell, createElement, createNote, createQuote, createSpan, createTable, getById, replaceContent } from "./dom";
import { truncate, type ItemViews } from "./item_views";
import { Pager } from "./pager";

/** The table of the text's annotations and links, in text order. */
export class ItemList {
  private readonly panel = getById("item-list");
  private readonly pager = new Pager(() => this.draw());
  private views?: ItemViews;
  private items: Item[] = [];
  private selectedId?: string;

  constructor(private readonly renderRuleLink: (name: string) => HTMLElement) {}

  /** Does nothing while the list is hidden. */
  show(views: ItemViews, selectedId: string | undefined): void {
    if (this.panel.hidden) return;
    if (views !== this.views) {
      const { annotations, links } = views.store;
      this.items = [...annotations, ...links].map((item) => ({ item, offset: views.getOffset(item) })).sort((a, b) => a.offset - b.offset).map(({ item }) => item);
    }
    const selectedIndex = selectedId === this.selectedId ? -1 : this.items.findIndex(({ id }) => id === selectedId);
    const hasNewPage = selectedIndex >= 0 && this.pager.moveToRow(selectedIndex);
    const needsDrawing = hasNewPage || views !== this.views;
    [this.views, this.selectedId] = [views, selectedId];
    if (needsDrawing) this.draw();
    const selectedRow = this.highlightSelectedRow();
    if (selectedIndex >= 0) selectedRow?.scrollIntoView({ block: "nearest" });
  }

  private highlightSelectedRow(): HTMLElement | undefined {
    return [...this.panel.querySelectorAll<HTMLElement>("tbody tr")].filter((row) => row.classList.toggle("current", row.dataset.id === this.selectedId))[0];
  }

  private draw(): void {
    const { views } = this;
    if (!views) return;
    const renderRow = (item: Item): HTMLElement => {
      const row = createElement(
        "tr",
        {},
        createCell("", views.renderReference(item, isAnnotation(item) ? createQuote(truncate(item.text)) : createSpan("faint", "↳ link"))),
        createCell("", views.renderBadge(item)),
        createCell("", views.renderFields(item)),
        createCell("", item.rule && this.renderRuleLink(item.rule)),
      );
      row.dataset.id = item.id;
      return row;
    };
    const rows = this.pager.getPage(this.items).map(renderRow);
    const table = rows.length > 0 ? createTable(["Text", "Type", "Value and attributes", "Rule"], rows) : createNote("The layers that are switched on have no annotations.");
    replaceContent(this.panel, table, this.pager.renderControls(this.items.length));
    this.highlightSelectedRow();
  }
}
