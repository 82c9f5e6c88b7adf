// What a friend points at, selects and claims is outlined in their colour.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { until } = game;

test("a friend's target, selection and claim show in their colour, and cost no frames at rest", async (t) => {
  const { server, browser } = await setUp(t);
  const viewport = WINDOW;
  const page = await browser.open(server.url, { viewport });
  const friend = await browser.open(await game.link(page), { viewport });
  await friend.keyboard.press("KeyM");
  await friend.getByLabel("Your colour").fill("#ff00ff");
  await friend.keyboard.press("Escape");
  await game.buildFloor(page);
  await game.untilTogether([page, friend]);

  // The friend hangs above the view, so only their outlines can be magenta in it.
  const hang = (x, z, pitch = -Math.PI / 2) =>
    game.goTo(friend, [x + 0.5, 59, z + 0.5], { yaw: 0, pitch });
  const untilMagenta = (isDone, name) => until(() => countMagenta(page, name), isDone);
  await page.keyboard.press("F2");
  await game.goTo(page, [0.5, 52, 5.5], { yaw: 0, pitch: -0.7 });
  await hang(-2, 0, 0);
  await untilDrawn(page);
  await untilMagenta((count) => count === 0);

  await hang(-2, 0);
  const target = await untilMagenta((count) => count > 20, "friend-target");
  await friend.keyboard.press("KeyQ");
  await hang(3, 2);
  await friend.keyboard.press("KeyQ");
  await hang(4, 2, 0);
  await game.untilStatus(page, ({ peers }) => peers[0].position[0] === 4.5);
  await untilMagenta((count) => count > 3 * target, "friend-selection");

  const { diagnostics: before } = await untilDrawn(page);
  const { diagnostics: after } = await game.untilStatus(
    page,
    ({ diagnostics }) => diagnostics.renderHeartbeats > before.renderHeartbeats + 7,
  );
  assert.equal(after.render.frames, before.render.frames);

  await friend.keyboard.press("Backspace");
  await untilMagenta((count) => count === 0);
  await friend.evaluate(() => cairn.claim([-3, 50, -3], [3, 50, 2]));
  await untilMagenta((count) => count > 3 * target, "friend-claim");
});
