// Drives `timesmith lsp` through Microsoft's own client library.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import protocol from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

const WORDS = `// A day of the tide.
PATTERN Day
  "netday" = weekday(1)
  "saltday" = weekday(5)
`;
const MAIN = `RULENAME="day",
  EXTRACTION="(🎻é )?%Day( (?<n>\\d))?",
  NORM_VALUE="Day + (number(n) ?? 0) * week",
  EXAMPLE="on [Netday]" = 2022-05-16
`;

async function startEditor(context, { file = "main.rules", text = MAIN, prepare, spellUri = (uri) => uri } = {}) {
  const directory = join(realpathSync(mkdtempSync(join(tmpdir(), "timesmith-"))), "my päck");
  mkdirSync(directory);
  if (prepare) prepare(directory);
  else for (const [name, content] of [["words.rules", WORDS], ["main.rules", MAIN]]) writeFileSync(join(directory, name), content);
  const server = spawn(process.env.TIMESMITH, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = protocol.createProtocolConnection(server.stdout, server.stdin);
  const uriOf = (name) => pathToFileURL(join(directory, name)).href;
  const uri = spellUri(uriOf(file));
  let onDiagnostics = () => {};
  connection.onNotification("textDocument/publishDiagnostics", (params) => params.uri === uri && onDiagnostics(params.diagnostics));
  connection.listen();
  const { capabilities } = await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  context.after(async () => {
    await connection.sendRequest("shutdown");
    const exit = once(server, "exit");
    await connection.sendNotification("exit");
    assert.deepEqual(await exit, [0, null]);
    connection.dispose();
    rmSync(join(directory, ".."), { recursive: true });
  });

  const editor = {
    capabilities,
    uriOf,
    document: TextDocument.create(uri, "timesmith", 1, text),
    // Resolves to the next diagnostics that are published for the file.
    type(next) {
      editor.document = TextDocument.create(uri, "timesmith", editor.document.version + 1, next);
      connection.sendNotification("textDocument/didChange", { textDocument: { uri, version: editor.document.version }, contentChanges: [{ text: next }] });
      return new Promise((resolve) => (onDiagnostics = resolve));
    },
    close() {
      connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
      return new Promise((resolve) => (onDiagnostics = resolve));
    },
    request: (method, params) => connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, ...params }),
    // With the cursor just after the first occurrence of `part`.
    requestAfter: (part, method, params) =>
      editor.request(method, { position: editor.document.positionAt(editor.document.getText().indexOf(part) + part.length), ...params }),
    applyEdits: (edits) => TextDocument.applyEdits(editor.document, edits),
    async applyQuickFix(diagnostic, title) {
      const actions = await editor.request("codeAction", { range: diagnostic.range, context: { diagnostics: [diagnostic] } });
      return editor.applyEdits(actions.find((action) => action.title === title).edit.changes[uri]);
    },
  };
  await connection.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId: "timesmith", version: 1, text } });
  return editor;
}

// Returns the type of each semantic token, by its text.
async function getTokenTypes(editor) {
  const { data } = await editor.request("semanticTokens/full");
  const tokenTypes = {};
  for (let i = 0, line = 0, character = 0; i < data.length; i += 5) {
    character = data[i] === 0 ? character + data[i + 1] : data[i + 1];
    line += data[i];
    const text = editor.document.getText({ start: { line, character }, end: { line, character: character + data[i + 2] } });
    tokenTypes[text] = editor.capabilities.semanticTokensProvider.legend.tokenTypes[data[i + 3]];
  }
  return tokenTypes;
}

test("a misspelt name is marked in UTF-16 units, and its fix clears it", async (context) => {
  const editor = await startEditor(context);
  const [diagnostic] = await editor.type(MAIN.replace("%Day", "%Dya"));
  assert.equal(editor.document.getText(diagnostic.range), "%Dya");
  assert.equal(diagnostic.code, "E004 unknown_name");
  const fixed = await editor.applyQuickFix(diagnostic, "Change to Day");
  assert.equal(fixed, MAIN);
  assert.deepEqual(await editor.type(fixed), []);
});

test("a warning can be fixed or allowed", async (context) => {
  const editor = await startEditor(context);
  const [warning] = await editor.type(MAIN.replace("🎻é ", "🎻é. "));
  assert.match(warning.message, /Example: /);
  assert.match(await editor.applyQuickFix(warning, "Escape the dot"), /🎻é\\\. /);
  assert.deepEqual(await editor.type(await editor.applyQuickFix(warning, "Allow unescaped_dot here")), []);
});

test("each example has an inlay hint, and a failing one can take the new result", async (context) => {
  const editor = await startEditor(context);
  const failing = MAIN.replace("05-16\n", '05-17,\n  EXAMPLE="[Saltday]" = 2022-05-13,\n  EXAMPLE="[Saltday]" = 2000\n');
  const [failure] = await editor.type(failing);
  const hints = await editor.request("inlayHint", { range: { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } } });
  assert.deepEqual(hints.map((hint) => [hint.position.line, hint.label]), [[3, "✗ fails"], [4, "✓"], [5, "✗ fails"]]);
  assert.equal(await editor.applyQuickFix(failure, "Update the expected result"), failing.replace("05-17", "05-16"));
});

test("names lead to their definitions, uses and samples", async (context) => {
  const editor = await startEditor(context);
  assert.deepEqual(await editor.requestAfter("%Da", "definition"), [
    { uri: editor.uriOf("words.rules"), range: { start: { line: 1, character: 8 }, end: { line: 1, character: 11 } } },
  ]);
  const uses = await editor.requestAfter("%Da", "references", { context: { includeDeclaration: false } });
  assert.deepEqual(uses.map((use) => editor.document.getText(use.range)), ["Day", "Day"]);
  assert.match((await editor.requestAfter("%Da", "hover")).contents.value, /A day of the tide.\n"netday" = in some week, weekday 1/);
  assert.match((await editor.requestAfter('="da', "hover")).contents.value, /gives \[.*\] DATE 2022-/);
  assert.equal((await editor.requestAfter("numb", "hover")).contents.value, "number(Text) -> Number");
  assert.deepEqual((await editor.request("documentSymbol")).map((symbol) => symbol.name), ["day"]);
});

test("renaming changes every use, or is rejected", async (context) => {
  const editor = await startEditor(context);
  const { changes } = await editor.requestAfter("%Da", "rename", { newName: "Tide" });
  assert.equal(editor.applyEdits(changes[editor.document.uri]), MAIN.replace("%Day", "%Tide").replace('"Day', '"Tide'));
  assert.equal(changes[editor.uriOf("words.rules")].length, 1);
  const capture = await editor.requestAfter("number(n", "rename", { newName: "count" });
  assert.equal(editor.applyEdits(capture.changes[editor.document.uri]), MAIN.replace("<n>", "<count>").replace("(n)", "(count)"));
  await assert.rejects(editor.requestAfter("%Da", "rename", { newName: "n" }), /already in use/);
  editor.type('IMPORT "stdlib/words"\nPATTERN MonthName "thaw" = 3\n');
  await assert.rejects(editor.requestAfter("MonthN", "rename", { newName: "Moon" }), /outside this pack/);
});

test("completion works in a half-typed file", async (context) => {
  const editor = await startEditor(context);
  for (const [typed, expected] of [
    ['RULENAME="x", EXTRACTION="é (%D', "Day"],
    ['RULENAME="x",\n  EXTRACTION="@DU', "DURATION"],
    ['RULENAME="x",\n  EXTRACTION="(?<tide>a)",\n  NORM_VALUE="number(t', "tide"],
    ['PATTERN P\n  "%Day" = nex', "next"],
    ['RULENAME="x",\n  COU', "COUNTEREXAMPLE"],
    ['IMPORT "stdlib/', "stdlib/dates"],
    ['IMPORT "stdlib/words"\nPATTERN Mon', "MonthName"],
    ["SETTING news.d", "news.direction"],
  ]) {
    editor.type(typed);
    const item = (await editor.requestAfter(typed, "completion")).find(({ label }) => label === expected);
    assert.ok(item, typed);
    assert.ok(expected.startsWith(editor.document.getText(item.textEdit.range)), typed);
  }
});

test("every prefix of a file gets responses", async (context) => {
  const editor = await startEditor(context);
  for (let characters = [...MAIN]; characters.length > 0; characters = characters.slice(0, -1)) {
    const typed = characters.join("");
    editor.type(typed);
    for (const method of ["hover", "definition", "completion", "documentSymbol", "formatting", "inlayHint"]) await editor.requestAfter(typed, method);
    assert.equal((await editor.request("semanticTokens/full")).data.length % 5, 0);
  }
});

test("formatting and semantic tokens", async (context) => {
  const editor = await startEditor(context, { text: MAIN.replace("\n  NORM", " NORM").replace(" * ", "*") });
  assert.equal(editor.applyEdits(await editor.request("formatting", { options: { tabSize: 2, insertSpaces: true } })), MAIN);
  const tokenTypes = await getTokenTypes(editor);
  assert.deepEqual([tokenTypes["%Day"], tokenTypes.number, tokenTypes['"(🎻é )?']], ["class", "function", "regexp"]);
});

test("requests are rejected before initialize and after shutdown", async () => {
  const server = spawn(process.env.TIMESMITH, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = protocol.createProtocolConnection(server.stdout, server.stdin);
  const published = [];
  connection.onNotification("textDocument/publishDiagnostics", (params) => published.push(params));
  connection.listen();
  const { ServerNotInitialized, InvalidRequest, InvalidParams } = protocol.ErrorCodes;
  const textDocument = { uri: "untitled:early", languageId: "timesmith", version: 1, text: "RULENAME=" };
  const requestSymbols = () => connection.sendRequest("textDocument/documentSymbol", { textDocument });
  const initialize = () => connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  try {
    await connection.sendNotification("textDocument/didOpen", { textDocument });
    await assert.rejects(requestSymbols(), { code: ServerNotInitialized });
    await assert.rejects(connection.sendRequest("shutdown"), { code: ServerNotInitialized });
    await initialize();
    await assert.rejects(initialize(), { code: InvalidRequest });
    await assert.rejects(requestSymbols(), /untitled:early is not open/);
    await assert.rejects(connection.sendRequest("textDocument/hover", {}), { code: InvalidParams });
    await connection.sendRequest("shutdown");
    await connection.sendNotification("textDocument/didOpen", { textDocument });
    for (const request of [requestSymbols, initialize, () => connection.sendRequest("shutdown")])
      await assert.rejects(request(), { code: InvalidRequest });
    assert.deepEqual(published, []);
    const exit = once(server, "exit");
    await connection.sendNotification("exit");
    assert.deepEqual(await exit, [0, null]);
  } finally {
    connection.dispose();
    server.kill();
  }
});

for (const prefix of ["file:/", "file://localhost/", "FILE://LocalHost/"]) {
  test(`a URI that starts with ${prefix} names a file of its pack`, async (context) => {
    const editor = await startEditor(context, { spellUri: (uri) => uri.replace("file:///", prefix) });
    assert.equal((await editor.requestAfter("%Da", "definition"))[0].uri, editor.uriOf("words.rules"));
    const [diagnostic] = await editor.type(MAIN.replace("%Day", "%Dya"));
    assert.equal(await editor.applyQuickFix(diagnostic, "Change to Day"), MAIN);
  });
}

for (const uri of ["untitled:Untitled-1", "file://other-host/rules/main.rules"]) {
  test(`${uri} is a pack of its own`, async (context) => {
    const text = `EXTENDS "en"\n${WORDS.replace("Day", "Tide")}${MAIN.replaceAll("Day", "Tide")}`;
    const editor = await startEditor(context, { text, spellUri: () => uri });
    assert.deepEqual((await editor.requestAfter("%Ti", "definition")).map((location) => location.uri), [uri]);
    assert.deepEqual((await editor.request("inlayHint")).map((hint) => hint.label), ["✓"]);
    const [diagnostic] = await editor.type(text.replace("%Tide", "%Tied"));
    assert.equal(await editor.applyQuickFix(diagnostic, "Change to Tide"), text);
    assert.deepEqual(await editor.close(), []);
  });
}

for (const lineEnd of ["\r", "\r\n"]) {
  test(`positions and edits follow the line end ${JSON.stringify(lineEnd)}`, async (context) => {
    const convert = (text) => text.replaceAll("\n", lineEnd);
    const text = convert(MAIN);
    const editor = await startEditor(context, { text, prepare: (directory) => writeFileSync(join(directory, "words.rules"), convert(WORDS)) });
    assert.deepEqual((await editor.requestAfter("%Da", "definition"))[0].range.start, { line: 1, character: 8 });
    assert.match((await editor.requestAfter("%Da", "hover")).contents.value, /^A day of the tide.\n/);
    const { changes } = await editor.requestAfter("number(n", "rename", { newName: "count" });
    assert.equal(editor.applyEdits(changes[editor.document.uri]), text.replace("<n>", "<count>").replace("(n)", "(count)"));
    assert.deepEqual((await editor.request("inlayHint"))[0].position, { line: 3, character: MAIN.split("\n")[3].length });

    const [warning] = await editor.type(text.replace("🎻é ", "🎻é. "));
    assert.equal(editor.document.getText(warning.range), ".");
    assert.ok((await editor.applyQuickFix(warning, "Allow unescaped_dot here")).includes(convert("\n  // allow: unescaped_dot\n  EXTRACTION")));
    editor.type(convert(MAIN.replace("\n  NORM", " NORM")));
    assert.equal(editor.applyEdits(await editor.request("formatting", { options: { tabSize: 2, insertSpaces: true } })), text);
  });
}

test("a HeidelTime directory is served too", async (context) => {
  const original = new URL("../../../tests/heideltime/tidal", import.meta.url);
  const file = "rules/resources_rules_setrules.txt";
  const text = readFileSync(`${original.pathname}/${file}`, "utf8");
  const editor = await startEditor(context, { file, text, prepare: (directory) => cpSync(original, directory, { recursive: true }) });
  assert.equal((await editor.requestAfter("%reUn", "definition"))[0].uri, editor.uriOf("repattern/resources_repattern_reUnit.txt"));
  const diagnostics = await editor.type(text.replace("%reUnit", "%reUnti"));
  assert.match(diagnostics[0].message, /did you mean `reUnit`/);
});

const DEALS = `// Money that changes hands.
LAYER deals
DOMAIN legal
SETTING legal.direction = future
TYPE MONEY -> Number (currency)
LINK PAYMENT (amount: MONEY, other: MONEY?)
LAYER audit USES deals

RULENAME="dollars", TYPE="MONEY", EXTRACTION="{text=$} (?<n>\\d)", NORM_VALUE="number(n)",
  NORM_CURRENCY="'USD'"
RULENAME="payment", LINK="PAYMENT", EXTRACTION="paid (?<amount>@MONEY)", DOMAIN="news, legal",
  NORM_OTHER="previous(MONEY, sentence)", WHERE="amount > 0",
  EXAMPLE="paid [$5]" IN legal = MONEY 5 currency=USD; PAYMENT(amount=1)
`;
const startDealsEditor = (context, text = DEALS) => startEditor(context, { text, prepare() {} });

test("layers, types, link types and domains can be renamed", async (context) => {
  const editor = await startDealsEditor(context);
  for (const [cursor, name, newName] of [
    ["USES dea", "deals", "trades"],
    ["previous(MON", "MONEY", "SUM"],
    ['LINK="PAY', "PAYMENT", "TRANSFER"],
    ["IN leg", "legal", "court"],
  ]) {
    const { changes } = await editor.requestAfter(cursor, "rename", { newName });
    const renamed = editor.applyEdits(changes[editor.document.uri]);
    assert.equal(renamed, DEALS.replaceAll(name, newName));
    editor.type(renamed);
    assert.deepEqual((await editor.request("inlayHint")).map((hint) => hint.label), ["✓"]);
    editor.type(DEALS);
  }
  await assert.rejects(editor.requestAfter("USES dea", "rename", { newName: "audit" }), /already in use/);
  await assert.rejects(editor.requestAfter("USES dea", "rename", { newName: "Deals" }), /lowercase/);
  await assert.rejects(editor.requestAfter('"new', "rename", { newName: "press" }), /built in/);
  await assert.rejects(editor.requestAfter("(?<amo", "rename", { newName: "sum" }), /role/);
});

test("definitions, hover and tokens come from the schema", async (context) => {
  const editor = await startDealsEditor(context);
  for (const [cursor, line] of [["USES dea", 1], ["IN leg", 2], ["NORM_CUR", 4], ['LINK="PAY', 5], ["NORM_OTH", 5]])
    assert.deepEqual((await editor.requestAfter(cursor, "definition")).map(({ range }) => range.start.line), [line], cursor);
  for (const [cursor, expected] of [
    ["USES dea", "Money that changes hands.\nLAYER deals\ntypes: MONEY, PAYMENT"],
    ["@MON", "TYPE MONEY -> Number (currency: Text), in the layer deals"],
    ['LINK="PAY', "LINK PAYMENT (amount: MONEY, other: MONEY?), in the layer deals"],
    ["NORM_OTH", "other: MONEY?"],
    ["previ", "previous(types, scope) -> Annotation"],
    ["{te", "the token's exact text"],
  ])
    assert.equal((await editor.requestAfter(cursor, "hover")).contents.value, expected);
  assert.deepEqual((await editor.request("documentSymbol")).map(({ name }) => name), ["deals", "legal", "MONEY", "PAYMENT", "audit", "dollars", "payment"]);
  const tokenTypes = await getTokenTypes(editor);
  assert.deepEqual(["LAYER", "USES", "audit", "PAYMENT", "other", "text"].map((text) => tokenTypes[text]), ["keyword", "keyword", "namespace", "type", "property", "property"]);
});

test("completion offers the schema and the model's values", async (context) => {
  const valid = `IMPORT "stdlib/models/en"\n${DEALS}`;
  const editor = await startDealsEditor(context, valid);
  await editor.request("documentSymbol");
  for (const [typed, expected, absent] of [
    ['RULENAME="x", LINK="PAYMENT",\n  NORM_', "NORM_OTHER", "NORM_MOD"],
    ['RULENAME="x", TYPE="MONEY", NORM_', "NORM_CURRENCY", "NORM_OTHER"],
    ['RULENAME="x",\n  NORM_', "NORM_MOD", "NORM_CURRENCY"],
    ['RULENAME="x", LINK="P', "PAYMENT", "MONEY"],
    ['RULENAME="x", LINK="PAYMENT", WHERE="ot', "other", "currency"],
    ['RULENAME="x", SCOPE="c', "clause", "document"],
    ['RULENAME="x", DOMAIN="news, l', "legal", "deals"],
    ['RULENAME="x", NORM_OTHER="nearest(DATE or M', "MONEY", "day"],
    ['RULENAME="x", NORM_OTHER="nearest(DATE, d', "document", "paragraph"],
    ['RULENAME="x", EXTRACTION="a {pos=VERB T', "Tense", "VERB"],
    ['RULENAME="x", EXTRACTION="{pos=VERB|N', "NOUN", "lemma"],
    ['RULENAME="x", EXTRACTION="{Tense=P', "Past", "NOUN"],
    ['RULENAME="x", EXTRACTION="@{M', "MONEY", "lemma"],
    ["LAYER x USES timex, d", "deals", "legal"],
    ["LAYER x O", "ON_DEMAND", "deals"],
    ["LINK X (a: DATE|M", "MONEY", "PAYMENT"],
    ["SETTING legal.r", "legal.reference", "deals"],
  ]) {
    editor.type(valid + typed);
    const labels = (await editor.requestAfter(valid + typed, "completion")).map(({ label }) => label);
    assert.ok(labels.includes(expected) && !labels.includes(absent), `${typed}: ${labels}`);
  }
});

test("every prefix of a file with layers gets responses", async (context) => {
  const editor = await startDealsEditor(context);
  for (let length = DEALS.length; length > 0; length -= 2) {
    const typed = DEALS.slice(0, length);
    editor.type(typed);
    for (const method of ["hover", "definition", "completion", "formatting"]) await editor.requestAfter(typed, method);
    assert.equal((await editor.request("semanticTokens/full")).data.length % 5, 0);
  }
});
