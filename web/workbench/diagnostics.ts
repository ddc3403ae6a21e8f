import type { Diagnostic } from "./calls";
import { createElement, createQuote, createSpan, formatCount, getById, renderMessage, replaceContent, shortenPath } from "./dom";
import type { RulesPane } from "./rules_pane";

const MAX_LISTED_COUNT = 100;

/** Dims the last results until the next ones come. */
export function markDiagnosticsStale(): void {
  getById("diagnostics").ariaBusy = "true";
}

/** Replaces the last status, which no longer describes the rules. */
export function showUnchecked(pane: RulesPane, reason: string): void {
  getById("diagnostics").ariaBusy = null;
  pane.setDiagnostics([]);
  replaceContent(getById("check-status"), createSpan("caution", `Not checked: ${reason}`));
  replaceContent(getById("diagnostic-list"));
}

/** Marks the diagnostics in the editor and lists them. `examples` is unknown until they have run. */
export function showDiagnostics(pane: RulesPane, diagnostics: Diagnostic[], examples?: { examples: number; failures: number }) {
  getById("diagnostics").ariaBusy = null;
  pane.setDiagnostics(diagnostics);
  const errors = diagnostics.filter((diagnostic) => diagnostic.severity === "error");
  const warnings = diagnostics.filter((diagnostic) => diagnostic.severity === "warning");
  const passed = examples && examples.examples - examples.failures;
  replaceContent(
    getById("check-status"),
    errors.length > 0 ? createSpan("bad", `✗ ${formatCount(errors.length, "error")}`) : createSpan("good", "✓ No errors"),
    warnings.length > 0 && createSpan("caution", formatCount(warnings.length, "warning")),
    !examples && errors.length === 0 && createSpan("faint", "running the examples…"),
    examples && examples.examples > 0 && createSpan("faint", `${passed} of ${formatCount(examples.examples, "example")} pass`),
  );
  const renderRow = (diagnostic: Diagnostic) =>
    createElement(
      "button",
      { onclick: () => pane.showSource(diagnostic) },
      createSpan(diagnostic.severity === "error" ? "bad" : "caution", diagnostic.code),
      createSpan(
        "message",
        createSpan("", ...renderMessage(diagnostic.message)),
        createSpan("faint", ...renderMessage(diagnostic.hint)),
        diagnostic.example && createSpan("faint", createQuote(diagnostic.example.document.text), ` gives ${diagnostic.example.gives}`),
      ),
      createSpan("faint", `${shortenPath(diagnostic.file)}:${diagnostic.line}`),
    );
  replaceContent(getById("diagnostic-list"), ...[...errors, ...warnings].slice(0, MAX_LISTED_COUNT).map((diagnostic) => createElement("li", {}, renderRow(diagnostic))));
}
