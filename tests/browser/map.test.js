// The map, by mouse, keys and touch.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { PNG } from "pngjs";
import * as game from "../support/game.js";
import { countMagenta, countPixels, screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { MAGENTA, button, call, status, until, untilStatus, untilText } = game;

const viewport = { width: 640, height: 480 };
/** Points for each voxel, when it first opens. */
const SCALE = 2;

/** Gives its canvas, and where on the page a point is that counts from the middle. */
async function openMap(page) {
  await game.choose(page, "Map");
  const canvas = page.locator("#map-view");
  await page.locator('#map[open] #map-view[aria-busy="false"]').waitFor();
  const { x, y, width, height } = await canvas.boundingBox();
  const at = (right, down) => ({ x: x + width / 2 + right, y: y + height / 2 + down });
  return { canvas, at };
}

const untilMagenta = (canvas, isDone) => until(() => countMagenta(canvas), isDone);

async function untilAt(page, feet, within) {
  await untilStatus(page, ({ player }) => game.distance(player.position, feet) <= within);
  await page.locator("#map").waitFor({ state: "hidden" });
}

test("the map shows a friend's work as it comes, and a click goes there", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport });
  const friend = await blind.open(await game.link(page));
  await game.untilTogether([page, friend]);
  const { canvas, at } = await openMap(page);
  assert.ok((await countPixels(canvas, (r, g, b) => g > r + 20 && g > b + 40)) > 50_000);
  assert.equal(await countMagenta(canvas), 0);

  await game.fill(friend, [50, 60, 20], [69, 60, 39], MAGENTA);
  await untilMagenta(canvas, (count) => Math.abs(count - (20 * SCALE) ** 2) < 200);
  const { x, y } = at(60 * SCALE, 30 * SCALE);
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -240);
  await untilMagenta(canvas, (count) => count > 2500);

  // A drag moves the map, and nobody.
  await page.mouse.down();
  await page.mouse.move(x - 100, y - 40, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual((await status(page)).player.position, [0.5, 8, 0.5]);
  await page.mouse.click(x - 100, y - 40);
  await untilAt(page, [60.5, 61, 30.5], 1.5);
});

test("players, places, claims and recent changes are marked, and it saves a picture", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport });
  const friend = await blind.open(await game.link(page));
  await game.untilTogether([page, friend]);
  await game.goTo(friend, [0.5, 300, 2000.5]);
  const { canvas, at } = await openMap(page);
  const untilMarked = async (right, down, act) => {
    const { x, y } = at(right * SCALE, down * SCALE);
    const clip = { x: x - 8, y: y - 8, width: 16, height: 16 };
    const before = await page.screenshot({ clip });
    await act();
    await until(async () => !before.equals(await page.screenshot({ clip })));
  };
  await untilMarked(-100, 0, () => call(friend, "claim", [-100, 0, -30], [-60, 40, 30]));
  // It is buried, so only its mark can show.
  await untilMarked(40, -40, () => game.set(friend, [40, -9, -40], MAGENTA));
  await untilMarked(100, 40, () => game.goTo(friend, [100.5, 90, 40.5]));
  await call(friend, "savePlace", "Lookout");
  await game.goTo(friend, [100.5, 70, -40.5]);
  await untilStatus(page, ({ peers }) => peers[0].position[1] === 70);
  const isPlace = (red, green, blue) => red === 0xff && green === 0xc5 && blue === 0x52;
  await until(() => countPixels(canvas, isPlace));
  await screenshot(page, "map");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page.locator("#map"), "Save a picture").click(),
  ]);
  assert.match(download.suggestedFilename(), /\.map\.png$/);
  const { width, data } = PNG.sync.read(await readFile(await download.path()));
  assert.equal(width, (await canvas.boundingBox()).width);
  assert.ok(data.some((red, index) => isPlace(red, data[index + 1], data[index + 2])));

  for (const [goal, within] of [
    [[100.5, 90, 40.5], 0],
    [[100.5, 70, -40.5], 5],
  ]) {
    await page.keyboard.press("Escape");
    await game.goTo(page, [0.5, 8, 0.5]);
    await untilText(page, "#where", /^0, 8, 0$/);
    const { x, y } = (await openMap(page)).at(goal[0] * SCALE + 4, goal[2] * SCALE);
    await page.mouse.click(x, y);
    await untilAt(page, goal, within);
  }
});

test("keys move the map, show all of a world, and go to the middle", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, { viewport });
  await game.untilUncovered(page);
  await game.set(page, [300_000, 60, -200_000], MAGENTA);
  await page.keyboard.press("0");
  const canvas = page.locator('#map[open] #map-view[aria-busy="false"]');
  await canvas.waitFor();
  await page.keyboard.press("End");
  await untilText(page, "#map-place", /^x 1500\d\d, z -(1000|999)\d\d$/);
  await until(() => countPixels(canvas, (red, green, blue) => Math.min(red, blue) > green + 50));
  await page.keyboard.press("Home");
  for (let step = 0; step < 20; step++) await page.keyboard.press("+");
  for (const key of ["-", "-", "ArrowRight", "d", "ArrowDown"]) await page.keyboard.press(key);
  await untilText(page, "#map-place", /^x 10, z 5$/);
  await page.keyboard.press("Enter");
  await untilAt(page, [10.5, 8, 5.5], 0);
  assert.equal(await page.locator("dialog[open]").count(), 0);
});

test("fingers slide, pinch and tap it", async (t) => {
  const { server, browser } = await setUp(t);
  const options = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
  const page = await browser.open(server.url, options);
  await game.fill(page, [30, 60, 30], [49, 60, 49], MAGENTA);
  const { canvas, at } = await openMap(page);
  const before = await untilMagenta(canvas, (count) => count > 1000);
  const devtools = await page.context().newCDPSession(page);
  const slide = async (from, to) => {
    for (const [type, points] of Object.entries({ Start: from, Move: to, End: [] })) {
      const touchPoints = points.map((point, id) => ({ id, ...point }));
      await devtools.send("Input.dispatchTouchEvent", { type: `touch${type}`, touchPoints });
    }
  };
  await slide([at(80, 80)], [at(0, 0)]);
  await slide([at(-30, 0), at(30, 0)], [at(-90, 0), at(90, 0)]);
  await untilMagenta(canvas, (count) => count > 7 * before);
  await screenshot(page, "map-phone");
  await page.touchscreen.tap(at(0, 0).x, at(0, 0).y);
  await untilAt(page, [40.5, 61, 40.5], 1.5);
});
