// The orbit camera, by real mouse and fingers, with a friend watching.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, MAGENTA, button, distance, until, untilStatus, untilText, untilVoxel } = game;
const MIDDLE = [0, 49, 0];

/** Starts 20 voxels above the floor, which is out of an arm's reach, and looks down at it. */
async function start(t, options) {
  const { server, browser, blind } = await setUp(t);
  const friend = await blind.open(server.url);
  const machine = await browser.machine(options);
  const page = await machine.open(await game.link(friend));
  await game.buildFloor(friend);
  await game.untilTogether([page, friend]);
  const hover = () => game.goTo(page, [0.5, 70 - 1.62, 0.5], { yaw: 0, pitch: -Math.PI / 2 });
  await hover();
  await untilDrawn(page);
  const { width, height } = options.viewport;
  const pixelsPerVoxel = height / 2 / (20 * Math.tan((35 * Math.PI) / 180));
  /** Where the floor's voxel at `x` and `z` is on the page, as seen from the start. */
  const spot = (x, z) => [width / 2 + x * pixelsPerVoxel, height / 2 + z * pixelsPerVoxel];
  return { machine, page, friend, hover, spot };
}

const player = async (page) => (await game.status(page)).player;
const untilTarget = (page, at) => untilStatus(page, ({ player }) => `${player.target}` === `${at}`);
const reach = ({ position: [x, y, z] }) => distance([x, y + 1.62, z], [0.5, 49.5, 0.5]);

const fillAround = (page, at) =>
  game.fill(page, ...[-3, 3].map((side) => at.map((value) => Math.floor(value) + side)), game.GREY);

test("the mouse orbits, pans and zooms, and builds and uses tools at the cursor", async (t) => {
  const { page, friend, hover, spot } = await start(t, { viewport: DESKTOP });
  const { mouse, keyboard } = page;
  const drag = async (from, to, button) => {
    await mouse.move(...from);
    await mouse.down({ button });
    await mouse.move(...to, { steps: 2 });
    await mouse.up({ button });
  };
  await game.play(page);
  await keyboard.press("F4");
  await until(() => page.evaluate(() => document.pointerLockElement === null));
  await untilText(page, "#gesture-hint", /Drag: orbit/);
  await hover();

  await game.set(friend, [-4, 49, 3], MAGENTA);
  await untilVoxel(page, [-4, 49, 3], MAGENTA);
  await mouse.move(...spot(-4, 3));
  await untilTarget(page, [-4, 49, 3]);
  await mouse.click(...spot(-4, 3), { button: "middle" });
  await untilStatus(page, ({ player }) => player.held === MAGENTA);
  await mouse.click(...spot(5, -2), { button: "right" });
  await untilVoxel(friend, [5, 50, -2], MAGENTA);
  await mouse.click(...spot(-4, 3));
  await untilVoxel(friend, [-4, 49, 3], AIR);

  // One corner by key, and one by a button, which waits for a click to say where.
  await mouse.move(...spot(2, 2));
  await keyboard.press("KeyQ");
  await keyboard.press("Backquote");
  await button(page, "Corner").click();
  await untilDrawn(page);
  await screenshot(page, "orbit-armed");
  await mouse.click(...spot(4, 5));
  await untilText(page, "#work", /3 × 1 × 4 selected/);
  await button(page, "Fill").click();
  await button(page, "Build").click();
  await untilVoxel(friend, [4, 49, 5], MAGENTA);
  await mouse.move(...spot(-6, -4));
  await keyboard.press("Control+c");
  await keyboard.press("Control+v");
  await untilText(page, "#work", /Pasting/);
  // The cursor is on the panel then, and not where the copy is to go.
  await page.getByRole("radio", { name: "Copies" }).check();
  await button(page, "Paste").click();
  await untilText(page, "#toast", /right-click in the view/i);
  await mouse.click(...spot(-6, -4), { button: "right" });
  await untilVoxel(friend, [-7, 50, -6], MAGENTA);
  await keyboard.press("Backquote");

  const [{ voxels }] = await game.untilTogether([page, friend]);
  await drag(spot(0, 0), spot(5, -7));
  const turned = await player(page);
  assert.ok(turned.look.yaw < -0.4 && turned.look.pitch > -1, JSON.stringify(turned.look));
  assert.ok(Math.abs(reach(turned) - 20.5) < 0.1, `${reach(turned)}`);
  await mouse.move(...spot(0, 0));
  await untilStatus(page, ({ player }) => distance(player.target, MIDDLE) < 1.5);
  await untilStatus(friend, ({ peers }) => distance(peers[0].position, turned.position) < 0.001);
  await untilDrawn(page);
  await screenshot(page, "orbit");

  // From beyond the view distance, what is around the pivot still shows and can be reached.
  await mouse.wheel(0, 900);
  await untilStatus(page, ({ player }) => reach(player) > 110 && player.target !== null);
  await untilDrawn(page);
  assert.ok((await countMagenta(page, "orbit-far")) > 50);
  // What the fog hides is not in the way, and neither are voxels that the camera is inside.
  const far = await player(page);
  await fillAround(
    page,
    far.position.map((value, axis) => value * 0.9 + MIDDLE[axis] * 0.1),
  );
  assert.deepEqual((await player(page)).target, far.target);
  await hover();
  await fillAround(page, [0, 70, 0]);
  assert.deepEqual((await player(page)).target, MIDDLE);
  await keyboard.press("Control+z");
  await keyboard.press("Control+z");

  await hover();
  await drag(spot(0, 0), spot(4, 0), "middle");
  await keyboard.down("Shift");
  await drag(spot(4, 0), spot(4, -3));
  await keyboard.up("Shift");
  await untilTarget(page, MIDDLE);
  const panned = await game.status(page);
  assert.ok(distance(panned.player.position, [-3.5, 68.38, 3.5]) < 0.3);
  assert.equal(panned.voxels, voxels, "a drag built something");

  await game.stopWorker(page, "world");
  await untilTarget(page, MIDDLE);

  await page.locator("#orbit-button").click();
  await untilTarget(page, null);
  assert.deepEqual((await player(page)).position, panned.player.position);

  // A browser without pointer lock, and one that refuses it.
  for (const request of ["undefined", "() => Promise.reject(new Error('refused'))"]) {
    await page.reload();
    await game.untilUncovered(page);
    await page.evaluate(`void (Element.prototype.requestPointerLock = ${request})`);
    await mouse.click(...spot(0, 0));
    await untilText(page, "#toast", /orbit camera is on/);
    assert.equal(await page.locator("#orbit-button").getAttribute("aria-pressed"), "true");
  }
});

test("one finger orbits, two pinch and pan, and a tap aims", async (t) => {
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const { machine, page, friend, hover, spot } = await start(t, phone);
  const devtools = await machine.context.newCDPSession(page);
  const slide = async (from, to) => {
    for (const [type, spots] of Object.entries({ touchStart: from, touchMove: to, touchEnd: [] })) {
      const touchPoints = spots.map(([x, y], id) => ({ id, x, y }));
      // The fingers rest before they lift. After a flick, Chromium would swallow the next tap.
      const timestamp = Date.now() / 1000 - (type === "touchEnd" ? 0 : 0.3);
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
    }
  };
  await button(page, "More").tap();
  await button(page, "Orbit").tap();
  await page.touchscreen.tap(...spot(-3, 2));
  await untilTarget(page, [-3, 49, 2]);
  await button(page, "Place").tap();
  await untilVoxel(friend, [-3, 50, 2], (await player(page)).held);

  await slide([spot(-2, 0), spot(2, 0)], [spot(-2, 3), spot(2, 3)]);
  await untilStatus(page, ({ player }) => Math.abs(player.position[2] + 2.5) < 0.7);
  await hover();
  await slide([spot(-2, 0), spot(2, 0)], [spot(-4, 0), spot(4, 0)]);
  await untilStatus(page, ({ player }) => Math.abs(reach(player) - 10.25) < 0.5);
  await hover();
  await slide([spot(-4, 3)], [spot(-1, -2)]);
  await untilStatus(
    page,
    ({ player }) => player.look.pitch > -1 && Math.abs(reach(player) - 20.5) < 0.1,
  );

  await button(page, /^Tools/).tap();
  await button(page, "Corner").tap();
  await page.touchscreen.tap(...spot(3, 1));
  await untilText(page, "#work", /mark the second corner/);
  await untilDrawn(page);
  await screenshot(page, "orbit-phone");

  // With a brush in hand, a finger paints and does not turn the view.
  await hover();
  await page.getByRole("radio", { name: "Land" }).tap();
  await button(page, "Paint").tap();
  await untilText(page, "#work", /Paint: Place/);
  await slide([spot(-4, 2)], [spot(3, 2)]);
  await untilVoxel(friend, [-4, 49, 2], (await player(page)).held);
  await untilVoxel(friend, [3, 49, 2], (await player(page)).held);
  assert.ok((await player(page)).look.pitch < -1.5);
});
