// The app loads with its server stopped, and changes version whole or not at all.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { test } from "node:test";
import * as game from "../support/game.js";
import { untilDrawn } from "../support/pixels.js";
import { listen } from "../support/server.js";
import { setUp } from "../support/set-up.js";
import { storedFiles, untilStored } from "../support/store.js";

const { RED, until } = game;

test("after one visit the app loads with the server stopped, isolated as ever", async (t) => {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ serviceWorkers: "allow" });
  const first = await machine.open(server.url);
  await game.set(first, [0, 60, 0], RED);
  await game.untilSaved(first);
  await untilStored(first, "/");
  const address = first.url();
  for (const path of ["healthz", "metrics"]) assert.ok((await first.goto(server.url + path)).ok());

  await server.stop();
  const devtools = await machine.context.newCDPSession(first);
  await devtools.send("Network.clearBrowserCache");
  for (const path of ["healthz", "metrics", "signal/room"]) {
    await assert.rejects((await machine.context.newPage()).goto(server.url + path), /REFUSED/);
  }
  const page = await machine.open(address);
  assert.equal(await game.get(page, [0, 60, 0]), RED);
  assert.ok((await untilDrawn(page)).ringShared);
  await game.untilText(page, "#status", /Local only/);
  // The file formats were never used, and were stored all the same.
  await page.evaluate(async () => cairn.importFile("", await cairn.exportFile("vox"), [0, 70, 0]));
  assert.equal(await game.get(page, [0, 70, 0]), RED);
  assert.match(await (await machine.visit(`${server.url}self-hosting.html`)).title(), /Self-host/);
});

/** Makes releases of the server's app. In each, the page's and the workers' scripts say which it is. */
async function releasesOf(server) {
  const read = async (name) => Buffer.from(await (await fetch(server.url + name)).arrayBuffer());
  const list = JSON.parse(await read("files.json"));
  const names = ["index.html", ...Object.keys(list.files)];
  const bodies = await Promise.all(names.map(read));
  return (version) => {
    const [folder, files] = [{}, {}];
    for (const [index, name] of names.entries()) {
      const mark = name.endsWith(".js") ? `(self.releases ??= new Set()).add("${version}");` : "";
      const text = () => `${bodies[index]}`.replaceAll(list.version, version) + mark;
      folder[name] = /\.(wasm|png)$/.test(name) ? bodies[index] : text();
      const checksum = createHash("sha256").update(folder[name]).digest("base64");
      if (name in list.files) files[name] = `sha256-${checksum}`;
    }
    return { ...folder, "files.json": JSON.stringify({ ...list, version, files }) };
  };
}

test("a static host's new version comes whole or not at all, and spares open pages", async (t) => {
  const { server, blind } = await setUp(t);
  const release = await releasesOf(server);
  // It ignores queries, sends no isolation headers, and lets nothing be cached.
  const types = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
  let folder = release("one");
  const host = createServer((request, response) => {
    const name = request.url
      .match(/^\/games\/cairn\/([\w.-]*)(\?|$)/)?.[1]
      .replace(/^$/, "index.html");
    if (!folder[name]) return response.writeHead(404).end();
    const type = types[name.split(".").at(-1)] ?? "application/octet-stream";
    response
      .writeHead(200, { "Content-Type": type, "Cache-Control": "no-store" })
      .end(folder[name]);
  });
  const url = `${await listen(t, host, "127.0.0.1")}games/cairn/`;
  const machine = await blind.machine({ serviceWorkers: "allow" });
  const releasesIn = async (page) => {
    const threads = [page, await game.worker(page, "world")];
    const found = await Promise.all(threads.map((one) => one.evaluate(() => [...self.releases])));
    return [...new Set(found.flat())].join();
  };
  const visit = async () => {
    const page = await machine.open(url);
    const found = await releasesIn(page);
    await page.close();
    assert.doesNotMatch(found, /,/, "two versions are mixed");
    return found;
  };
  const old = await machine.open(url);
  await untilStored(old, "/games/cairn/");

  folder = { ...release("two"), "worker.js": folder["worker.js"] };
  assert.equal(await visit(), "one");
  folder = { ...release("cut"), "client_bg.wasm": undefined };
  assert.equal(await visit(), "one");
  for (const version of ["two", "three", "four"]) {
    folder = release(version);
    await until(visit, (found) => found === version);
  }
  const versions = async () => {
    const paths = (await storedFiles(old)).filter((path) => path.includes("main.js"));
    return paths.map((path) => path.split("=")[1]).join();
  };
  await until(versions, (kept) => kept === "one,three,four");

  await game.stopWorker(old, "world");
  await game.untilStatus(old, ({ diagnostics }) => diagnostics.worldRestarts === 1);
  assert.equal(await releasesIn(old), "one");

  folder = {};
  assert.equal(await visit(), "four");
  host.close().closeAllConnections();
  assert.equal(await visit(), "four");
});

test("a login page gets through, and a host that drops .html still works offline", async (t) => {
  const { server, blind } = await setUp(t);
  let loginStatus;
  const host = createServer(async ({ url }, response) => {
    if (loginStatus) {
      return response.writeHead(loginStatus, { "Content-Type": "text/html" }).end("<title>Log in");
    }
    if (url.includes(".html")) {
      return response.writeHead(308, { Location: url.replace(/(index)?\.html/, "") }).end();
    }
    const found = await fetch(new URL(url.replace("self-hosting", "$&.html"), server.url));
    response.writeHead(found.status, { "Content-Type": found.headers.get("content-type") ?? "" });
    response.end(Buffer.from(await found.arrayBuffer()));
  });
  const url = await listen(t, host, "127.0.0.1");
  const machine = await blind.machine({ serviceWorkers: "allow" });
  await untilStored(await machine.open(url), "/");
  const titleOf = async (path) => (await machine.visit(url + path)).title();
  for (loginStatus of [403, 511]) assert.equal(await titleOf(""), "Log in");

  host.close().closeAllConnections();
  assert.equal(await titleOf(""), "Cairn");
  assert.match(await titleOf("self-hosting.html"), /Self-host/);
});
