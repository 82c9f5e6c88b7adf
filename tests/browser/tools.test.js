// The builder's tools and undo, by real keys and buttons, with a friend watching.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, WINDOW } from "../support/browser.js";
import { toolsOf } from "../support/castle.js";
import * as game from "../support/game.js";
import { countPixels, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, BLUE, GREY, MAGENTA, RED, button, get, until, untilText, untilVoxel } = game;
const FLOOR_VOXELS = 25 * 25;
const DOWN = { yaw: 0, pitch: -Math.PI / 2 };

async function start(t, viewport = WINDOW) {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport });
  const friend = await blind.open(await game.link(page));
  await game.buildFloor(friend);
  await game.untilTogether([page, friend]);
  const { held } = (await game.status(page)).player;
  /** Waits until the friend has this many voxels besides the floor. */
  const untilBuilt = (count) =>
    game.untilStatus(friend, ({ voxels }) => voxels === FLOOR_VOXELS + count);
  return { page, friend, held, untilBuilt };
}

const pointAt = (page, [x, y, z]) => game.goTo(page, [x + 0.5, y + 6, z + 0.5], DOWN);

/** The first press shows a tool, and the second builds it. */
async function use(page, key) {
  await page.keyboard.press(key);
  await page.keyboard.press(key);
}

async function select(page, ...corners) {
  for (const corner of corners) {
    await pointAt(page, corner);
    await page.keyboard.press("KeyQ");
  }
  assert.ok((await game.status(page)).player.selection);
}

test("a selection shows its size, and is walled, filled, replaced in, stacked and cleared", async (t) => {
  const { page, friend, held, untilBuilt } = await start(t);
  await page.keyboard.press("Backquote");
  await page.keyboard.press("KeyG");
  await untilText(page, "#toast", /mark two corners first/i);
  await game.set(page, [0, 50, 0], BLUE);
  await game.set(page, [4, 52, 3], BLUE);
  await select(page, [0, 50, 0], [4, 52, 3]);
  await page.keyboard.press("BracketRight");
  await untilText(page, "#work", /^5 × 4 × 4 selected/);
  await page.keyboard.press("BracketLeft");
  await untilText(page, "#work", /^5 × 3 × 4 selected/);

  await use(page, "KeyK");
  await untilBuilt(60 - 3 * 3 * 2);
  await use(page, "KeyG");
  await untilBuilt(60);
  await game.set(page, [2, 52, 2], BLUE);
  await page.keyboard.press("Digit9");
  await use(page, "KeyJ");
  await untilVoxel(friend, [0, 50, 0], 0x03ffc866);
  assert.deepEqual([await get(friend, [2, 52, 2]), held === BLUE], [BLUE, false]);

  await game.goTo(page, [0, 70, 0], { yaw: 0, pitch: 1.4 });
  await use(page, "KeyI");
  await untilVoxel(friend, [2, 55, 2], BLUE);
  await untilBuilt(120);
  await page.keyboard.press("Delete");
  await untilBuilt(60);
  await page.keyboard.press("Backspace");
  await page.waitForSelector("#work", { state: "hidden" });
});

test("the panel's buttons draw a line, a sphere and a cylinder, and paint", async (t) => {
  const { page, friend, held, untilBuilt } = await start(t, DESKTOP);
  await button(page, /^Tools/).click();
  const press = (name) => button(page, name).click();
  const build = async (name, fields = {}) => {
    await toolsOf(page).take("Shapes", name, fields);
    await press("Build");
  };
  await game.set(page, [0, 60, 0], held);
  await pointAt(page, [0, 60, 0]);
  await build("Sphere", { radius: 1 });
  await untilBuilt(19);
  await press("Undo");
  await untilText(page, "#tool-hint", /Take back your last action/);
  await build("Cylinder", { radius: 1, height: 1 });
  await untilBuilt(10);

  await game.set(page, [9, 60, 9], held);
  await game.set(page, [9, 60, 3], held);
  await select(page, [9, 60, 9], [9, 60, 3]);
  await build("Line");
  await untilBuilt(10 + 7);
  await pointAt(page, [-6, 49, -6]);
  await toolsOf(page).take("Land", "Paint");
  await page.mouse.click(300, 300, { button: "right" });
  await untilVoxel(friend, [-4, 49, -6], held);
  assert.deepEqual([await get(friend, [-3, 49, -6]), await get(friend, [-6, 50, -6])], [GREY, AIR]);
});

test("a copy shows as a ghost, turns, outlasts a refusal, and is placed by a click", async (t) => {
  const { page, friend, untilBuilt } = await start(t, DESKTOP);
  await game.fill(page, [0, 50, 0], [4, 52, 0], MAGENTA);
  await game.set(page, [0, 50, 1], BLUE);
  await select(page, [0, 50, 1], [4, 52, 0]);
  await page.keyboard.press("Backquote");
  const mouse = await game.play(page);
  await page.keyboard.press("Control+x");
  await untilBuilt(0);

  const isPink = (red, green, blue) => red > green + 40 && blue > green + 40;
  await game.goTo(page, [-3.5, 53, 6.5], { yaw: 0, pitch: -0.55 });
  await untilDrawn(page);
  const before = await until(
    () => countPixels(page, isPink),
    (count) => count < 5000,
  );
  await page.keyboard.press("Control+v");
  await untilText(page, "#work", /Pasting 5 × 3 × 2/);
  await until(
    () => countPixels(page, isPink),
    (count) => count > before + 5000,
  );
  await screenshot(page, "paste");
  assert.equal((await game.status(page)).voxels, FLOOR_VOXELS);

  await page.keyboard.press("KeyR");
  await untilText(page, "#work", /Pasting 2 × 3 × 5/);
  await game.call(friend, "claim", [4, 50, 4], [8, 52, 8]);
  await game.untilTogether([page, friend]);
  await pointAt(page, [6, 49, 6]);
  await mouse.click("right");
  await untilText(page, "#toast", /reaches into a claim/);
  await pointAt(page, [-6, 49, -6]);
  await mouse.click("right");
  await untilBuilt(16);
  assert.deepEqual(
    [await get(friend, [-6, 52, -8]), await get(friend, [-6, 52, -4])],
    [MAGENTA, MAGENTA],
  );
  await page.keyboard.press("Control+z");
  await untilBuilt(0);
});

test("mirror mode builds both sides", async (t) => {
  const { page, friend, held } = await start(t);
  await pointAt(page, [2, 49, 0]);
  await page.keyboard.press("Backquote");
  await page.keyboard.press("KeyN");
  await untilText(page, "#work", /Mirror on/);
  const mouse = await game.play(page);
  await pointAt(page, [5, 49, 1]);
  await mouse.click("right");
  await untilVoxel(friend, [-1, 50, 1], held);
  assert.equal(await get(friend, [5, 50, 1]), held);

  // Wide enough for many slices. Where an action and its image meet, the action stands.
  await page.evaluate(async () => {
    await cairn.mirror();
    await cairn.fill([0, 300, 500], [99, 363, 563], 0x010000ff);
    await cairn.fill([100, 300, 500], [200, 363, 563], 0x01ff0000);
    await cairn.copy([0, 300, 500], [200, 363, 563]);
    await cairn.mirror("x", 0);
    await cairn.paste([-100, 400, 500]);
  });
  assert.deepEqual(
    [await get(page, [-100, 400, 500]), await get(page, [100, 400, 500])],
    [BLUE, RED],
  );
});

test("undo takes back our own actions in turn, and spares a friend's", async (t) => {
  const { page, friend, untilBuilt } = await start(t);
  await game.fill(page, [0, 50, 0], [2, 50, 0], RED);
  await game.set(page, [0, 50, 0], BLUE);
  await game.set(page, [0, 50, 0], AIR);
  await untilBuilt(2);
  await game.set(friend, [2, 50, 0], GREY);
  await untilVoxel(page, [2, 50, 0], GREY);

  for (const restored of [BLUE, RED, AIR]) {
    await page.keyboard.press("Control+z");
    await untilVoxel(friend, [0, 50, 0], restored);
  }
  assert.deepEqual([await get(friend, [1, 50, 0]), await get(friend, [2, 50, 0])], [AIR, GREY]);
  await page.keyboard.press("Control+z");
  await untilText(page, "#toast", /Nothing to undo/);
  assert.deepEqual(await page.evaluate(() => Promise.all([cairn.undo(), cairn.redo()])), [
    false,
    true,
  ]);
  await untilVoxel(friend, [1, 50, 0], RED);
  assert.equal(await get(friend, [2, 50, 0]), GREY);
});

test("scripts have every tool, and the largest action is one step of undo", async (t) => {
  const { page, friend, untilBuilt } = await start(t);
  const counts = await page.evaluate(async () => {
    const [red, blue, counts] = [0x01ff0000, 0x010000ff, []];
    const steps = [
      () => cairn.walls([0, 60, 0], [2, 60, 2], red),
      () => cairn.line([0, 62, 0], [0, 62, 4], red),
      () => cairn.sphere([20, 60, 0], 1, red),
      () => cairn.cylinder([30, 60, 0], 0, 4, red),
      () => cairn.replace([0, 60, 0], [2, 60, 2], 0, blue),
      () => cairn.stack([0, 60, 0], [2, 60, 2], "x", -2),
      () => cairn.paint([20, 60, 0], 5, 0),
      () =>
        cairn
          .copy([0, 62, 0], [0, 62, 4])
          .then(cairn.rotate)
          .then(() => cairn.flip("y")),
      () =>
        cairn
          .mirror("z", 10)
          .then(() => cairn.paste([0, 70, 0]))
          .then(() => cairn.mirror()),
    ];
    for (const step of steps)
      counts.push(
        await step()
          .then(cairn.status)
          .then((now) => now.voxels - 625),
      );
    return counts;
  });
  assert.deepEqual(counts, [8, 13, 32, 36, 37, 55, 36, 36, 46]);
  await untilVoxel(friend, [4, 70, 20], RED);

  await game.fill(page, [500, 100, 500], [755, 355, 755], BLUE);
  await untilBuilt(46 + 256 ** 3);
  await page.evaluate(() => cairn.undo());
  await untilBuilt(46);
  await assert.rejects(
    page.evaluate(() => cairn.sphere([0, 0, 0], 128, 0)),
    /radius must be from 0 to 127, not 128/,
  );
  await game.untilTogether([page, friend]);
});
