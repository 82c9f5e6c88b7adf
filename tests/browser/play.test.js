// One player, with a real mouse and keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { countPixels, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, BLUE, GREY, LAMP, button, goTo, status, until, untilStatus, untilVoxel } = game;
const LEVEL = { yaw: 0, pitch: 0 };

async function start(t, viewport = { width: 560, height: 420 }) {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, { viewport });
  await game.untilUncovered(page);
  return page;
}

async function startOnFloor(t) {
  const page = await start(t);
  await game.buildFloor(page);
  await goTo(page, [0.5, 50, 0.5], LEVEL);
  return { page, mouse: await game.play(page) };
}

const untilPlayer = async (page, isDone) => until(async () => (await status(page)).player, isDone);

test("the address opens straight into a meadow, with help and a hotbar", async (t) => {
  const page = await start(t, DESKTOP);
  const { player, voxels, complete, ringShared } = await untilDrawn(page);
  assert.deepEqual([voxels, complete, player.flying, ringShared], [0, true, false, true]);
  const [x, y, z] = player.position.map(Math.floor);
  assert.notEqual(await game.get(page, [x, y - 1, z]), AIR);

  for (const selector of ["#help", "#hotbar", "#crosshair", "#share-button"]) {
    assert.ok(await page.locator(selector).isVisible(), selector);
  }
  await page.keyboard.press("F2");
  const tenth = (DESKTOP.width * DESKTOP.height) / 10;
  assert.ok((await countPixels(page, (r, g, b) => g > r + 20 && g > b + 40, "meadow")) > tenth);
  assert.ok((await countPixels(page, (r, _, b) => b > 200 && b > r + 40)) > tenth);
});

test("keys walk, a wall stops, a jump climbs and F flies", async (t) => {
  const { page } = await startOnFloor(t);
  await game.fill(page, [-12, 50, -12], [12, 50, -3], BLUE);
  await game.fill(page, [-12, 51, -6], [12, 54, -6], BLUE);

  // Tab is next to W, and must not move the focus into a field.
  await page.keyboard.press("Tab");
  await page.keyboard.down("KeyW");
  await untilPlayer(page, ({ position }) => position[2] === -1.7 && position[1] === 50);
  await page.keyboard.press("Space");
  await untilPlayer(page, ({ position }) => position[2] === -4.7 && position[1] === 51);
  await page.keyboard.up("KeyW");

  await page.keyboard.press("KeyF");
  await page.keyboard.down("Space");
  await untilPlayer(page, ({ position, flying }) => flying && position[1] > 56);
  await page.keyboard.up("Space");
  await page.keyboard.down("ShiftLeft");
  await untilPlayer(page, ({ position, flying }) => !flying && position[1] === 51);
  await page.keyboard.up("ShiftLeft");

  await game.fill(page, [3, 51, -5], [3, 54, -3], BLUE);
  await page.keyboard.down("KeyD");
  await untilPlayer(page, ({ position }) => position[0] === 2.7);
});

test("the mouse turns, places, picks, breaks and repeats", async (t) => {
  const { page, mouse } = await startOnFloor(t);
  await mouse.move(-60, 40);
  await untilPlayer(page, ({ look }) => look.yaw > 0.1 && look.pitch < -0.05);

  await goTo(page, [0.5, 50, 0.5], LEVEL);
  await game.set(page, [0, 51, -8], LAMP);
  const { held } = (await status(page)).player;
  await mouse.click("right");
  await untilVoxel(page, [0, 51, -7], held);
  await mouse.click("left");
  await untilVoxel(page, [0, 51, -7], AIR);
  await mouse.click("middle");
  await untilPlayer(page, (player) => player.held === LAMP);

  await page.mouse.down({ button: "right" });
  await untilVoxel(page, [0, 51, -1], LAMP);
  await page.mouse.up({ button: "right" });
  assert.deepEqual((await status(page)).player.target, [0, 51, -1]);
  await mouse.click("right");
  assert.equal(await game.get(page, [0, 51, 0]), AIR, "nothing is placed inside the player");
  await page.mouse.down({ button: "left" });
  await untilVoxel(page, [0, 51, -8], AIR);
  assert.equal((await status(page)).voxels, 25 * 25);
});

test("number keys, the wheel and the palette choose the voxel, and a reload keeps it", async (t) => {
  const { page } = await startOnFloor(t);
  const selected = () => page.locator('.slot[aria-pressed="true"] kbd').innerText();
  await page.keyboard.press("Digit9");
  assert.equal(await selected(), "9");
  await page.mouse.wheel(0, 100);
  await until(selected, (key) => key === "1");

  await page.keyboard.press("KeyC");
  await page.getByLabel("Glass", { exact: true }).check();
  await button(page, "#6c4fc0").click();
  assert.equal((await status(page)).player.held, 0x026c4fc0);
  await page.locator("#colour").fill("#123456");
  await button(page, "Done").click();
  await page.reload();
  assert.equal((await status(page)).player.held, 0x02123456);
});

test("a reload keeps the position, and typing a name does not move the player", async (t) => {
  const page = await start(t);
  await goTo(page, [7.25, 70.5, -3.75], { yaw: 1, pitch: -0.5 });
  await page.getByLabel("The world's name").pressSequentially("sad wolf 2");
  await page.keyboard.press("Enter");
  const before = await untilStatus(page, ({ name }) => name === "sad wolf 2");
  assert.deepEqual(before.player.position, [7.25, 70.5, -3.75]);
  await page.getByLabel("The world's name").pressSequentially("second thoughts");
  await page.keyboard.press("Escape");
  assert.equal((await status(page)).digest, before.digest);
  await page.reload();
  assert.deepEqual((await status(page)).player, before.player);
});

test("a buried player is lifted out", async (t) => {
  const { page } = await startOnFloor(t);
  await game.fill(page, [-2, 50, -2], [2, 60, 2], GREY);
  await untilPlayer(page, ({ position }) => position.join() === "0.5,61,0.5");
});

test("an idle page draws nothing", async (t) => {
  const page = await start(t);
  const frames = async () => (await untilDrawn(page)).diagnostics.render.frames;
  const before = await frames();
  // Heartbeats and a save go by, none of which shows in the view.
  await game.enter(page, "The world's name", "Quiet");
  await until(
    () => page.title(),
    (title) => title === "Quiet · Cairn",
  );
  await game.untilText(page, "#status", /Saved/);
  assert.equal(await frames(), before);
});
