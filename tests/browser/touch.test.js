// A phone, played with real touch events while a friend watches.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "../support/game.js";
import { layout } from "../support/layout.js";
import { screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { button, untilStatus } = game;
const PHONES = { upright: { width: 360, height: 720 }, sideways: { width: 720, height: 360 } };

/** Each lies within the screen, and over none of the others. */
async function assertApart(page, ...panels) {
  const screen = page.viewportSize();
  const boxes = await layout(page, panels);
  for (const [index, { x, y, width, height, met }] of boxes.entries()) {
    const fits = x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
    assert.deepEqual([fits, met], [true, [panels[index]]], JSON.stringify(screen));
  }
}

test("a banner covers no panel on any screen, and help covers no chat", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url);
  await page.evaluate(() => cairn.showPast(0));
  await page.waitForSelector("#past");
  const desktops = [600, 720, 900, 1280].map((width) => ({ width, height: 560 }));
  for (const [key, panel] of Object.entries({ KeyT: "#tools", Semicolon: "#history" })) {
    await page.keyboard.press(key);
    for (const viewport of [...Object.values(PHONES), ...desktops]) {
      await page.setViewportSize(viewport);
      await assertApart(page, "#room", "nav", "#past", panel);
    }
  }

  await page.evaluate(() => cairn.showPast());
  await page.keyboard.press("KeyH");
  await page.setViewportSize({ width: 390, height: 844 });
  await game.call(page, "say", "Come and see. ".repeat(20));
  await page.waitForSelector("#chat-recent p");
  await assertApart(page, "#room", "nav", "#help", "#chat-recent");
});

for (const [held, viewport] of Object.entries(PHONES)) {
  test(`a phone held ${held} walks, looks, builds and flies`, async (t) => {
    const { server, browser, blind } = await setUp(t);
    const friend = await blind.open(server.url);
    const phone = await browser.machine({ viewport, hasTouch: true, isMobile: true });
    // As on an iPhone.
    await phone.context.addInitScript(() => delete Document.prototype.exitPointerLock);
    const page = await phone.open(await game.link(friend));
    await game.untilTogether([friend, page]);
    await untilDrawn(page);
    await screenshot(page, `phone-${held}`);

    await assertApart(page, "#room", "nav", "#hotbar", "#pad", "#stick");

    await game.buildFloor(page);
    await game.fill(page, [-12, 50, -5], [12, 53, -5], game.BLUE);
    await game.goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: 0 });
    const devtools = await phone.context.newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const [left, right] = [
      { id: 1, x: 70, y: viewport.height - 140 },
      { id: 2, x: viewport.width / 2, y: viewport.height / 2 },
    ];
    await touch("touchStart", left);
    await touch("touchMove", { ...left, y: left.y - 60 });
    await untilStatus(friend, ({ peers }) => peers[0].position[2] === -3.7);
    await touch("touchStart", { ...left, y: left.y - 60 }, right);
    await touch("touchMove", { ...left, y: left.y - 60 }, { ...right, y: right.y + 40 });
    await untilStatus(page, ({ player }) => player.look.pitch < -0.15);
    await touch("touchEnd");

    await game.goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: 0 });
    await page.locator(".slot").nth(8).tap();
    await button(page, "Place").tap();
    await game.untilVoxel(friend, [0, 51, -4], 0x03ffc866);
    await button(page, "Break").tap();
    await game.untilVoxel(friend, [0, 51, -4], game.AIR);
    await button(page, "Fly").tap();
    await untilStatus(page, ({ player }) => player.flying);
    await button(page, /^Menu/).tap();
    await page.locator(".world").waitFor();
    await screenshot(page, `phone-${held}-menu`);
  });
}
