// The server, over HTTP on loopback.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { program, startServer } from "./support.js";

const FRIDAY = { id: "a", text: "🎻 It shut on Friday.", dct: "2021-03-10" };

const api = await startServer(["--api-only", "--max-request", "1000000", "--allow-host", "tagger.test"]);
after(() => api.stop());

/**
 * Unlike fetch, this leaves the path and the headers as they are.
 * @param {{url: string}} server
 * @param {string} path
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 */
async function send(server, path, body, headers) {
  const method = body === undefined ? "GET" : "POST";
  const sent = request(server.url, { path, method, headers: { "Content-Type": "application/json", ...headers } });
  sent.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  const [response] = await once(sent, "response");
  let text = "";
  for await (const part of response.setEncoding("utf8")) text += part;
  return { status: response.statusCode, text, json: () => JSON.parse(text) };
}

/** @type {(server: {url: string}) => import("node:net").Socket} */
const openSocket = (server) => connect(Number(new URL(server.url).port), "127.0.0.1");

async function assertStillTags() {
  assert.equal((await send(api, "/v1/tag", FRIDAY)).json().timexes[0].value, "2021-03-05");
}

test("one document, a list and JSON Lines give what `tag` gives", async () => {
  const documents = [FRIDAY, { id: 7, text: "am 3. Mai 2020", lang: "de" }, { text: "In 1990 and that May.", domain: "narrative" }];
  const lines = documents.map((item) => JSON.stringify(item)).join("\n");
  const printed = api.run(["tag", "--input", "jsonl", "-"], lines).trim().split("\n").map((line) => JSON.parse(line));
  const expected = printed.map((item, i) => ({ ...item, id: ["a", 7, 3][i] }));
  assert.deepEqual(expected.map((item) => item.timexes.at(-1).value), ["2021-03-05", "2020-05-03", "1990-05"]);

  assert.deepEqual((await send(api, "/v1/tag", JSON.stringify(FRIDAY, null, 2))).json(), expected[0]);
  assert.deepEqual((await send(api, "/v1/tag", documents)).json(), expected);
  const { text } = await send(api, "/v1/tag", lines, { "Content-Type": "application/x-ndjson" });
  assert.deepEqual(text.trim().split("\n").map((line) => JSON.parse(line)), expected);
  assert.deepEqual((await send(api, "/v1/tag", [])).json(), []);
});

test("a bad document in a batch costs only itself, and an unknown language gets a warning", async () => {
  const [bad, odd, unknown] = (await send(api, "/v1/tag", [{ id: "x" }, 5, { ...FRIDAY, lang: "qqq" }])).json();
  assert.deepEqual(bad, { id: "x", error: '"text" is missing', code: "invalid_input" });
  assert.deepEqual(Object.keys(odd), ["id", "error", "code"]);
  assert.equal(unknown.timexes.length, 1);
  assert.equal(unknown.warning, "no pack for qqq: tagged as en");
  assert.deepEqual(Object.keys((await send(api, "/v1/tag", { ...FRIDAY, lang: "und" })).json()), ["id", "lang", "domain", "timexes"]);
});

test("an element that is not valid JSON costs only itself", async () => {
  const good = '{"id": "good", "text": "\\\\\\"]}, in 1999 \\\\", "score": NaN, "dct": NaN}';
  const badElements = [
    "NaN",
    "-Infinity",
    '"in 1999"',
    '{"text": NaN}',
    '{"text": "caf\xe9"}',
    '{"text": "a\u0001b"}',
    '{"text": "\\q"}',
    '{"text" "a"}',
    "[".repeat(200_000) + "]".repeat(200_000),
  ];
  for (const bad of badElements) {
    const results = (await send(api, "/v1/tag", Buffer.from(`[${good},\n ${bad} , ${good}]`, "latin1"))).json();
    const goodKeys = ["id", "lang", "domain", "timexes"];
    assert.deepEqual(results.map(Object.keys), [goodKeys, ["id", "error", "code"], goodKeys], bad.slice(0, 20));
    assert.deepEqual([results[1].id, results[2].timexes[0].value], [2, "1999"]);
  }
});

test("numeric ids keep their spelling in a list", async () => {
  const ids = ["2.50", "1e3", "-0.0", "123456789012345678901234567890"];
  const { text } = await send(api, "/v1/tag", `[${ids.map((id) => `{"id": ${id}, "text": ""}`)}]`);
  assert.deepEqual(text.match(/(?<="id": )[^,]+/g), ids);
});

test("a creation time may be spelled as for the command", async () => {
  const dcts = [1615386600, "20210310.0", "Wed, 10 Mar 2021 14:30:00 +0100", "March 10, 2021"];
  const documents = [...dcts.map((dct) => ({ text: "yesterday", dct })), { text: "wczoraj", lang: "pl", dct: "10 marca 2021" }];
  for (const result of (await send(api, "/v1/tag", documents)).json()) assert.equal(result.timexes[0].value, "2021-03-09");
  assert.match((await send(api, "/v1/tag", { text: "", dct: "03/04/2021" })).json().error, /03\/04\/2021.*use an ISO date/);
});

test("the OpenAPI file's example is true, and it describes each key", async () => {
  const { paths, components } = (await send(api, "/v1/openapi.json")).json();
  const { requestBody, responses } = paths["/v1/tag"].post;
  const result = (await send(api, "/v1/tag", requestBody.content["application/json"].example)).json();
  assert.deepEqual({ ...result.timexes[0], ...responses[200].content["application/json"].example.timexes[0] }, result.timexes[0]);
  const rich = (await send(api, "/v1/tag", { ...FRIDAY, text: "From early May to June, on Friday, every week." })).json();
  for (const key of rich.timexes.flatMap(Object.keys)) assert.ok(key in components.schemas.Annotation.properties, key);
});

test("the example of the first release runs", async () => {
  const command = readFileSync(new URL("../../tests/released/0.1/examples/curl.txt", import.meta.url), "utf8");
  const [, path = "", body] = /^curl localhost:8420(\S+) -d '(.*)'/.exec(command) ?? [];
  // This is the Content-Type of `curl -d`.
  const response = await send(api, path, body, { "Content-Type": "application/x-www-form-urlencoded" });
  assert.equal(response.json().timexes[0].value, "2021-03-05");
});

test("layers, links, domains and the schema of a pack", async (context) => {
  const pack = fileURLToPath(new URL("../../tests/packs/deals", import.meta.url));
  const server = await startServer([pack, "--api-only", "--threads", "1"]);
  context.after(() => server.stop());
  const document = { id: "a", text: "Zoë paid $8.2bn in Athens, due after 3 May 2021.", domain: "legal" };
  const printed = server.run(["tag", "--pack", pack, "--layers", "sites", "--input", "jsonl", "-"], JSON.stringify(document));
  const response = await send(server, "/v1/tag?layers=timex%2Csites&unknown", document);
  assert.equal(response.text, printed);
  const result = response.json();
  assert.equal(result.annotations[0].fee, 0.082);
  assert.deepEqual(result.links[0].arguments, { amount: "a1", time: "t1" });

  /** @type {(path: string) => Promise<string[]>} */
  const listTypes = async (path) => (await send(server, path, document)).json().annotations.map((/** @type {{type: string}} */ { type }) => type);
  assert.deepEqual(await listTypes("/v1/tag?layers=sites&layers=timex"), ["MONEY", "SITE", "DEADLINE"]);
  assert.deepEqual(await listTypes("/v1/tag"), ["MONEY", "DEADLINE"]);
  assert.match((await send(server, "/v1/tag?layers=casualty", document)).json().warning, /'casualty' is empty/);

  assert.equal((await send(server, "/v1/tag", { ...FRIDAY, text: "On Friday", domain: "legal" })).json().timexes[0].value, "2021-03-12");

  const schema = (await send(server, "/v1/schema")).json();
  assert.deepEqual(schema.layers[1], { name: "deals", uses: ["timex"], on_demand: false });
  assert.deepEqual(schema.link_types[0].roles[1], { name: "time", targets: ["DATE", "TIME"], optional: true });
  assert.equal(schema.domains.at(-1), "legal");

  const { schemas } = (await send(server, "/v1/openapi.json")).json().components;
  for (const [name, object] of Object.entries({ Result: result, Schema: schema, Layer: schema.layers[0], Type: schema.types[0], LinkType: schema.link_types[0] }))
    for (const key of Object.keys(object)) assert.ok(key in schemas[name].properties, `${name}.${key}`);
});

test("an error has a code", async () => {
  /** @type {[string, unknown, number, string][]} */
  const cases = [
    ["/v1/tag?layers=nonesuch", [], 400, "invalid_argument"],
    ["/v1/tag", "[", 400, "invalid_input"],
    ["/v1/schema?lang=qqq", undefined, 404, "not_found"],
    ["/v1/schema", {}, 405, "invalid_input"],
  ];
  for (const [path, body, status, code] of cases) {
    const response = await send(api, path, body);
    assert.deepEqual([response.status, response.json().code], [status, code], path);
  }
  assert.equal((await send(api, "/v1/schema?lang=de")).json().types[0].name, "DATE");
});

test("malformed and oversized requests get a 4xx, and the server goes on", async () => {
  /** @type {[unknown, number, RegExp, Record<string, string>?][]} */
  const cases = [
    ["", 400, /must be a JSON object/],
    ['{"text": ', 400, /must be a JSON object/],
    ["[{]", 400, /not JSON/],
    ["[".repeat(200_000), 400, /not JSON/],
    ['[{"text": "a"} {"text": "b"}]', 400, /expected ',' or ']' at byte 15/],
    ['[{"text": "a"},]', 400, /not JSON/],
    ['[{"text": "a\\"}]', 400, /closing quote/],
    ["[] []", 400, /not JSON/],
    [{ text: 5 }, 400, /text/],
    [{ text: "", dct: "soon" }, 400, /soon/],
    [{ text: "a", tokens: [[0, 9]] }, 400, /tokens/],
    [Buffer.from('{"text": "\xff"}', "latin1"), 400, /UTF-8/],
    [{ text: "x".repeat(3_000_000) }, 413, /Too Large/],
    [{ text: "x".repeat(1_000_100) }, 413, /Too Large/, { "Transfer-Encoding": "chunked" }],
  ];
  for (const [body, status, message, headers] of cases) {
    const response = await send(api, "/v1/tag", body, headers);
    assert.equal(response.status, status, response.text);
    assert.match(response.text, message);
  }
  assert.equal((await send(api, "/v1/tag")).status, 405);
  for (const bytes of ["no request at all\r\n\r\n", "GET / HTTP/1.0\r\n\r\n", "POST /v1/tag HTTP/1.1\r\nContent-Length: -4\r\n\r\n"]) {
    const socket = openSocket(api);
    socket.write(bytes);
    assert.match(String(await once(socket, "data")), /^HTTP\/1\.\d 400/, bytes);
    socket.destroy();
  }
  await assertStillTags();
});

test("clients that are idle, or that disconnect, block no request", async () => {
  const body = JSON.stringify({ text: "on Friday ".repeat(50_000) });
  const idle = Array.from({ length: 40 }, () => openSocket(api));
  for (const socket of idle) socket.write("POST /v1/tag HTTP/1.1\r\n");
  const leaving = openSocket(api);
  await new Promise((resolve) => leaving.write(`POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`, resolve));
  leaving.destroy();
  await assertStillTags();
  for (const socket of idle) socket.destroy();
});

test("another site's page cannot use it", async () => {
  /** @type {[Record<string, string>, number][]} */
  const cases = [
    [{ Host: "rebound.test" }, 403],
    [{ Host: "localhost.rebound.test:80" }, 403],
    [{ Origin: "http://other.test" }, 403],
    [{ Origin: "http://127.0.0.1:1" }, 403],
    [{ Origin: "null" }, 403],
    [{ Origin: new URL(api.url).origin }, 200],
    [{ Host: "Tagger.test:8080" }, 200],
  ];
  for (const [headers, status] of cases) assert.equal((await send(api, "/v1/tag", FRIDAY, headers)).status, status, JSON.stringify(headers));
});

test("--api-only has no workbench, and the workbench stays on loopback", async () => {
  assert.equal((await send(api, "/")).status, 404);
  assert.equal((await send(api, "/workbench/open", {})).status, 404);
  // It names no address, so nothing could listen there even if it were let through.
  const { status, stderr } = spawnSync(program, ["serve", "--host", "no address"]);
  assert.equal(status, 2);
  assert.match(String(stderr), /needs --api-only/);
});

test("a response that is under way at SIGTERM is sent in full", async () => {
  const server = await startServer(["--api-only"]);
  const sent = request(new URL("v1/tag", server.url), { method: "POST" });
  sent.end(JSON.stringify({ text: "on Friday, ".repeat(200_000) }));
  // It is more than the sockets hold, and is not read until the signal has gone.
  const [response] = await once(sent, "response");
  const stopped = server.stop();
  let text = "";
  for await (const part of response) text += part;
  assert.equal(JSON.parse(text).timexes.length, 200_000);
  assert.equal(await stopped, 0);
});
