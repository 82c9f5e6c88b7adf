// The guide's castle, the command line and blueprints, by mouse and keys, with a friend watching.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, WINDOW } from "../support/browser.js";
import { buildCastle } from "../support/castle.js";
import * as game from "../support/game.js";
import { countPixels, screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { button, call, status, until, untilStatus, untilText } = game;

const isPink = (red, green, blue) => red > green + 40 && blue > green + 40;

async function type(page, line) {
  await page.keyboard.press("Slash");
  await page.locator("#chat.commanding").waitFor();
  await page.keyboard.type(line.slice(1));
}

test("the guide's castle is built through the interface", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport: { width: 1100, height: 640 } });
  await game.choose(page, "Menu");
  await game.leaveBy(page, () => button(page, "New flat world").click());
  const friend = await blind.open(await game.link(page));
  const level = await call(page, "heightAt", 0, 0);
  await buildCastle(page, level, () => {});
  await game.untilTogether([page, friend]);

  const at = (x, y, z) => call(friend, "describe", x, level + y, z);
  assert.match(await at(-17, 14, 0), /stone_bricks/);
  assert.deepEqual([await at(-12, 7, 0), await at(-12, 28, 0)], ["air", "deepslate_tiles"]);
  assert.match(await at(3, 9, 3), /^spruce_stairs.*north/);
  for (const x of [-3, 3, 9]) {
    assert.deepEqual([await at(x, 5, 4), await at(x - 2, 5, 4)], ["air", "stone_bricks"]);
  }
  const top = await call(friend, "heightAt", 15, 16);
  assert.ok(top > level + 1, `the hill is ${top - level} high`);
  assert.match(await at(15, top - level, 16), /gravel|cobblestone/);
  // A tower, its roof, walls, their roof, an arch, more arches, a stroke and a path.
  for (let step = 0; step < 8; step++) assert.equal(await call(page, "undo"), true);
  assert.equal((await status(page)).voxels, 0);
});

test("a typed line is completed, shown to a friend, corrected and recalled", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, { viewport: DESKTOP });
  const friend = await browser.open(await game.link(page), { viewport: WINDOW });
  await game.goTo(page, [0.5, 900, 20.5], { yaw: 0, pitch: 0 });
  await game.goTo(friend, [0.5, 900, -9.5], { yaw: Math.PI, pitch: 0 });
  await call(page, "select", [-2, 900, 0], [2, 903, 0]);
  await game.untilUncovered(page);

  // Our own colour, in which the friend sees our selection, is not left to chance.
  await page.evaluate(() => {
    localStorage["cairn/1/profile"] = JSON.stringify({ name: "Ada", colour: 0x30c040 });
    dispatchEvent(new Event("storage"));
  });
  await type(page, "//set magenta_wo");
  await untilText(page, "#command-usage", /^\/\/set <pattern>/);
  await page.keyboard.press("Tab");
  assert.equal(await page.inputValue("#chat-text"), "//set magenta_wool");
  await until(
    () => countPixels(friend, isPink),
    (count) => count > 500,
  );
  await page.keyboard.type(",ston 5");
  // The mark alone may be left from a shorter line, and Enter would then send this one.
  await page.locator("#chat-text[aria-invalid]").waitFor();
  await untilText(page, "#command-slip mark", /^ston$/);
  await screenshot(page, "command");
  await until(
    () => countPixels(friend, isPink),
    (count) => count < 100,
  );
  await page.keyboard.press("Enter");
  assert.ok((await page.isVisible("#chat")) && (await status(page)).voxels === 0);
  for (const key of ["Backspace", "Backspace", "e"]) await page.keyboard.press(key);
  await page.keyboard.press("Enter");
  await untilText(page, "#toast", /Set 20 voxels/);
  await untilStatus(friend, ({ voxels }) => voxels === 20);

  await type(page, "/");
  await page.keyboard.press("ArrowUp");
  assert.equal(await page.inputValue("#chat-text"), "//set magenta_wool,stone");
  assert.deepEqual(await call(friend, "chat"), []);
});

test("text is built in any script, and a script's action can be cancelled", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  await call(page, "text", [0, 900, 0], "ЖΩ", "stone", { size: 16 });
  assert.ok(await call(page, "fit", [-99, 880, -9], [99, 950, 9]));
  const [from, to] = await call(page, "selection");
  assert.ok(to[0] - from[0] > 24 && Math.abs(to[1] - from[1] - 16) < 4, `${from} to ${to}`);

  const { voxels } = await status(page);
  const cause = await page.evaluate(async () => {
    const stop = await cairn.on("change", () => {
      stop();
      cairn.cancel();
    });
    return cairn.fill([0, 300, 0], [249, 549, 249], "stone,dirt").catch((error) => error.message);
  });
  assert.deepEqual([cause, (await status(page)).voxels], ["it was cancelled", voxels]);
});

test("a reload keeps the copy and the undo, and a blueprint goes to another world", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, { viewport: DESKTOP });
  await page.evaluate(async () => {
    await cairn.goTo([0, 900, 9]);
    await cairn.select([0, 900, 0], [4, 902, 2]);
    await cairn.run("//set magenta_wool");
  });
  await game.choose(page, "Tools");
  await page.getByRole("radio", { name: "Copies" }).check();
  await button(page, "Blueprints").click();
  await game.enter(page, "Name for what is selected", "<b>Hut</b>");
  await untilText(page, "#blueprints-list", /<b>Hut<\/b>\s+5 × 3 × 3/);
  assert.ok((await countPixels(page.locator("#blueprints canvas"), isPink)) > 500);
  await screenshot(page, "blueprints");
  await assert.rejects(call(page, "run", "//schem save <B>hut</b>"), /already/);

  await game.untilSaved(page);
  const isStored = () =>
    new Promise((resolve) => {
      indexedDB.open("cairn").onsuccess = ({ target: { result } }) => {
        const request = result.transaction("settings").objectStore("settings").count("clipboard");
        request.onsuccess = () => resolve(request.result);
      };
    });
  await until(() => page.evaluate(isStored));
  await page.reload();
  assert.deepEqual([await call(page, "undo"), (await status(page)).voxels], [true, 0]);
  await call(page, "paste", [0, 950, 0]);
  assert.equal((await status(page)).voxels, 45);

  await call(page, "copy", [0, 950, 0], [0, 950, 0]);
  await game.choose(page, "Menu");
  await game.leaveBy(page, () => button(page, "New void").click());
  await game.choose(page, "Tools");
  await page.getByRole("radio", { name: "Copies" }).check();
  await button(page, "Blueprints").click();
  await button(page, /^Use/).click();
  await untilText(page, "#work", /Pasting 5 × 3 × 3/);
  await button(page, "Build").click();
  await untilStatus(page, ({ voxels }) => voxels === 45);
});
