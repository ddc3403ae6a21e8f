// Elements are only ever built from nodes and strings, so text cannot become markup.

export type Child = Node | string | false | null | undefined;
type Tags = HTMLElementTagNameMap;
// `autocomplete` has too many values for the type checker.
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], "autocomplete">>;

const listPresent = (children: Child[]) => children.filter((child): child is Node | string => Boolean(child));

export function createElement<Tag extends keyof Tags>(tag: Tag, properties: Properties<Tag>, ...children: Child[]) {
  const created = document.createElement(tag);
  Object.assign(created, properties);
  created.append(...listPresent(children));
  return created;
}

export const createSpan = (className: string, ...children: Child[]) => createElement("span", { className }, ...children);
export const createNote = (...children: Child[]) => createElement("p", { className: "faint" }, ...children);

/** Text from a document, isolated so that its direction does not affect the text around it. */
export const createQuote = (...children: Child[]) => createElement("bdi", { className: "quoted" }, ...children);

/** A message of the compiler, which has code between backticks. */
export const renderMessage = (message: string): Child[] =>
  message.split(/`([^`]+)`/).flatMap((part, index) => (index % 2 ? [createElement("code", {}, createElement("bdi", {}, part))] : isolateQuotes(part)));

/** Keeps right-to-left text between quotes from reordering the rest of a message. */
export const isolateQuotes = (message: string): Child[] =>
  message.split(/("[^"]*"|\[[^\]]*\])/).map((part, index) => (index % 2 ? createElement("bdi", {}, part) : part));

export const shortenPath = (path: string, partCount = 1): string => path.split("/").slice(-partCount).join("/");

export function createButton(className: string, label: string, onClick: () => unknown) {
  return createElement("button", { type: "button", className, onclick: onClick }, label);
}

/** One of a group of toggle buttons. */
export function createChip(label: string, isPressed: boolean, onClick: () => unknown, accessibleName = label): HTMLButtonElement {
  return setLabel(accessibleName, Object.assign(createButton("chip", label, onClick), { ariaPressed: String(isPressed) }));
}

/** Sets the accessible name, by which `replaceContent` also restores the focus. */
export function setLabel<Control extends HTMLElement>(label: string, control: Control) {
  control.setAttribute("aria-label", label);
  return control;
}

export function createTable(headings: Child[], rows: HTMLElement[]) {
  const cells = headings.map((heading) => (heading instanceof HTMLTableCellElement ? heading : createElement("th", {}, heading)));
  return createElement("table", {}, createElement("thead", {}, createElement("tr", {}, ...cells)), createElement("tbody", {}, ...rows));
}

export const createCell = (className: string, ...children: Child[]) => createElement("td", { className }, ...children);

export function getById<Result extends HTMLElement = HTMLButtonElement>(id: string) {
  return document.getElementById(id) as Result;
}

/** If a control had the focus, the new control with the same `data-focus-key` or accessible name gets it. */
export function replaceContent(parent: HTMLElement, ...children: Child[]) {
  const focused = document.activeElement;
  const selectors = ["data-focus-key", "aria-label"].flatMap((name) => {
    const value = parent.contains(focused) && focused?.getAttribute(name);
    return value ? [`[${name}="${CSS.escape(value)}"]`] : [];
  });
  parent.replaceChildren(...listPresent(children));
  const successor = selectors.map((selector) => parent.querySelector<HTMLElement>(selector)).find(Boolean);
  successor?.focus({ preventScroll: true });
  if (successor instanceof HTMLInputElement && focused instanceof HTMLInputElement && focused.selectionStart !== null)
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

export const formatCount = (count: number, noun: string) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const getErrorMessage = (error: unknown) => (error instanceof Error ? error.message : String(error));

let noticeTimer = 0;
export function notify(message: string, isError = false) {
  const notice = Object.assign(getById("notice"), { textContent: message, hidden: false, className: isError ? "error" : "" });
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.hidden = true), isError ? 8000 : 2500);
}

/** Empty if the user cancels. */
export async function askName(label: string) {
  const dialog = getById<HTMLDialogElement>("naming");
  const input = getById<HTMLInputElement>("naming-input");
  getById("naming-label").textContent = label;
  dialog.returnValue = input.value = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  return dialog.returnValue && input.value.trim();
}
