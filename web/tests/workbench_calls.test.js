// The calls behind the workbench's page, over HTTP on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { startServer } from "./support.js";

const RULES = 'RULENAME="fair", EXTRACTION="fair day", NORM_VALUE="now"\n';

const sharedServer = await startServer(["mine", "--gold", "gold"], {
  "mine/pack.rules": RULES,
  "gold/a.txt": "On fair day.",
  "private/secret.rules": "PRIVATE WORDS",
  "private/secret.txt": "PRIVATE WORDS",
});
after(() => sharedServer.stop());

/** @type {(server: {printedUrl: string}) => string} */
const getToken = (server) => new URL(server.printedUrl).searchParams.get("token") ?? "";

/**
 * Posts with the server's token, unless `headers` has another.
 * @param {{url: string, printedUrl: string}} server
 * @param {string} path
 * @param {unknown} body
 * @param {Record<string, string>} [headers]
 */
async function send(server, path, body, headers) {
  const response = await fetch(new URL(path, server.url), {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${getToken(server)}`, ...headers },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  return { status: response.status, json: () => JSON.parse(text) };
}

test("every workbench call needs the printed token, and /v1/tag needs none", async () => {
  const token = getToken(sharedServer);
  assert.match(token, /^[\da-f]{48}$/);
  const body = { path: "mine/planted.rules", text: "fair day", version: "" };
  for (const Authorization of ["", "Bearer", `Bearer ${token.slice(0, -1)}`, `Bearer ${token}0`, `Bearer ${"0".repeat(48)}`]) {
    for (const name of ["session", "open", "score", "save", "cancel", "unknown"])
      assert.equal((await send(sharedServer, `/workbench/${name}`, body, { Authorization })).status, 401, name);
    assert.equal((await send(sharedServer, "/v1/tag", body, { Authorization })).status, 200);
  }
  assert.ok(!existsSync(join(sharedServer.directory, body.path)));
  for (const path of ["", "main.js"]) assert.ok(!(await (await fetch(sharedServer.url + path)).text()).includes(token));
  await sharedServer.restart();
  assert.equal((await send(sharedServer, "/workbench/open", {}, { Authorization: `Bearer ${token}` })).status, 401);
  assert.equal((await send(sharedServer, "/workbench/open", {})).status, 200);
});

test("malformed calls get a 4xx", async () => {
  for (const body of [[], { edits: 1, text: "" }, { edits: [{ path: 1 }], text: "" }, { text: "ab", begin: 1, end: 9 }])
    assert.equal((await send(sharedServer, "/workbench/explain", body)).status, 400);
  assert.equal((await send(sharedServer, "/workbench/open", {}, { "Content-Type": "text/plain" })).status, 415);
});

test("corrected gold with an unknown or duplicate id is rejected", async () => {
  const annotation = { id: "x", begin: 3, end: 7, type: "DATE", value: "", attributes: {}, arguments: {} };
  const link = { id: "l", type: "NEAR", attributes: {}, arguments: { from: "y" } };
  /** @type {(gold: object) => Promise<string>} */
  const getError = async (gold) => (await send(sharedServer, "/workbench/align", { name: "a.txt", gold })).json().error;
  assert.equal(await getError({ annotations: [annotation], links: [link] }), "'from' refers to the unknown annotation id 'y'");
  assert.equal(await getError({ annotations: [annotation, annotation], links: [] }), "duplicate annotation id 'x'");
});

test("a cancelled call stops on the server", async () => {
  const edits = [{ path: "mine/pack.rules", text: String.raw`RULENAME="slow", EXTRACTION="(\w+ ?)+(?= fiscal)", NORM_VALUE="now"` }];
  const running = send(sharedServer, "/workbench/profile", { id: "slow", edits, text: "word after word ".repeat(100_000), unlimited: true });
  while ((await send(sharedServer, "/workbench/progress", { call: "slow" })).json().fraction < 0.2);
  await send(sharedServer, "/workbench/cancel", { call: "slow" });
  assert.match((await running).json().error, /cancelled/);

  // A cancellation may also arrive before its call.
  for (const name of ["check", "tag", "why-not"]) {
    await send(sharedServer, "/workbench/cancel", { call: name });
    const response = await send(sharedServer, `/workbench/${name}`, { id: name, edits, text: "some words", begin: 0, end: 4 });
    assert.match(response.json().error, /cancelled/, name);
  }
});

test("nothing outside its directories is read or written", async () => {
  symlinkSync("../private", join(sharedServer.directory, "mine/link"));
  symlinkSync("../private/made.rules", join(sharedServer.directory, "mine/dangling"));
  symlinkSync("../private/secret.txt", join(sharedServer.directory, "gold/link.txt"));
  for (const path of ["/../private/secret.txt", "/%2e%2e/private/secret.txt", "/main.js/../../stdlib/prelude.rules"]) {
    // Unlike fetch, this does not normalize the path.
    const [response] = await once(get(sharedServer.url, { path }), "response");
    assert.equal(response.resume().statusCode, 404, path);
  }
  const outside = ["private/made.rules", "mine/../private/made.rules", join(sharedServer.directory, "private/made.rules"), "mine/link/made.rules"];
  for (const path of [...outside, "mine/dangling", "mine/run.sh", "mine/run.sh\0.rules"])
    assert.equal((await send(sharedServer, "/workbench/save", { path, text: "", version: "" })).status, 403, path);
  assert.equal((await send(sharedServer, "/workbench/save", { lang: "en", path: "mine/a.rules", text: "", version: "" })).status, 403);
  assert.equal((await send(sharedServer, "/workbench/add-document", { name: "../private/made", text: "" })).status, 400);
  for (const name of ["../private/secret.txt", "link.txt"]) assert.equal((await send(sharedServer, "/workbench/align", { name })).status, 404);
  assert.equal((await send(sharedServer, "/workbench/open", { lang: "../private" })).status, 404);
  for (const text of ['EXTENDS "../private"', 'EXTENDS "./link"', 'IMPORT "link/secret"', 'WORDS W FROM "link/secret.txt"']) {
    const response = await send(sharedServer, "/workbench/tag", { text: "", edits: [{ path: "mine/pack.rules", text }] });
    assert.deepEqual(response.json().diagnostics.map((/** @type {{file: string}} */ diagnostic) => diagnostic.file), [join(sharedServer.directory, "mine/pack.rules")], text);
  }
  for (const name of ["private/made.rules", "private/made.tml", "mine/run.sh"]) assert.ok(!existsSync(join(sharedServer.directory, name)));
});

test("of two saves from one version only one succeeds, and the API follows it", async () => {
  const [{ path, version }] = (await send(sharedServer, "/workbench/open", {})).json().files;
  const words = ["market", "wash"];
  const saves = words.map((word) => send(sharedServer, "/workbench/save", { path, version, text: RULES.replace("fair day", `${word} day`) }));
  const statuses = (await Promise.all(saves)).map(({ status }) => status);
  assert.deepEqual([...statuses].sort(), [200, 409]);
  const { timexes } = (await send(sharedServer, "/v1/tag", { text: "fair day, market day, wash day" })).json();
  assert.deepEqual(timexes.map((/** @type {{text: string}} */ timex) => timex.text), [`${words[statuses.indexOf(200)]} day`]);
});

test("the API follows a change on disk, and a new parent outside the pack names its cause", async (context) => {
  const server = await startServer(["mine"], { "mine/pack.rules": RULES, "base/pack.rules": RULES });
  context.after(() => server.stop());
  server.write("mine/pack.rules", RULES.replace("fair day", "rent day"));
  assert.equal((await send(server, "/v1/tag", { text: "on rent day" })).json().timexes.length, 1);
  const edits = [{ path: "mine/pack.rules", text: 'EXTENDS "../base"' }];
  assert.match((await send(server, "/workbench/tag", { text: "", edits })).json().diagnostics[0].hint, /save, and restart/);
});

test("a UTF-16 rule file can be saved, once for each version", async (context) => {
  const wide = await startServer(["mine"], { "mine/pack.rules": RULES });
  context.after(() => wide.stop());
  writeFileSync(join(wide.directory, "mine/pack.rules"), `\uFEFF${RULES}`, "utf16le");
  const [{ path, version }] = (await send(wide, "/workbench/open", {})).json().files;
  for (const status of [200, 409]) assert.equal((await send(wide, "/workbench/save", { path, version, text: RULES })).status, status);
});

test("a text becomes a draft once, whatever characters it has", async () => {
  const edits = [{ path: "mine/pack.rules", text: RULES }];
  const add = () => send(sharedServer, "/workbench/add-document", { name: "één", text: "\u0001\r\n fair day", edits });
  const { gold, draft } = (await send(sharedServer, "/workbench/align", (await add()).json())).json();
  assert.deepEqual([gold.timexes[0].begin, gold.timexes[0].text, draft], [4, "fair day", true]);
  assert.equal((await add()).status, 409);
});
