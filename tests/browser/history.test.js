// Blame, revert, the timeline and moving to a new link, by the real panel, with a friend watching.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countPixels, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, BLUE, RED, button, fill, get, until, untilText, untilVoxel } = game;
const GREEN_LAMP = 0x0300ff00;
const isGreenLamp = (red, green, blue) => green > 200 && red < 110 && blue < 110;

async function lampPixels(page, picture) {
  await untilDrawn(page);
  return countPixels(page, isGreenLamp, picture);
}

test("a late joiner sees who did what, previews and reverts it, and restores from the timeline", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const builder = await blind.open(server.url);
  const link = await game.link(builder);
  const vandal = await blind.open(link);
  await game.rename(builder, "Builder");
  await game.rename(vandal, "<b>Vandal</b> 🔨");
  await fill(builder, [-3, 50, -8], [3, 53, -8], GREEN_LAMP);
  await game.untilTogether([builder, vandal]);
  await fill(vandal, [-3, 50, -8], [3, 53, -8], AIR);
  await game.set(vandal, [0, 51, -9], RED);
  await game.untilTogether([builder, vandal]);
  await vandal.close();
  await game.set(builder, [3, 53, -8], BLUE);

  const page = await browser.open(link, { viewport: DESKTOP });
  await game.rename(page, "Mender");
  await game.untilTogether([page, builder]);
  await game.goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: 0 });
  await page.keyboard.press("Semicolon");
  await untilText(page, "#blame", /^Removed by .<b>Vandal<\/b> 🔨., .*20\d\d/u);
  await untilText(
    page,
    "#blame",
    /glowing voxel, #00ff00, placed by .Builder.*\nFurther on: Placed by .<b>Vandal/u,
  );
  await screenshot(page, "hole");
  await untilText(page, "#timeline-step", /Now, after 4 actions/);
  assert.equal(await lampPixels(page), 0);

  await page.locator("#revert-player").selectOption("<b>Vandal</b> 🔨 (2 actions)");
  await button(page, "Preview").click();
  await untilText(page, "#revert-count", /^28 voxels would change/);
  await untilText(page, "#past", /preview/);
  assert.ok((await lampPixels(page, "revert-preview")) > 5000);
  assert.equal(await get(page, [0, 51, -8]), AIR);

  await button(page, "Revert").click();
  await untilVoxel(builder, [0, 51, -8], GREEN_LAMP);
  await untilVoxel(builder, [0, 51, -9], AIR);
  assert.equal(await get(builder, [3, 53, -8]), BLUE);
  await untilText(page, "#blame", /^Placed by .Builder.*Brought back by .Mender/);
  await page.keyboard.press("Control+z");
  await untilVoxel(builder, [0, 51, -8], AIR);
  await untilVoxel(builder, [0, 51, -9], RED);

  await untilText(page, "#timeline-step", /Now, after 6 actions/);
  const slider = page.getByRole("slider", { name: "Timeline" });
  await slider.focus();
  await page.keyboard.press("Home");
  await untilText(page, "#timeline-step", /Where the history begins/);
  await page.keyboard.press("ArrowRight");
  await untilText(page, "#timeline-step", /^1 of 6: .Builder/);
  assert.ok((await lampPixels(page, "timeline")) > 5000);
  await slider.blur();
  for (const x of [0.5, -2.5]) {
    await game.goTo(page, [x, 50, 0.5], { yaw: 0, pitch: 0 });
    await page.keyboard.press("KeyQ");
  }
  await page.keyboard.press("Delete");
  await untilText(page, "#toast", /go back to now to build/);
  await button(page, "Restore the selection").click();
  await game.untilStatus(builder, ({ voxels }) => voxels === 2 + 4);
  assert.equal(await get(builder, [-3, 51, -8]), GREEN_LAMP);
  await page.waitForSelector("#past", { state: "hidden" });

  await untilText(page, "#timeline-step", /Now, after 7 actions/);
  const seen = await page.evaluateHandle(() => {
    const [texts, line] = [[], document.getElementById("timeline-step")];
    new MutationObserver(() => texts.push(line.textContent)).observe(line, { childList: true });
    return texts;
  });
  await button(page, "Play").click();
  const frames = await until(
    () => seen.jsonValue(),
    (texts) => texts.at(-1)?.startsWith("Now"),
  );
  assert.deepEqual(
    frames.map((text) => text.split(" ")[0]),
    ["Where", "1", "2", "3", "4", "5", "6", "Now,"],
  );
});

test("scripts use the history, and a world moves to a new link with it", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport: WINDOW });
  const oldLink = await game.link(page);
  const other = await blind.open(oldLink);
  await game.set(page, [0, 50, 0], BLUE);
  await game.untilTogether([page, other]);
  await fill(other, [0, 50, 0], [1, 50, 0], RED);
  await other.evaluate(() => cairn.claim([0, 50, 0], [1, 50, 0]));
  await game.untilTogether([page, other]);

  await page.locator("#share-button").click();
  await page.getByText("Move to a new link").click();
  await game.leaveBy(page, () => button(page, "Move this world").click());
  await untilText(page, "#share-title", /^Moved/);
  assert.notEqual(await game.link(page), oldLink);
  await game.untilStatus(other, ({ peers }) => peers.length === 0);
  const friend = await blind.open(await game.link(page));
  await game.untilTogether([page, friend]);
  await game.untilStatus(friend, ({ historyMissing }) => historyMissing === 0);
  await until(() => friend.evaluate(async () => (await cairn.history()).whole));

  const result = await friend.evaluate(async () => {
    const { built, restored } = await cairn.blame(1, 50, 0);
    const { steps, builders } = await cairn.history();
    const locked = await cairn.revert(built.player);
    await cairn.releaseClaim((await cairn.claims())[0].id);
    const refusals = [
      cairn.showPast(3),
      cairn.revert("nobody"),
      cairn.revert(built.player, { since: "noon" }),
      cairn.restore([0, 0, 0], [300, 300, 300], 0),
      cairn.revert(built.player, { sinse: 1 }),
      cairn.link(true),
    ].map((call) => call.catch((error) => error.message));
    return {
      steps,
      locked,
      restored,
      isLatest: builders[0].player === built.player && builders[0].time === built.time,
      refusals: await Promise.all(refusals),
      shown: (await cairn.showPast(1)).player === builders[1].player,
      later: await cairn.revert(built.player, { since: new Date(built.time + 1) }),
      preview: await cairn.previewRevert(built.player),
      reverted: await cairn.revert(built.player, { since: built.time }),
    };
  });
  const { refusals, ...counts } = result;
  const expected = { steps: 2, locked: 0, restored: null, isLatest: true, shown: true };
  assert.deepEqual(counts, { ...expected, later: 0, preview: 2, reverted: 2 });
  const causes = [/no step 3.*has 2/, /"nobody"/, /"noon"/, /limit/, /sinse/, /{ view }, not true/];
  for (const [index, cause] of causes.entries()) {
    assert.match(refusals[index], cause);
  }
  await untilVoxel(page, [0, 50, 0], BLUE);
  await friend.evaluate(() => cairn.restore([1, 50, 0], [1, 50, 0], 2));
  await untilVoxel(page, [1, 50, 0], RED);
  assert.equal(await get(other, [0, 50, 0]), RED);

  // What is confirmed is what was shown, and the past has no gravity.
  const { built } = await page.evaluate(() => cairn.blame(0, 50, 0));
  await game.goTo(friend, [1.5, 51, 0.5]);
  assert.equal(await friend.evaluate((id) => cairn.previewRevert(id), built.player), 1);
  assert.equal((await game.status(friend)).player.flying, true);
  await game.set(page, [5, 50, 0], BLUE);
  await untilVoxel(friend, [5, 50, 0], BLUE);
  assert.equal(await friend.evaluate((id) => cairn.revert(id), built.player), 1);
  assert.equal((await game.status(friend)).player.flying, false);
});

test("a long history follows a reload, and what needs all of it waits", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  await page.evaluate(() =>
    Promise.all(Array.from({ length: 900 }, (_, step) => cairn.set(0, 50, 0, 0x01000000 + step))),
  );
  await game.untilSaved(page);
  await page.reload();
  await page.evaluate(() => cairn.restore([0, 50, 0], [0, 50, 0], 8));
  assert.equal(await get(page, [0, 50, 0]), 0x01000007);
  const { steps, whole } = await page.evaluate(() => cairn.history());
  assert.deepEqual([steps, whole], [901, true]);
});

test("recent changes lead to damage that is far away", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport: DESKTOP });
  const vandal = await blind.open(await game.link(page));
  await game.rename(vandal, "Vandal");
  await fill(page, [400, 50, 0], [409, 55, 0], GREEN_LAMP);
  await game.untilTogether([page, vandal]);
  await fill(vandal, [404, 52, 0], [405, 53, 0], AIR);
  await game.untilTogether([page, vandal]);
  await game.set(page, [0, 50, 0], BLUE);

  await page.keyboard.press("Semicolon");
  await untilText(
    page,
    "#recent-list",
    /built at 0, 50, 0.*Vandal removed at 404, 52, 0.*built at 404/s,
  );
  await page.getByLabel("Whose changes").selectOption("Vandal (1 action)");
  await untilText(
    page,
    "#recent-list",
    /^Vandal removed at 404, 52, 0\s+1 action[^\n]*\s+Go there$/,
  );
  await button(page, /^Go there/).click();
  await untilText(page, "#blame", /^Removed by .Vandal/);
  assert.ok((await lampPixels(page, "recent-changes")) > 5000);
});
