// The list of worlds, the settings, and going to a friend.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, countPixels, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";
import { countRecords, HISTORY, listedLinks } from "../support/store.js";

const { AIR, MAGENTA, RED, button, get, status, until, untilStatus } = game;

async function start(t) {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: DESKTOP });
  return { browser, machine, page: await machine.open(server.url) };
}

async function openMenu(page, worlds) {
  await game.choose(page, "Menu");
  await until(
    () => page.locator(".world").count(),
    (count) => count === worlds,
  );
}

const clickAndLoad = (page, target) => game.leaveBy(page, () => target.click());

test("worlds are made, listed with pictures, renamed and opened again", async (t) => {
  const { browser, page } = await start(t);
  const meadow = page.url();
  await game.set(page, [0, 60, 0], RED);
  await untilDrawn(page);

  await openMenu(page, 1);
  await clickAndLoad(page, button(page, "New void"));
  const { complete, player } = await status(page);
  assert.deepEqual([complete, player.flying, await get(page, [0, -5, 0])], [true, true, AIR]);
  await (await game.play(page)).click("right");
  await untilStatus(page, ({ voxels }) => voxels === 1);

  await page.keyboard.press("KeyM");
  const older = page.locator(".world").nth(1);
  await older.getByLabel("Name").fill("First Meadow");
  await page.keyboard.press("Enter");
  const greenPixels = await countPixels(
    older.locator("img"),
    (r, g, b) => g > r + 20 && g > b + 40,
  );
  assert.ok(greenPixels > 500);
  await screenshot(page, "menu");

  await clickAndLoad(page, button(older, "Open"));
  assert.deepEqual([page.url(), await get(page, [0, 60, 0])], [meadow, RED]);
  const friend = await browser.open(await game.link(page));
  await untilStatus(friend, ({ name }) => name === "First Meadow");
});

test("deleting warns first, stops other tabs, and leaves other worlds whole", async (t) => {
  const { machine, page } = await start(t);
  const kept = page.url();
  await game.set(page, [0, 60, 0], RED);
  await game.untilSaved(page);
  const records = await countRecords(page, HISTORY);
  await openMenu(page, 1);
  await clickAndLoad(page, button(page, "New flat world"));
  await game.set(page, [1, 60, 0], RED);
  const other = await machine.open(page.url());
  await game.untilTogether([page, other], "tab");
  await Promise.all([page, other].map(game.untilSaved));

  await openMenu(page, 2);
  const remove = button(page.locator(".world").first(), "Delete");
  const [warning] = await Promise.all([
    page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.message())),
    remove.click(),
  ]);
  assert.match(warning, /may be the only copy/);
  assert.equal(await get(page, [1, 60, 0]), RED);

  page.once("dialog", (dialog) => dialog.accept());
  await clickAndLoad(page, remove);
  await game.untilText(other, "#problem", /was deleted/);
  assert.deepEqual([await get(page, [0, 60, 0]), page.url()], [RED, kept]);
  assert.equal(await countRecords(page, HISTORY), records);
  await openMenu(page, 1);
});

/** Keeps the page's next event of one kind from the app, until `window.resume()`. */
function holdNext(kind) {
  function hold(target, type) {
    const listener = (event) => {
      event.stopImmediatePropagation();
      window.resume = () => target.dispatchEvent(new Event(type));
    };
    target.addEventListener(type, listener, { once: true });
  }
  if (kind === "task") {
    // A starting page yields by a message to itself, first after it has read the list of worlds.
    window.MessageChannel = class extends MessageChannel {
      constructor() {
        super();
        window.MessageChannel = Object.getPrototypeOf(new.target);
        hold(this.port1, "message");
      }
    };
  } else {
    indexedDB.open = (...given) => {
      delete indexedDB.open;
      const request = indexedDB.open(...given);
      hold(request, "success");
      return request;
    };
  }
}

const untilHeld = (page) => page.waitForFunction(() => window.resume !== undefined);
const resume = (page) => page.evaluate(() => window.resume());

/** A page with its menu open, whose second row is a world that has been built in. */
async function startWithDoomedWorld(t) {
  const { machine, page } = await start(t);
  const doomed = page.url();
  await game.set(page, [0, 60, 0], RED);
  await game.untilSaved(page);
  await openMenu(page, 1);
  await clickAndLoad(page, button(page, "New flat world"));
  await game.untilSaved(page);
  // The picture is the last thing that the page stores of its own accord.
  await untilDrawn(page);
  await openMenu(page, 2);
  page.once("dialog", (dialog) => dialog.accept());
  return { machine, page, doomed, remove: button(page.locator(".world").last(), "Delete") };
}

const untilOneWorld = (page) =>
  until(
    () => page.locator(".world").count(),
    (count) => count === 1,
  );

async function assertStopped(tab) {
  await game.untilText(tab, "#problem", /was deleted/);
  await assert.rejects(game.set(tab, [1, 60, 0], RED), /this world was deleted/);
  await until(
    () => listedLinks(tab),
    (links) => links.length === 1,
  );
  assert.equal(await countRecords(tab, HISTORY), 0);
}

for (const step of ["database", "task"]) {
  test(`a tab that waits for its first ${step} while its world is deleted stops`, async (t) => {
    const { machine, page, doomed, remove } = await startWithDoomedWorld(t);
    const tab = await machine.visit("about:blank");
    await tab.addInitScript(holdNext, step);
    await tab.goto(doomed);
    await untilHeld(tab);
    await remove.click();
    await untilOneWorld(page);
    await resume(tab);
    await assertStopped(tab);
  });
}

test("a tab that starts between the word of a deletion and the deed stops", async (t) => {
  const { machine, page, doomed, remove } = await startWithDoomedWorld(t);
  await page.evaluate(holdNext, "database");
  await remove.click();
  await untilHeld(page);
  await game.untilText(await machine.visit(doomed), "#problem", /was deleted/);
  // Web Storage may be full, or slow to reach another process.
  await page.evaluate(() => localStorage.clear());
  const tab = await machine.open(doomed);
  assert.equal(await get(tab, [0, 60, 0]), RED);
  await game.untilSaved(tab);
  await resume(page);
  await untilOneWorld(page);
  await assertStopped(tab);
});

test("settings take effect at once, and last", async (t) => {
  const { page } = await start(t);
  await game.fill(page, [-1, 8, -6], [1, 10, -6], MAGENTA);
  const wall = () => countMagenta(page);
  const { regionsHeld } = (await untilDrawn(page)).diagnostics.render;
  const usual = await until(wall, (count) => count > 20_000);

  await openMenu(page, 1);
  await page.getByLabel("Field of view").fill("100");
  await page.getByLabel("View distance").fill("160");
  await page.getByLabel("Sensitivity").fill("200");
  await page.keyboard.press("Escape");
  await until(wall, (count) => count > 0 && count < usual / 2);
  await untilStatus(page, ({ diagnostics }) => diagnostics.render?.regionsHeld > regionsHeld * 1.5);

  await page.reload();
  await status(page);
  await (await game.play(page)).move(-100, 0);
  await untilStatus(page, ({ player }) => Math.abs(player.look.yaw - 0.48) < 0.001);
  await page.keyboard.press("F2");
  assert.ok(await page.locator("#hotbar").isHidden());
  await page.keyboard.press("F2");
  assert.ok(await page.locator("#hotbar").isVisible());
});

test("a friend sees your colour, and comes to you by clicking your name", async (t) => {
  const { browser, page } = await start(t);
  const friend = await browser.open(await game.link(page), { viewport: DESKTOP });
  await game.untilTogether([page, friend]);
  await openMenu(page, 1);
  await page.getByLabel("Your colour").fill("#ff00ff");
  await game.goTo(page, [500, 80, 500]);
  await untilStatus(friend, ({ peers }) => peers[0].position[0] === 500);

  await friend.locator("#players .player").click();
  await untilStatus(friend, ({ player }) => game.distance(player.position, [500, 80, 500]) < 5);
  await until(
    () => countMagenta(friend),
    (count) => count > 1000,
  );
});
