// A world too large to be read in one lot, or to come in a moment.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "../support/game.js";
import { countPixels } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";
import { countRecords, HISTORY, STATE } from "../support/store.js";

/** 48 × 48 regions, each with a platform of its own colour. */
const SIDE = 48;
const FLOOR_Y = 100;
const colourAt = (x, z) => 0x01000000 + (x >> 5) * 256 + (z >> 5);

async function buildPlatforms([side, y]) {
  const writes = [];
  for (let region = 0; region < side * side; region++) {
    const [x, z] = [region % side, Math.floor(region / side)];
    for (let n = 0; n < 16; n++) {
      writes.push(32 * x + (n % 4), y, 32 * z + (n >> 2), 0x01000000 + x * 256 + z);
    }
  }
  await cairn.setMany(writes);
  // Enough operations for a checkpoint.
  for (let n = 0; n < 520; n++) await cairn.set(8, y, 8, 0x01000000 + n);
}

/** Some 2 MB that no coder can shrink, beyond the platforms. */
async function buildNoise() {
  for (let lot = 0; lot < 4; lot++) {
    const writes = [];
    for (let n = 0; n < 4 * 32 ** 3; n++) {
      const colour = Math.floor(Math.random() * 2 ** 24);
      writes.push(2400 + 32 * lot + (n % 32), 96 + ((n >> 5) % 32), n >> 10, 0x01000000 + colour);
    }
    await cairn.setMany(writes);
  }
}

/** The first calls of a page: how things stand, a write nearby, and a far write that is undone. */
function actAtOnce([near, far]) {
  // Calls wait for their code. So must the worker, or it could read everything meanwhile.
  const { promise: called, resolve } = Promise.withResolvers();
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...given) {
    called.then(() => postMessage.apply(this, given));
  };
  addEventListener("DOMContentLoaded", () => {
    // This one needs no answer from the worker.
    resolve(cairn.cancel());
    const calls = [
      cairn.status(),
      cairn.set(...near, 0x01ff0000),
      cairn.set(...far, 0x01ff0000),
      cairn.undo(),
      cairn.get(...far),
    ];
    window.first = Promise.all(calls);
  });
}

test("a large stored world opens with what is near, and the rest is never taken for air", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  await page.evaluate(buildPlatforms, [SIDE, FLOOR_Y]);
  const [near, far] = [32 * 40, 0].map((along) => [along + 1, FLOOR_Y, along + 1]);
  await game.goTo(page, [near[0], FLOOR_Y + 1, near[2]]);
  await game.until(
    () => countRecords(page, STATE),
    (count) => count >= SIDE * SIDE,
  );
  const before = await game.untilSaved(page);

  await page.addInitScript(actAtOnce, [near, far]);
  await page.reload();
  const [first, , , , found] = await page.evaluate(() => window.first);
  assert.ok(!first.complete && first.voxels < before.voxels, "it began before all was read");
  assert.equal(first.waiting, null);
  assert.equal(found, colourAt(far[0], far[2]));
  const after = await game.untilStatus(page, (now) => now.complete && now.saved);
  assert.equal(after.voxels, before.voxels);
  assert.equal(after.player.position[1], before.player.position[1]);
  assert.equal(await game.get(page, near), game.RED);
});

test("a browser with too little space says so, and keeps the player's work", async (t) => {
  const { server, blind } = await setUp(t);
  const host = await blind.open(server.url);
  await host.evaluate(buildPlatforms, [SIDE, FLOOR_Y]);
  await host.evaluate(buildNoise);
  const machine = await blind.machine({ serviceWorkers: "block" });
  const page = await machine.context.newPage();
  const devtools = await machine.context.newCDPSession(page);
  const origin = new URL(server.url).origin;
  await page.goto(`${origin}/healthz`);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1.6e6 });
  await page.goto(await game.linkHere(host));
  await game.untilText(page, "body", /too little space for the whole world/);
  await game.untilText(page, "body", /Partly saved/);
  const { voxels } = await game.untilStatus(page, (now) => now.complete);
  await host.context().close();

  const edits = await countRecords(page, HISTORY);
  // More than a store that was filled to the brim would take.
  for (let n = 0; n < 200; n++) await game.set(page, [1, FLOOR_Y, 1], game.RED - 199 + n);
  await game.until(
    () => countRecords(page, HISTORY),
    (count) => count >= edits + 200,
  );
  await page.reload();
  const stored = await game.untilStatus(page, (now) => now.waiting === "world");
  assert.ok(!stored.complete && stored.voxels < voxels);
  assert.equal(await game.get(page, [1, FLOOR_Y, 1]), game.RED);
  await assert.rejects(game.get(page, [2520, FLOOR_Y, 120]), /has not arrived/);
  // An undo would bring back the ground there, and erase what friends have built.
  await assert.rejects(game.set(page, [2520, FLOOR_Y, 120], game.RED), /has not arrived/);
  await assert.rejects(game.call(page, "box", [2520, 99, 120], [2522, 101, 122], 0), /not arrived/);
  await assert.rejects(game.call(page, "blame", 2520, FLOOR_Y, 120), /has not arrived/);

  // The map does not show that part as bare ground.
  await game.untilUncovered(page);
  await page.keyboard.press("0");
  const map = page.locator("#map-view");
  await map.waitFor();
  const isVeil = (red, green, blue) => red === 0x5b && green === 0x62 && blue === 0x70;
  for (let press = 0; press < 12; press++) await page.keyboard.press("-");
  await game.until(
    () => countPixels(map, isVeil),
    (count) => count > 1000,
  );
});
