// The server's handling of connections, over raw sockets on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { program } from "./support.js";

/**
 * Starts the API with at most `descriptorLimit` file descriptors, and collects its standard error.
 * @param {import("node:test").TestContext} context
 * @param {number} descriptorLimit
 */
async function startLimitedServer(context, descriptorLimit) {
  const args = ["serve", "--api-only", "--port", "0", "--max-request", "1000"];
  const child = spawn("sh", ["-c", `ulimit -n ${descriptorLimit} && exec "$@"`, "sh", program, ...args]);
  context.after(() => child.kill());
  const server = { child, port: 0, log: "" };
  child.stderr.on("data", (chunk) => (server.log += chunk));
  server.port = Number(/127\.0\.0\.1:(\d+)/.exec(String(await once(child.stdout, "data")))?.[1]);
  return server;
}

/** @type {(port: number) => Promise<import("node:net").Socket>} */
async function openSocket(port) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  return socket;
}

/** @type {(byteCount: number, extraHeaders?: string) => string} */
const formatHeaders = (byteCount, extraHeaders = "") =>
  `POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: ${byteCount}\r\n${extraHeaders}\r\n`;

/** Sends `bytes`, and reads until the server closes the connection. @type {(socket: import("node:net").Socket, bytes: string) => Promise<string>} */
async function exchange(socket, bytes) {
  socket.write(bytes);
  return (await socket.setEncoding("utf8").toArray()).join("");
}

test("Expect: 100-continue gets a response before the body is sent", async (context) => {
  const { port } = await startLimitedServer(context, 256);
  const expectation = "Expect: 100-continue\r\n";
  const body = '{"text": "in 1999"}';
  const socket = await openSocket(port);
  socket.write(formatHeaders(body.length, expectation));
  assert.match(String(await once(socket, "data")), /^HTTP\/1\.1 100 /);
  assert.match(await exchange(socket, body), /^HTTP\/1\.1 200 [^]*"1999"/);
  assert.match(await exchange(await openSocket(port), formatHeaders(1001, expectation)), /^HTTP\/1\.1 413 /);
});

test("a client that sends an oversized body before it reads still gets the 413", async (context) => {
  const { port } = await startLimitedServer(context, 256);
  const body = "x".repeat(30_000_000);
  const chunked = `POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
  for (const request of [formatHeaders(body.length) + body, chunked]) {
    const socket = (await openSocket(port)).pause();
    assert.ifError(await new Promise((resolve) => socket.write(request, resolve)));
    assert.match((await socket.toArray()).join(""), /^HTTP\/1\.1 413 /);
  }
});

test("without free file descriptors, new clients wait and connected clients are served", async (context) => {
  const server = await startLimitedServer(context, 40);
  const first = await openSocket(server.port);
  const warning = once(server.child.stderr, "data");
  const idle = await Promise.all(Array.from({ length: 80 }, () => openSocket(server.port)));
  const last = await openSocket(server.port);
  await warning;

  // The German pack is not loaded yet, so this request has to open files.
  const body = '{"text": "gestern", "lang": "de", "dct": "2021-03-10"}';
  const request = formatHeaders(body.length) + body;
  assert.match(await exchange(first, request), /"2021-03-09"/);
  const lastResponse = exchange(last, request);
  for (const socket of idle) socket.destroy();
  assert.match(await lastResponse, /"2021-03-09"/);
  assert.match(server.log, /^warning: cannot accept more connections[^\n]*ulimit -n is 40[^\n]*\n$/);
});
