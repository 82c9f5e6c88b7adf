// Choosing a ground, and the highlands in a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { countPixels, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { button, call, status, until } = game;

/** Of a room on the highlands of seed 2026. */
const KEY = "AQBoaWdobGFuZHMgZ3JvdW5kA-oHAAAAyAOoG652";

const isGreen = (red, green, blue) => green > red + 10 && green > blue + 30;

/** Runs in the page. The lake's shore moves with the seed, which is four random bytes. */
function fixSeeds() {
  const random = crypto.getRandomValues.bind(crypto);
  crypto.getRandomValues = (bytes) => {
    if (bytes.byteLength !== 4) return random(bytes);
    new DataView(bytes.buffer, bytes.byteOffset).setUint32(0, 2026, true);
    return bytes;
  };
}

test("the highlands are the same as in crate/world/tests/highlands.rs", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(new URL(`?room#${KEY}`, server.url).href);
  page.once("dialog", (question) => question.accept());
  await button(page, "Start afresh").click();
  const hash = (x, z) =>
    page.evaluate(
      async ([x, z]) => {
        let hash = 0;
        for (const bits of await cairn.getBox([x, 0, z], [x + 127, 287, z + 127])) {
          hash = Math.imul(hash ^ bits, 0x01000193);
          hash = (hash << 5) | (hash >>> 27);
        }
        return hash >>> 0;
      },
      [x, z],
    );
  assert.deepEqual(
    [await hash(-32, -112), await hash(-64, -700), await hash(2 ** 20 - 200, -(2 ** 20))],
    [2110071920, 1833955297, 1214130369],
  );
});

test("each ground has a picture, and the highlands can be stood on up to their peaks", async (t) => {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: DESKTOP });
  await machine.context.addInitScript(fixSeeds);
  const page = await machine.open(server.url);
  await game.openMenu(page);
  const pictures = page.locator("#grounds img");
  await until(
    () => pictures.evaluateAll((all) => all.filter((it) => it.naturalWidth > 0).length),
    (count) => count === 4,
  );
  const greens = [];
  for (const picture of await pictures.all()) greens.push(await countPixels(picture, isGreen));
  assert.deepEqual(
    greens.map((count) => count > 300),
    [true, true, true, false],
  );

  await game.leaveBy(page, () => button(page, "New highlands").click());
  assert.deepEqual((await status(page)).player.position, [0.5, 8, 0.5]);
  assert.match(await call(page, "describe", 46, 6, -86), /water/);
  const peak = await page.evaluate(async () => {
    let peak = [0, 0, 0];
    for (let x = -400; x <= 400; x += 50) {
      for (let z = -1300; z <= -500; z += 50) {
        const y = await cairn.heightAt(x, z);
        if (y > peak[1]) peak = [x, y, z];
      }
    }
    return [peak[0] + 0.5, peak[1] + 1, peak[2] + 0.5];
  });
  assert.ok(peak[1] > 64, `the peak is at ${peak}`);
  await game.goTo(page, peak, { yaw: 0, pitch: -1.2 });
  const { player } = await untilDrawn(page);
  assert.deepEqual([player.position, player.flying], [peak, false]);
});
