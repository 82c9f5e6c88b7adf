// A browser's storage of each format version must open whole, for ever. See docs/contributors/formats.md.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { restoreStorage } from "../fixtures/storage.js";
import { DESKTOP } from "../support/browser.js";
import { DAY_MS, setClock } from "../support/clock.js";
import * as game from "../support/game.js";
import { screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const VERSIONS = {
  v1: { digest: "a3bdc1abfddaeefc4ff52c821710dc6d", steps: 6 },
  v2: { digest: "d406e8af9e738cddb0178c002bffe2c1", steps: 9 },
};
const UNSAVED = [20, 60, 20];

/** The address opens another world, so this one is found in the list. */
async function openFromList(browser, server, storage, daysLater) {
  const machine = await browser.machine({ viewport: DESKTOP });
  const storedAt = Math.max(...storage.stores.rooms.map(([, { usedAt }]) => usedAt));
  await setClock(machine, server.url, storedAt + daysLater * DAY_MS);
  await restoreStorage(machine, server, storage);
  const page = await machine.open(server.url);
  await game.choose(page, "Menu");
  const names = page.locator(".world").getByLabel("Name");
  const all = await game.until(
    () => names.evaluateAll((inputs) => inputs.map((input) => input.value)),
    (found) => found.length === 2,
  );
  assert.deepEqual(all.toSorted(), ["", "Old Harbour ⚓"]);
  const listed = page.locator(".world").nth(all.indexOf("Old Harbour ⚓"));
  assert.match(await listed.locator("img").getAttribute("src"), /^data:image/);
  const settings = ["Sensitivity", "Field of view", "View distance"];
  const values = await Promise.all(settings.map((name) => page.getByLabel(name).inputValue()));
  assert.deepEqual(values, ["150", "85", "64"]);
  await screenshot(page, "fixture-list");
  const open = game.button(listed, "Open");
  await game.leaveBy(page, () => open.click());
  await game.untilStatus(page, (now) => now.saved && now.historyMissing === 0);
  return page;
}

const readRoom = (page) =>
  page.evaluate(async () => {
    const { built, restored } = await cairn.blame(0, 41, 0);
    const name = (it) => it.name;
    return {
      voxels: [await cairn.get(0, 41, 0), await cairn.get(0, -5, 0), await cairn.get(5, 43, 0)],
      blame: [built, restored].map(name),
      chat: (await cairn.chat()).map(({ author, text }) => `${author.name}: ${text}`),
      places: (await cairn.places()).map(name),
      claims: (await cairn.claims()).map(({ owner, guests }) => [owner, ...guests].map(name)),
    };
  });

const ROOM = {
  voxels: [0x01c8553d, 0, 0x03ffc866],
  blame: ["Ada", "Bø"],
  chat: ["Bø: Sorry about the wall.", "Ada: Leave it: it’s a door."],
  places: ["Quay"],
  claims: [["Ada", "Bø"]],
};

async function opensWhole(t, version, expected) {
  const dump = JSON.parse(
    await readFile(new URL(`../fixtures/${version}/browser.json`, import.meta.url)),
  );
  const { server, browser } = await setUp(t);
  // The receipt's writer was random, and a member who comes back after a day signs their name
  // again. So the digest is known only without the receipt, and on the same day.
  const saved = Object.entries(dump.local).filter(([key]) => !key.includes("/unsaved/"));
  const asSaved = { ...dump, local: Object.fromEntries(saved) };
  const first = await openFromList(browser, server, asSaved, 0);
  const { digest, complete, canEdit, warnings, player } = await game.status(first);
  assert.deepEqual([digest, complete, canEdit, warnings], [expected.digest, true, true, []]);
  assert.deepEqual([player.name, player.held], ["Cy", 0x02a8dcf5]);
  assert.deepEqual([player.position[0], player.position[2], player.look.yaw], [4.5, 0.5, 0.5]);
  assert.equal((await first.evaluate(() => cairn.history())).steps, expected.steps);
  await first.context().close();

  const receiptKey = Object.keys(dump.local).find((key) => key.includes("/unsaved/"));
  const newer = { [`${receiptKey}-newer`]: btoa("\x03v3") };
  const withReceipts = { ...dump, local: { ...dump.local, ...newer } };
  const page = await openFromList(browser, server, withReceipts, 5 * 365);
  await game.untilVoxel(page, UNSAVED, game.BLUE);
  await game.set(page, [3, 50, 3], game.RED);
  await game.untilSaved(page);
  await page.reload();
  const later = await game.untilStatus(page, (now) => now.historyMissing === 0);
  assert.deepEqual(await readRoom(page), ROOM);
  assert.deepEqual([later.complete, later.canEdit, later.warnings], [true, true, []]);
  const local = await page.evaluate(() => Object.entries(localStorage));
  const left = local.filter(([key]) => key.includes("/unsaved/"));
  assert.deepEqual(left, Object.entries(newer), "only a newer release's receipt stays");
  const both = [UNSAVED, [3, 50, 3]];
  const voxels = await Promise.all(both.map((at) => game.get(page, at)));
  assert.deepEqual(voxels, [game.BLUE, game.RED]);
  const builder = (at) => page.evaluate(async (to) => (await cairn.blame(...to)).built.player, at);
  const [then, now] = await Promise.all(both.map(builder));
  assert.ok(then && then === now, "the player's key is the same");
}

for (const [version, expected] of Object.entries(VERSIONS)) {
  test(`storage of ${version} opens whole, and can be built on`, (t) =>
    opensWhole(t, version, expected));
}
