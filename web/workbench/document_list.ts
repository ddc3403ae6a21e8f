import type { DocumentListing, DocumentSummary } from "./calls";
import { createButton, createCell, createElement, createNote, createSpan, createTable, formatCount, getById, replaceContent } from "./dom";

/** A list that is already shown stays, so that its documents can still be opened. */
export function showDocumentListError(message: string): void {
  const list = getById("document-list");
  if (!list.querySelector("table")) replaceContent(list, createElement("p", { className: "bad" }, `Cannot list the documents: ${message}.`));
}

export function showDocumentList({ documents, failures }: DocumentListing, unsaved: string[], open: (name: string) => void, add: () => void): void {
  const draftCount = documents.filter(({ draft }) => draft).length;
  const hasLinks = documents.some(({ links }) => links);
  // Corrections stay reachable after their document was renamed or removed.
  const unlisted = unsaved.filter((name) => !documents.some((listed) => listed.name === name));
  const renderRow = ({ name, draft, annotations, links, errors }: Partial<DocumentSummary> & { name: string }): HTMLElement =>
    createElement(
      "tr",
      {},
      createCell("", createButton("link", name, () => open(name)), unsaved.includes(name) && createSpan("faint", " ● not saved")),
      createCell("", draft ? createSpan("badge kind-draft", "draft") : createSpan("faint", draft === undefined ? "renamed or removed" : "reviewed")),
      createCell("number", annotations?.toString()),
      hasLinks && createCell("number", links?.toString()),
      createCell(errors ? "number bad" : "number faint", errors?.toString()),
    );
  const numberHeadings = ["Annotations", ...(hasLinks ? ["Links"] : []), "Errors"].map((name) => createElement("th", { className: "number" }, name));
  const rows = [...unlisted.map((name) => ({ name })), ...documents].map(renderRow);
  replaceContent(
    getById("document-list"),
    createElement(
      "p",
      { className: "row" },
      createSpan("faint", `${documents.length - draftCount} reviewed, ${formatCount(draftCount, "draft")}`),
      createSpan("space"),
      createButton("", "Add the text as a draft", add),
    ),
    ...failures.map((failure) => createElement("p", { className: "bad" }, failure)),
    rows.length > 0
      ? createTable(["Document", "State", ...numberHeadings], rows)
      : createNote("Put .txt files in the gold directory, or add the text of the Text tab. Each becomes a draft with the tagger's output, for you to correct."),
  );
}
