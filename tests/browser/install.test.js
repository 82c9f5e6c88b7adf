// What `cargo install --git` and `./dev dist` make. `./dev` makes both before it runs this file.

import assert from "node:assert/strict";
import { copyFile, cp, readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { extname, join } from "node:path";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import { run, scratch } from "../support/commands.js";
import * as game from "../support/game.js";
import { untilDrawn } from "../support/pixels.js";
import { listen, ROOT, serve, TARGET } from "../support/server.js";

/** Starts a binary in the root folder, with empty folders mounted over all that it was built from. */
function withoutSources(binary) {
  const clones = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "git");
  const script = `
    for folder in "$1" "$2" "$3"; do mount -t tmpfs none "$folder"; done
    shift 3; cd /; exec "$@"`;
  return ["unshare", "--mount", "sh", "-ec", script, "sh", clones, TARGET, ROOT, binary];
}

/** Two machines build together. Gives the second one's page. */
async function playTogether(browser, url, options) {
  const creator = await browser.open(url);
  const link = url + new URL(await game.link(creator)).href.replace(/^[^?]*/, "");
  const friend = await (await browser.machine(options)).open(link);
  await game.buildTogether([creator, friend], "webrtc");
  await untilDrawn(friend);
  await creator.context().close();
  return friend;
}

test("the installed binary, the archive and the static folder each run co-op", async (t) => {
  const [folder, browser] = await Promise.all([scratch(t), launch(t)]);
  assert.deepEqual(await readdir(join(TARGET, "install/bin")), ["cairn"]);
  await copyFile(join(TARGET, "install/bin/cairn"), join(folder, "cairn"));

  const archive = (await readdir(join(TARGET, "dist"))).find((name) => name.endsWith(".tar.gz"));
  await run("tar", ["-xzf", join(TARGET, "dist", archive), "-C", folder]);
  const unpacked = join(folder, archive.replace(".tar.gz", ""));
  const names = "CHANGELOG.md LICENSE-APACHE LICENSE-MIT README.md cairn deploy docs".split(" ");
  assert.deepEqual((await readdir(unpacked)).sort(), names);

  let server;
  for (const place of [folder, unpacked]) {
    server = await serve(t, { cairn: withoutSources(join(place, "cairn")) });
    await (await playTogether(browser, server.url)).context().close();
  }

  const site = join(folder, "games/cairn");
  await cp(join(TARGET, "dist/site"), site, { recursive: true });
  const signal = `ws://localhost:${server.port}/signal/`;
  const tag = '<meta name="cairn-signal" content="';
  const edited = (await readFile(join(site, "index.html"), "utf8")).replace(tag, tag + signal);
  await run(join(folder, "cairn"), ["site", "--out", join(folder, "named"), "--signal", signal]);
  assert.equal(await readFile(join(folder, "named/index.html"), "utf8"), edited);
  await copyFile(join(folder, "named/index.html"), join(site, "index.html"));

  const types = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
  const host = createServer(async (request, response) => {
    const path = request.url.split("?")[0].replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, path)).catch(() => null);
    const type = types[extname(path).slice(1)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type, "Cache-Control": "no-store" });
    response.end(body);
  });
  const url = `${await listen(t, host, "127.0.0.1")}games/cairn/`;
  const page = await playTogether(browser, url, { serviceWorkers: "allow" });
  const { digest } = await game.untilSaved(page);
  await game.until(() => page.evaluate(async (scope) => !!(await caches.match(scope)), url));
  host.close().closeAllConnections();
  await page.reload();
  assert.equal((await game.status(page)).digest, digest);
});
