// `window.cairn`, and the ring that carries it.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "../support/game.js";
import { setUp } from "../support/set-up.js";

const { AIR, GLASS, RED, get, set, status } = game;

async function start(t, origin = "url") {
  const { server, blind } = await setUp(t);
  return blind.open(server[origin]);
}

test("set, get and fill read back, with corners in any order", async (t) => {
  const page = await start(t);
  await game.fill(page, [3, 62, -1], [-1, 60, 1], GLASS);
  await set(page, [-(2 ** 20), 2 ** 20, 0], RED);
  assert.equal(await get(page, [-1, 62, 1]), GLASS);
  assert.equal(await get(page, [4, 62, 1]), AIR);
  assert.equal(await get(page, [-(2 ** 20), 2 ** 20, 0]), RED);
  assert.equal((await status(page)).voxels, 5 * 3 * 3 + 1);

  const ground = await get(page, [0, -1, 0]);
  await set(page, [0, -1, 0], AIR);
  await set(page, [0, -1, 0], 0xff000000);
  assert.deepEqual([await get(page, [0, -1, 0]), ground === AIR], [ground, false]);
});

test("change listeners hear of edits until they stop", async (t) => {
  const page = await start(t);
  const heard = await page.evaluate(async () => {
    const changes = [];
    const stop = await cairn.on("change", (change) => changes.push(change));
    await cairn.fill([1, 60, 1], [2, 61, 3], 0x01ffffff);
    stop();
    await cairn.set(9, 60, 9, 0x01ffffff);
    return changes;
  });
  const { name } = (await status(page)).player;
  const boxes = [{ from: [1, 60, 1], to: [2, 61, 3] }];
  assert.deepEqual(heard, [{ author: { ...heard[0].author, name }, boxes }]);
});

test("a box and a column's height are read at once, and a colour may be text", async (t) => {
  const page = await start(t);
  const read = await page.evaluate(async () => {
    const ground = await cairn.heightAt(1, 1);
    await cairn.setMany([1, 60, 1, "#FF8800", 0, 61, 1, 0x02000001]);
    const box = await cairn.getBox([1, 61, 1], [0, 60, 1]);
    const column = await cairn.getBox([1, ground, 1], [1, ground + 1, 1]);
    const top = await cairn.heightAt(1, 1);
    return { type: box.constructor.name, box: [...box], column: [...column].map(Math.sign), top };
  });
  const box = [AIR, 0x01ff8800, 0x02000001, AIR];
  assert.deepEqual(read, { type: "Uint32Array", box, column: [1, 0], top: 60 });
});

for (const origin of ["url", "lanUrl"]) {
  const path = origin === "url" ? "the ring" : "messages";

  test(`a burst of many times the ring's size arrives whole and in order, by ${path}`, async (t) => {
    const page = await start(t, origin);
    const reads = await page.evaluate(() => {
      const calls = [];
      for (let round = 1; round <= 40; round++) {
        const writes = new Int32Array(4 * 20_000);
        for (let n = 0; n < 20_000; n++) {
          writes.set([n % 200, 500 + Math.floor(n / 200), 900, 0x01000000 + round], 4 * n);
        }
        cairn.setMany(writes);
        calls.push(cairn.get(199, 599, 900));
      }
      return Promise.all(calls);
    });
    assert.deepEqual(
      reads,
      reads.map((_, index) => 0x01000001 + index),
    );
    const { ringShared, ringOverflows, ringLag, voxels } = await status(page);
    assert.deepEqual([ringShared, ringOverflows > 0], Array(2).fill(origin === "url"));
    assert.deepEqual([ringLag, voxels], [0, 20_000]);
  });
}
