// Blocks and light, by mouse and keys, and by pixels.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countPixels, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, call, fill, goTo, set, until } = game;
const WHITE = 0x01ffffff;
const NORTH = { yaw: 0, pitch: 0 };

async function start(t) {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, { viewport: WINDOW });
  await game.buildFloor(page);
  await goTo(page, [0.5, 50, 0.5], NORTH);
  return { browser, page, mouse: await game.play(page) };
}

const untilNamed = (page, at, wanted) =>
  until(
    () => call(page, "describe", ...at),
    (name) => name === wanted,
  );

const untilAt = (page, isDone) =>
  game.untilStatus(page, ({ player }) => isDone(...player.position));

/** Takes a block in hand, as a player does who sees one. */
async function hold(page, mouse, block) {
  await set(page, [8, 51, 6], block);
  await goTo(page, [8.5, 50, 8.5], NORTH);
  const before = (await game.status(page)).player.held;
  await mouse.click("middle");
  await game.untilStatus(page, ({ player }) => player.held !== before);
}

/** The mean red, green and blue of the middle of the view. */
async function middle(page, name) {
  await untilDrawn(page);
  const { data, width, height } = await screenshot(page, name);
  const sum = [0, 0, 0];
  for (let y = height / 2 - 20; y < height / 2 + 20; y++) {
    for (let x = width / 2 - 20; x < width / 2 + 20; x++) {
      for (const channel of sum.keys()) sum[channel] += data[(y * width + x) * 4 + channel] / 1600;
    }
  }
  return sum;
}

test("stairs are placed the way one looks, and are walked up", async (t) => {
  const { page, mouse } = await start(t);
  await hold(page, mouse, "oak_stairs[facing=west,half=top]");
  await goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: -0.68 });
  await mouse.click("right");
  await untilNamed(page, [0, 50, -2], "oak_stairs[facing=north]");

  await set(page, [0, 51, -3], "oak_stairs[facing=north]");
  await fill(page, [0, 51, -4], [0, 51, -8], "stone");
  await fill(page, [0, 52, -8], [0, 53, -8], "stone");
  await page.keyboard.down("KeyW");
  await untilAt(page, (_, y, z) => y === 52 && z < -6.6);
});

test("a door is placed whole, opens by a click for a friend too, and lets one through", async (t) => {
  const { browser, page, mouse } = await start(t);
  const friend = await browser.open(await game.link(page));
  await goTo(friend, [-8, 50, 8]);
  await hold(page, mouse, "oak_door");
  await goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: -0.68 });
  await mouse.click("right");
  await untilNamed(friend, [0, 51, -2], "oak_door[facing=north,half=upper]");

  await goTo(page, [0.5, 50, 0.5], NORTH);
  await fill(page, [0, 50, -5], [0, 51, -5], "stone");
  await page.keyboard.down("KeyW");
  await untilAt(page, (_x, _y, z) => Math.abs(z + 0.7) < 1e-6);
  await mouse.click("right");
  await untilNamed(friend, [0, 50, -2], "oak_door[facing=north,open=true]");
  await untilAt(page, (_x, _y, z) => z < -3.6);
});

test("a sign asks for its text, which a friend then sees on it", async (t) => {
  const { browser, page, mouse } = await start(t);
  await hold(page, mouse, "birch_sign");
  await goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: -0.68 });
  const friend = await browser.open(await game.link(page), { viewport: WINDOW });
  await game.untilTogether([page, friend]);
  await goTo(friend, [0.5, 50, 0], { yaw: 0, pitch: -0.6 });
  await game.hideControls(friend);

  await mouse.click("right");
  const field = page.getByLabel("What the sign says");
  await field.fill("a\nb\nc\nd\ne");
  await game.button(page.locator("#sign"), "Done").click();
  await game.untilText(page, "#sign-message", /holds 4 lines/);
  await goTo(page, [6, 50, 6]);
  const ink = (name) => countPixels(friend, (...rgb) => Math.max(...rgb) < 60, name);
  await untilDrawn(friend);
  const blank = await ink();

  await field.fill("<b>Mill</b>\n水車");
  await page.keyboard.press("Escape");
  await field.waitFor({ state: "hidden" });
  await until(async () => (await ink("sign")) > blank + 500);
  assert.equal(await call(friend, "sign", 0, 50, -2), "<b>Mill</b>\n水車");
});

test("a held paste is lowered into the floor", async (t) => {
  const { page } = await start(t);
  await set(page, [9, 60, 9], "bricks");
  await call(page, "copy", [9, 60, 9], [9, 60, 9]);
  await goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: -0.68 });
  await page.keyboard.press("Control+v");
  await game.untilText(page, "#work", /Pasting/);
  await page.keyboard.press("BracketLeft");
  await page.keyboard.press("Control+v");
  await untilNamed(page, [0, 49, -2], "bricks");
});

test("a sealed hall is dim, a lamp lights it in its colour, and a hole lets the sky in", async (t) => {
  const { page } = await start(t);
  await page.keyboard.press("F2");
  await fill(page, [-6, 50, -6], [6, 55, 20], WHITE);
  await fill(page, [-5, 50, -5], [5, 54, 19], AIR);
  await goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: 0.2 });
  const dark = await middle(page, "hall-dark");
  assert.ok(
    dark.every((channel) => channel > 60 && channel < 125),
    `${dark}`,
  );

  await set(page, [0, 51, 12], 0x03ff0000);
  const far = await middle(page);
  assert.ok(game.distance(far, dark) < 2, `${far} from beyond its reach`);
  await set(page, [3, 52, -4], 0x03ff0000);
  const [red, green] = await middle(page, "hall-lit");
  assert.ok(red > 170 && green < dark[1], `${red}, ${green}`);

  await set(page, [3, 52, -4], AIR);
  assert.deepEqual(await middle(page), far);
  await fill(page, [-1, 55, -5], [1, 55, -5], AIR);
  const [, sky] = await middle(page, "hall-skylight");
  assert.ok(sky > 150, `${sky}`);
});

test("the room's night has stars for a friend too, and then no more frames", async (t) => {
  const { browser, page } = await start(t);
  const friend = await browser.open(await game.link(page), { viewport: WINDOW });
  await goTo(friend, [5, 50, 5], { yaw: 0, pitch: 0.45 });
  await game.hideControls(friend);
  const [, , day] = await middle(friend);
  await assert.rejects(call(page, "setTime", 25), /from 0 to 24/);
  await call(page, "setTime", 23.5);
  await until(async () => (await call(friend, "time")) === 23.5);
  const [, , night] = await middle(friend, "night");
  assert.ok(day > 200 && night < 90, `${day} and ${night}`);
  const stars = await countPixels(friend, (red) => red > 170);
  assert.ok(stars > 20 && stars < 2000, `${stars}`);

  const { render, renderHeartbeats } = (await untilDrawn(friend)).diagnostics;
  const later = await game.untilStatus(
    friend,
    (it) => it.diagnostics.renderHeartbeats > renderHeartbeats + 5,
  );
  assert.equal(later.diagnostics.render.frames, render.frames);
});

test("in water the view turns blue, and Space swims to the top", async (t) => {
  const { page } = await start(t);
  await page.keyboard.press("F2");
  await fill(page, [-12, 50, -12], [12, 55, 12], "water");
  await goTo(page, [0.5, 50, 0.5], NORTH);
  const [red, , blue] = await middle(page, "under-water");
  assert.ok(blue > 2 * red, `${red}, ${blue}`);
  await page.keyboard.down("Space");
  await untilAt(page, (_, y) => y > 54.8);
});
