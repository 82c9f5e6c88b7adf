// Nothing is lost, removals included.

import assert from "node:assert/strict";
import { test } from "node:test";
import { profile } from "../support/browser.js";
import * as game from "../support/game.js";
import { serve } from "../support/server.js";
import { setUp } from "../support/set-up.js";
import { countRecords, holdUpSaves, STATE } from "../support/store.js";

const { AIR, BLUE, RED, get, set, status, untilSaved, untilTogether } = game;

/** Builds a row, removes its middle and digs into the ground. Returns a check of all three. */
async function build(page, z, voxel) {
  assert.notEqual(await get(page, [0, -5, z]), AIR);
  await game.fill(page, [0, 60, z], [2, 60, z], voxel);
  await set(page, [1, 60, z], AIR);
  await set(page, [0, -5, z], AIR);
  return async (other) => {
    const places = [0, 1, 2].map((x) => [x, 60, z]).concat([[0, -5, z]]);
    const found = await Promise.all(places.map((at) => get(other, at)));
    assert.deepEqual(found, [voxel, AIR, voxel, AIR]);
  };
}

test("closing the whole browser and coming back finds the last world whole", async (t) => {
  const [server, folder] = await Promise.all([serve(t), profile(t)]);
  const before = await folder.start();
  const page = await before.open(server.url);
  const check = await build(page, 0, RED);
  const [{ digest, player }, url] = [await untilSaved(page), page.url()];
  await page.reload();
  await check(page);
  await before.close();

  const again = await (await folder.start()).open(server.url);
  await check(again);
  const after = await status(again);
  assert.deepEqual([again.url(), after.digest, after.player.name], [url, digest, player.name]);
});

test("edits that were not yet saved survive a reload", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  await untilSaved(page);
  await holdUpSaves(page);
  const check = await build(page, 0, RED);
  await game.untilText(page, "#status", /Saving/);
  assert.equal((await status(page)).saved, false);

  await page.reload();
  await check(page);
  await untilSaved(page);
  await game.until(() =>
    page.evaluate(() => !Object.keys(localStorage).join().includes("unsaved")),
  );
  await page.reload();
  await check(page);
});

test("the room outlives its creator", async (t) => {
  const { server, blind } = await setUp(t);
  const [home, away, later] = await Promise.all([0, 1, 2].map(() => blind.machine()));
  const creator = await home.open(server.url);
  const checkCreators = await build(creator, 0, RED);
  const link = await game.link(creator);
  const friend = await away.open(link);
  await untilTogether([creator, friend], "webrtc");
  // The history follows the world, and only the creator has it.
  await game.untilStatus(friend, ({ historyMissing }) => historyMissing === 0);
  await home.close();

  const checkFriends = await build(friend, 1, BLUE);
  await untilSaved(friend);
  await friend.reload();
  const newcomer = await later.open(link);
  await untilTogether([friend, newcomer], "webrtc");
  await checkCreators(newcomer);
  await checkFriends(newcomer);
  await game.untilStatus(newcomer, ({ historyMissing }) => historyMissing === 0);
});

test("a stale tab that saves and compacts takes nothing from the others", async (t) => {
  const { server, blind } = await setUp(t);
  const machine = await blind.machine();
  const fresh = await machine.open(server.url);
  await game.fill(fresh, [0, 60, 0], [2, 60, 0], BLUE);
  await untilSaved(fresh);

  // With no way to hear of the others, as if it were frozen while they built.
  const stale = await machine.context.newPage();
  await stale.addInitScript(() => {
    window.BroadcastChannel = undefined;
    window.WebSocket = undefined;
  });
  await stale.goto(server.url);
  await game.untilVoxel(stale, [1, 60, 0], BLUE);

  const checkFresh = await build(fresh, 0, RED);
  await untilSaved(fresh);
  await fresh.close();
  const checkStale = await build(stale, 1, BLUE);
  await stale.evaluate(() =>
    Promise.all(Array.from({ length: 600 }, (_, x) => cairn.set(x, 70, 0, 0x01000001))),
  );
  await untilSaved(stale);
  await game.until(
    () => countRecords(stale, STATE),
    (count) => count < 300,
  );
  assert.equal(await get(stale, [1, 60, 0]), BLUE, "it never heard of the removal");
  await stale.close();

  const next = await machine.open(server.url);
  await checkFresh(next);
  await checkStale(next);
  assert.equal((await status(next)).voxels, 604);
});

test("what two people built apart merges when they meet", async (t) => {
  let { server, blind } = await setUp(t);
  const [home, away] = await Promise.all([blind.machine(), blind.machine()]);
  const creator = await home.open(server.lanUrl);
  await game.fill(creator, [9, 60, 0], [9, 60, 1], RED);
  const link = await game.linkHere(creator);
  const friend = await away.open(link);
  await untilTogether([creator, friend], "webrtc");
  await Promise.all([creator, friend].map(untilSaved));
  await Promise.all([creator.close(), friend.close()]);

  const checks = [];
  for (const [z, machine] of [home, away].entries()) {
    const page = await machine.open(link);
    await server.stop();
    await game.untilText(page, "#status", /Local only/);
    checks.push(await build(page, z, [RED, BLUE][z]));
    await set(page, [9, 60, z], AIR);
    await set(page, [20, 60, 0], [RED, BLUE][z]);
    await untilSaved(page);
    await page.close();
    server = await server.restart();
  }

  const pages = await Promise.all([home.open(link), away.open(link)]);
  const [{ voxels }] = await untilTogether(pages, "webrtc");
  assert.equal(voxels, 5);
  for (const page of pages) {
    for (const check of checks) await check(page);
    assert.deepEqual([await get(page, [9, 60, 0]), await get(page, [9, 60, 1])], [AIR, AIR]);
  }
});
