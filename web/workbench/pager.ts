import { createButton, createElement, createSpan, setLabel } from "./dom";

const PAGE_SIZE = 100;

/** Limits a table to one page of rows, so that its cost does not grow with the document. */
export class Pager {
  private pageIndex = 0;

  constructor(private readonly redraw: () => void) {}

  /** Moves to the page that has the row. Returns whether that is another page. */
  moveToRow(rowIndex: number): boolean {
    const previousIndex = this.pageIndex;
    this.pageIndex = Math.floor(rowIndex / PAGE_SIZE);
    return this.pageIndex !== previousIndex;
  }

  getPage<Row>(rows: Row[]): Row[] {
    this.pageIndex = Math.max(0, Math.min(this.pageIndex, Math.ceil(rows.length / PAGE_SIZE) - 1));
    return rows.slice(this.pageIndex * PAGE_SIZE, (this.pageIndex + 1) * PAGE_SIZE);
  }

  /** Call it after `getPage`. Returns nothing if all rows fit on one page. */
  renderControls(rowCount: number): HTMLElement | undefined {
    if (rowCount <= PAGE_SIZE) return undefined;
    const [begin, end] = [this.pageIndex * PAGE_SIZE, Math.min((this.pageIndex + 1) * PAGE_SIZE, rowCount)];
    const renderButton = (label: string, symbol: string, step: number, disabled: boolean): HTMLElement => {
      const turnPage = (): void => {
        this.pageIndex += step;
        this.redraw();
      };
      return setLabel(label, Object.assign(createButton("quiet", symbol, turnPage), { disabled }));
    };
    const summary = createSpan("faint", `${begin + 1}–${end} of ${rowCount.toLocaleString("en")}`);
    return createElement("div", { className: "row pager" }, renderButton("Previous page", "←", -1, begin === 0), summary, renderButton("Next page", "→", 1, end === rowCount));
  }
}
