// A phone, played with real touch events while a friend watches.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "../support/game.js";
import { layoutFaults } from "../support/layout.js";
import { screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { button, untilStatus } = game;
const PHONES = { upright: { width: 360, height: 720 }, sideways: { width: 720, height: 360 } };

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

    assert.deepEqual(await layoutFaults(page), []);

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
    await game.choose(page, "Menu");
    await page.locator(".world").waitFor();
    await screenshot(page, `phone-${held}-menu`);
  });
}
