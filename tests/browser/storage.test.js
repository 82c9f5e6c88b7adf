// Storage that is full, blocked, wiped or damaged.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, launch, profile } from "../support/browser.js";
import { command } from "../support/commands.js";
import * as game from "../support/game.js";
import { screenshot } from "../support/pixels.js";
import { serve } from "../support/server.js";
import {
  countRecords,
  damageRecords,
  HISTORY,
  listedLinks,
  SET_ASIDE,
  STATE,
} from "../support/store.js";

const { BLUE, RED, get, set, status, untilSaved, untilText } = game;

/** A slab that no coding can shrink: about 100 KB. */
function buildNoise(page, y) {
  return page.evaluate((height) => {
    const writes = [];
    for (let n = 0; n < 20_000; n++) {
      writes.push(
        500 + (n % 200),
        height,
        Math.floor(n / 200),
        2 ** 24 + ((Math.random() * 2 ** 24) >>> 0),
      );
    }
    return cairn.setMany(writes);
  }, y);
}

/** Exports the world, and checks that the file holds it by opening that in another browser. */
async function assertExports(page, other) {
  const bytes = await page.evaluate(async () => [...(await cairn.exportFile("cairn"))]);
  const link = await other.evaluate((all) => cairn.importFile("w", Uint8Array.from(all)), bytes);
  const copy = await other.context().newPage();
  await copy.goto(link);
  assert.equal((await status(copy)).digest, (await status(page)).digest);
}

test("full storage gives a lasting warning, play and export go on, and saving resumes", async (t) => {
  const [server, folder, browser] = await Promise.all([serve(t), profile(t), launch(t)]);
  const machine = await folder.start();
  const page = await machine.context.newPage();
  const devtools = await machine.context.newCDPSession(page);
  const origin = new URL(server.url).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 150_000 });
  await page.goto(server.url);
  for (const y of [60, 61, 62]) await buildNoise(page, y);
  await untilText(page, "#warnings", /cannot save the world: its storage is full/);
  await untilText(page, "#status", /Not saved/);

  const friend = await (await browser.machine()).open(await game.link(page));
  const [{ saved, warnings, digest }] = await game.buildTogether([page, friend], "webrtc");
  assert.deepEqual([saved, /storage is full/.test(warnings)], [false, true]);
  await assertExports(page, friend);
  await friend.close();
  await page.setViewportSize(DESKTOP);
  await screenshot(page, "full-storage");
  const backUp = game.button(page, "Save a backup").click();
  const [download] = await Promise.all([page.waitForEvent("download"), backUp]);
  const { operations } = await command("info", await download.path());
  const { steps, folded } = await game.call(page, "history");
  assert.ok(operations >= steps && steps === 5 && folded === 0, "no history was given up");

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  assert.doesNotMatch(`${(await untilSaved(page)).warnings}`, /cannot save/);
  await page.reload();
  assert.equal((await status(page)).digest, digest);
});

test("with storage full, the address still opens the last world", async (t) => {
  const [server, folder] = await Promise.all([serve(t), profile(t)]);
  const before = await folder.start();
  const page = await before.open(server.url);
  await buildNoise(page, 60);
  const [{ digest, player }, url] = [await untilSaved(page), page.url()];
  await before.close();

  const again = await (await folder.start()).visit("about:blank");
  const devtools = await again.context().newCDPSession(again);
  const origin = new URL(server.url).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await again.goto(server.url);
  const after = await status(again);
  assert.deepEqual([again.url(), after.digest, after.player.name], [url, digest, player.name]);
});

test("blocked storage gives a lasting warning, and play and export go on", async (t) => {
  const blocked = { profile: { default_content_setting_values: { cookies: 2 } } };
  const [server, folder, browser] = await Promise.all([serve(t), profile(t, blocked), launch(t)]);
  const page = await (await folder.start()).open(server.url);
  await page.setViewportSize(DESKTOP);
  await untilText(page, "#warnings", /cannot save the world: its storage is blocked/);
  const friend = await (await browser.machine()).open(await game.link(page));
  const [{ saved, warnings }] = await game.buildTogether([page, friend], "webrtc");
  assert.deepEqual([saved, /blocked/.test(warnings)], [false, true]);
  await screenshot(page, "blocked-storage");
  await assertExports(page, friend);
});

test("wiped storage gives a lasting warning, and the open world is put back", async (t) => {
  const [server, folder] = await Promise.all([serve(t), profile(t)]);
  const machine = await folder.start();
  const page = await machine.open(server.url);
  await set(page, [0, 60, 0], RED);
  await untilSaved(page);
  const viewLink = await game.link(page, { view: true });
  const viewer = await machine.open(viewLink.replace(server.lanUrl, server.url));

  const devtools = await machine.context.newCDPSession(page);
  const origin = new URL(server.url).origin;
  await devtools.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
  await untilText(page, "#warnings", /storage was cleared/);
  await set(page, [1, 60, 0], BLUE);
  const { digest, player, warnings } = await untilSaved(page);
  assert.match(`${warnings}`, /storage was cleared/);
  await assertExports(page, await (await (await launch(t)).machine()).open(server.url));
  await game.untilStatus(viewer, (now) => now.saved && /cleared/.test(now.warnings));
  const link = await game.linkHere(page);
  await game.until(
    () => listedLinks(page),
    (links) => `${links}` === link.replace(server.url, ""),
  );
  await Promise.all([page.close(), viewer.close()]);

  const after = await status(await machine.open(server.url));
  assert.ok(after.canEdit, "the viewer's tab did not take the edit link's place");
  assert.deepEqual([after.digest, after.complete, after.player.name], [digest, true, player.name]);
});

test("a corrupt record is set aside, the rest loads, and a friend heals it", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launch(t)]);
  const [home, away] = await Promise.all([browser.machine(), browser.machine()]);
  const page = await home.open(server.lanUrl);
  const friend = await away.open(await game.link(page));
  await set(page, [0, 60, 0], RED);
  await buildNoise(page, 61);
  await set(page, [1, 60, 0], BLUE);
  const [{ digest }] = await game.untilTogether([page, friend], "webrtc");
  await Promise.all([page, friend].map(untilSaved));
  await friend.close();

  assert.equal(await damageRecords(page, STATE, 10_000), 1);
  assert.equal(await damageRecords(page, HISTORY, 10_000), 1);
  await page.reload();
  await untilText(page, "#warnings", /Damaged records .* set aside/);
  assert.deepEqual([await get(page, [0, 60, 0]), await get(page, [1, 60, 0])], [RED, BLUE]);
  assert.equal((await untilSaved(page)).voxels, 2);
  assert.ok((await countRecords(page, SET_ASIDE)) > 0);

  const healer = await away.open(page.url());
  await game.untilTogether([page, healer], "webrtc");
  await untilSaved(page);
  await healer.close();
  await page.reload();
  const healed = await status(page);
  assert.deepEqual([healed.digest, healed.warnings], [digest, []]);
});

test("a creator whose records are all damaged waits for the world", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launch(t)]);
  const page = await (await browser.machine()).open(server.url);
  await set(page, [0, 60, 0], RED);
  await untilSaved(page);
  await page.reload();
  assert.ok((await untilSaved(page)).complete);
  for (const section of [STATE, HISTORY]) await damageRecords(page, section, 1);
  await page.reload();
  const { complete, synced, waiting } = await status(page);
  assert.deepEqual([complete, synced, waiting], [false, false, "world"]);
});
