// The palette and the hotbar, by mouse, keys and touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { layoutFaults } from "../support/layout.js";
import { countPixels, screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { button, call, until, untilText } = game;
const SPARE = [0, 99, 0];

async function start(t, options = {}) {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: WINDOW, ...options });
  const page = await machine.open(server.url);
  await game.untilUncovered(page);
  return { machine, page, keyboard: page.keyboard };
}

async function open(page) {
  await page.bringToFront();
  await page.keyboard.press("KeyE");
  await page.getByRole("dialog", { name: "Palette" }).waitFor();
}

const untilClosed = (page) => page.waitForSelector("#hotbar #slots", { state: "attached" });
const tile = (page, name) => button(page.locator("#blocks"), name);
const labels = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.ariaLabel));
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

/** Waits until the player holds the voxel that scripts know by a name. */
async function untilHeld(page, name) {
  await game.set(page, SPARE, name);
  const voxel = await game.get(page, SPARE);
  await game.untilStatus(page, ({ player }) => player.held === voxel);
}

test("keys alone find a block, fill several slots, and go back to building", async (t) => {
  const { page, keyboard } = await start(t);
  await game.buildFloor(page);
  await game.goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: -0.6 });
  const mouse = await game.play(page);
  await open(page);
  await keyboard.type("zzz");
  await keyboard.press("Enter");
  assert.deepEqual(await labels(page, "#blocks button"), []);

  await keyboard.press("Digit2");
  await keyboard.type("birch");
  await keyboard.press("ArrowDown");
  assert.equal(await focused(page), "birch planks");
  await keyboard.press("ArrowRight");
  await keyboard.press("Space");
  await untilHeld(page, "birch_stairs");
  await keyboard.press("ArrowDown");
  const [from, to] = await Promise.all(
    [tile(page, "birch stairs"), page.locator(":focus")].map((it) => it.boundingBox()),
  );
  assert.ok(to.x === from.x && to.y > from.y);
  for (const key of ["ArrowUp", "ArrowUp", "Digit3"]) await keyboard.press(key);
  await keyboard.type("Ramp MARBLE #123456");
  await keyboard.press("Enter");
  await until(() => page.evaluate(() => document.pointerLockElement !== null));
  await untilClosed(page);
  assert.deepEqual((await labels(page, "#slots button")).slice(0, 3), [
    "Slot 1: matte #c8553d",
    "Slot 2: birch stairs",
    "Slot 3: marble ramp #103455",
  ]);

  const [x, y, z] = (await game.status(page)).player.target;
  await mouse.click("right");
  await until(
    () => call(page, "describe", x, y + 1, z),
    (name) => name === "marble_ramp[facing=north,color=#103455]",
  );
  // The name is up for two seconds, which a look from outside can miss.
  await page.locator("#held-name").evaluate((name) => {
    const note = () => {
      window.wasNamed ||= name.checkVisibility() && name.textContent === "oak door";
    };
    new MutationObserver(note).observe(name, { attributes: true, childList: true });
  });
  await keyboard.press("Digit6");
  await until(() => page.evaluate(() => window.wasNamed));
  await page.waitForSelector("#held-name", { state: "hidden" });
});

test("the mouse mixes a material, a shape and a colour, or makes a plain one", async (t) => {
  const { page, keyboard } = await start(t);
  await game.choose(page, "Palette");
  await page.getByLabel("Materials").check();
  await tile(page, "marble").click();
  await page.getByRole("radio", { name: "Shapes" }).check();
  await tile(page, "marble fence").click();
  await button(page, "#3d6fb4").click();
  await untilHeld(page, "marble_fence[color=#3d6fb4]");
  assert.equal(await tile(page, "marble fence #3c6db6").getAttribute("aria-pressed"), "true");
  await screenshot(page, "palette-shapes");

  await button(page, "Slot 4: oak planks").click();
  await tile(page, "upright oak slab").click();
  await page.getByLabel("Glowing", { exact: true }).check();
  await button(page, "#ffffff").click();
  await untilHeld(page, "plain_glowing[color=#ffffff]");
  await keyboard.press("KeyE");
  // A lock that came after the next opening would take the mouse from the palette.
  await until(() => page.evaluate(() => document.pointerLockElement !== null));
  await untilClosed(page);

  await open(page);
  assert.deepEqual((await labels(page, "#recent-blocks button")).slice(0, 4), [
    "glowing #ffffff",
    "upright oak slab",
    "oak planks",
    "marble fence #3c6db6",
  ]);
  await tile(page, "oak slab").dblclick();
  await untilClosed(page);
  await untilHeld(page, "oak_slab");
});

test("only blocks in view have pictures, and a slot shows what it holds", async (t) => {
  const { page, keyboard } = await start(t);
  await open(page);
  const drawn = () => labels(page, "#blocks button:has(canvas)");
  const all = await labels(page, "#blocks button");
  const first = await until(drawn, (names) => names.includes(all[0]));
  assert.ok(all.length > 1000 && first.length < 50, `${first.length} of ${all.length}`);
  await keyboard.press("ArrowDown");
  await keyboard.press("End");
  await until(drawn, (names) => names.includes(all.at(-1)) && !names.includes(all[0]));

  const magenta = async (name) => {
    await page.getByLabel("Find a block").fill(`${name} #ff00ff`);
    await page.locator("#blocks button").first().click();
    const slot = page.locator("#slots button").first();
    return countPixels(slot, (red, green, blue) => red > green + 90 && blue > green + 90);
  };
  const [cube, rod] = [await magenta("wool"), await magenta("wool rod")];
  assert.ok(rod > 10 && rod < cube / 2, `${rod} pixels against ${cube}`);
});

test("slots and recent blocks are shared by tabs, and outlast a reload", async (t) => {
  const { machine, page } = await start(t);
  const other = await machine.open(page.url());
  await game.untilUncovered(other);
  for (const [tab, typed] of [
    [page, "1red bed"],
    [other, "2torch"],
  ]) {
    await open(tab);
    await tab.keyboard.type(typed);
    await tab.keyboard.press("Enter");
    for (const each of [page, other]) {
      await button(each, `Slot ${typed[0]}: ${typed.slice(1)}`).waitFor();
    }
  }
  await untilHeld(page, "red_bed");
  await page.reload();
  await game.untilUncovered(page);
  await open(page);
  const recent = ["torch", "matte #f0e6d2", "red bed", "matte #c8553d"];
  assert.deepEqual(await labels(page, "#recent-blocks button"), recent);
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await untilHeld(page, "#f0e6d2");
});

test("fingers choose a block, with no keyboard until they ask for it", async (t) => {
  const viewport = { width: 360, height: 640 };
  const { page } = await start(t, { viewport, hasTouch: true, isMobile: true });
  await page.locator(".slot").first().tap();
  await tile(page, "oak fence").tap();
  await untilHeld(page, "oak_fence");
  await button(page, "Done").tap();
  await untilClosed(page);
  await button(page, "Palette").tap();
  await page.locator("#recent-blocks canvas").first().waitFor();
  assert.ok(await page.evaluate(() => document.activeElement.tagName !== "INPUT"));
  await screenshot(page, "palette-phone");

  await page.getByLabel("Find a block").tap();
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 330 });
    visualViewport.dispatchEvent(new Event("resize"));
  });
  await page.keyboard.type("Lantern soul");
  assert.deepEqual(await layoutFaults(page), []);
  await tile(page, "soul lantern").tap();
  await untilHeld(page, "soul_lantern");
});

test("History names a block that was removed, and Help tells of doors", async (t) => {
  const { page } = await start(t);
  await game.goTo(page, [0.5, 70, 0.5], { yaw: 0, pitch: 0 });
  await game.set(page, [0, 71, -3], "spruce_stairs[facing=east]");
  await game.set(page, [0, 71, -3], game.AIR);
  await game.choose(page, "History");
  await untilText(page, "#blame", /It was spruce stairs, placed by/);
  await game.choose(page, "Help");
  await untilText(
    page,
    "#help",
    /Open a door, or write on a sign\s+Shift\s+\+ Right click\s+Build against/,
  );
});
