// Runs the highlighting grammar in the engine that VS Code uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));

// Returns the innermost scope of each token, by its text.
async function tokenizeLines(lines) {
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(readFileSync(new URL("../syntaxes/timesmith.json", import.meta.url), "utf8")),
  });
  const grammar = await registry.loadGrammar("source.timesmith");
  const scopes = {};
  let state = textmate.INITIAL;
  for (const line of lines) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    for (const token of tokens) scopes[line.slice(token.startIndex, token.endIndex)] = token.scopes.at(-1);
  }
  return scopes;
}

test("the grammar marks references in a string that continues on the next line", async () => {
  const scopes = await tokenizeLines(['RULENAME="a", EXTRACTION="%Day\\', '  @DATE" // note', 'PATTERN Open "x', "TABLE t"]);
  assert.equal(scopes["%Day"], "entity.name.class.timesmith");
  assert.equal(scopes["@DATE"], "entity.name.type.timesmith");
  assert.equal(scopes["// note"], "comment.line.double-slash.timesmith");
  assert.equal(scopes.TABLE, "keyword.other.timesmith");
});

test("the grammar marks layers, links and token patterns", async () => {
  const scopes = await tokenizeLines([
    "LAYER deals USES timex ON_DEMAND",
    "LINK PAYMENT (amount: MONEY, time: DATE|TIME?)",
    'RULENAME="a", EXTRACTION="{lemma=pay Tense!=Past} {}{0,4} {text=x", SCOPE="clause"',
  ]);
  for (const keyword of ["LAYER", "USES", "ON_DEMAND", "LINK"]) assert.equal(scopes[keyword], "keyword.other.timesmith");
  for (const type of ["PAYMENT", "MONEY", "TIME"]) assert.equal(scopes[type], "entity.name.type.timesmith");
  for (const field of ["amount", "lemma", "Tense"]) assert.equal(scopes[field], "variable.other.property.timesmith");
  assert.equal(scopes.deals, "entity.name.namespace.timesmith");
  assert.equal(scopes.SCOPE, "entity.other.attribute-name.timesmith");
});
