// The size of the app, as a browser fetches it.

import assert from "node:assert/strict";
import { homedir } from "node:os";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import { DOWNLOAD_BYTES_MAX, firstDownload } from "../support/download.js";
import * as game from "../support/game.js";
import { LAN_HOST } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const { RED, call, status, until, untilText } = game;

const skip = process.env.CARGO_PROFILE_WASM_LTO === "off" && "this is not the build that ships";

test("a first visit downloads at most 800 KB before its first frame", { skip }, async (t) => {
  const { server, browser } = await setUp(t);
  // Browsers ask for brotli only of a secure origin.
  for (const [coding, host] of Object.entries({ brotli: "127.0.0.1", gzip: LAN_HOST })) {
    const bytes = await firstDownload(t, server, browser, host);
    t.diagnostic(`${bytes} bytes with ${coding}`);
    assert.ok(bytes > 100_000, `only ${bytes} bytes were counted`);
    assert.ok(bytes <= DOWNLOAD_BYTES_MAX, `${bytes} bytes with ${coding}`);
  }
});

test("the app does not name the account that built it", async (t) => {
  const { server } = await setUp(t);
  const code = await (await fetch(new URL("client_bg.wasm", server.url))).text();
  assert.ok(code.includes("crate/world/src/"), "it names the places of panics");
  assert.ok(!code.includes(`${homedir()}/`));
});

test("the menu says if its code does not come, and tries again", async (t) => {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: WINDOW });
  let isServed = false;
  await machine.context.route(/later\.wasm/, (it) => (isServed ? it.continue() : it.abort()));
  const page = await machine.open(server.url);
  await page.keyboard.press("m");
  await untilText(page, "#toast", /did not load: check the connection/);
  isServed = true;
  await page.keyboard.press("m");
  await page.getByRole("dialog", { name: "Menu" }).waitFor();
});

test("that code also comes unasked, so the menu outlasts the server", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await (await browser.machine({ viewport: WINDOW })).visit(server.lanUrl);
  await (await page.waitForResponse(/later\.wasm/)).finished();
  await server.stop();
  await page.keyboard.press("m");
  await page.getByRole("dialog", { name: "Menu" }).waitFor();
});

test("a call says if its code does not come, and basic building goes on", async (t) => {
  const { server, blind } = await setUp(t);
  const machine = await blind.machine();
  let isServed = false;
  await machine.context.route(/later\.wasm/, (it) => (isServed ? it.continue() : it.abort()));
  const page = await machine.open(server.url);
  await call(page, "fill", [0, 60, 0], [3, 60, 0], RED);
  await game.set(page, [0, 61, 0], RED);
  assert.equal(await call(page, "undo"), true);
  await assert.rejects(call(page, "sphere", [0, 70, 0], 1, RED), /did not load: check the conn/);
  await assert.rejects(call(page, "history"), /did not load/);
  const importBackup = async () => cairn.importFile("backup", await cairn.exportFile("cairn"));
  await assert.rejects(page.evaluate(importBackup), /^.*backup: that part of Cairn did not load/);
  assert.equal((await status(page)).voxels, 4);

  isServed = true;
  // The call that waits for its code is not overtaken.
  const inOrder = (red) => Promise.all([cairn.sphere([0, 70, 0], 1, red), cairn.get(0, 70, 0)]);
  assert.equal((await page.evaluate(inOrder, RED))[1], RED);
});

test("scripts' code comes apart, and calls keep their order while it does", async (t) => {
  const { server, blind } = await setUp(t);
  const machine = await blind.machine();
  let isServed = false;
  await machine.context.route(/script\.wasm/, (it) => (isServed ? it.continue() : it.abort()));
  const page = await machine.visit(server.url);
  await assert.rejects(status(page), /did not load: check the connection/);

  isServed = true;
  const inOrder = async () => {
    const calls = [cairn.set(0, 70, 0, "stone"), cairn.describe(0, 70, 0), cairn.set(0, 70, 0, 0)];
    return Promise.all([...calls, cairn.get(0, 70, 0)]);
  };
  assert.deepEqual(await page.evaluate(inOrder), [undefined, "stone", undefined, 0]);
});

test("scripts' code also comes unasked, and outlasts the server", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await (await browser.machine({ viewport: WINDOW })).visit(server.lanUrl);
  await (await page.waitForResponse(/script\.wasm/)).finished();
  await page.waitForLoadState("networkidle");
  await server.stop();
  await call(page, "set", 0, 70, 0, "stone");
  assert.equal((await status(page)).voxels, 1);
});

test("the world worker has that code unasked, and so has one that takes over", async (t) => {
  const { server, browser } = await setUp(t, { allowedFaults: /on purpose/ });
  const page = await browser.open(server.lanUrl);
  const first = await game.worker(page, "world");
  const hasFetched = () => performance.getEntries().some(({ name }) => name.includes("later.wasm"));
  await until(() => first.evaluate(hasFetched));
  await server.stop();
  await call(page, "line", [0, 60, 0], [3, 60, 0], RED);

  await first.evaluate(() => reportError(new Error("on purpose")));
  await game.untilStatus(page, ({ diagnostics }) => diagnostics.worldRestarts === 1);
  await call(page, "line", [0, 61, 0], [3, 61, 0], RED);
  assert.equal((await status(page)).voxels, 8);
});
