// Far terrain, by what is on the screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW, withSettings } from "../support/browser.js";
import * as game from "../support/game.js";
import { countFarMagenta, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, GREY, LAMP, MAGENTA, call, fill, goTo, status, until, untilStatus } = game;

const EDGE = 2 ** 20;

/** A page that shows nothing but the world. */
async function open(browser, url, settings) {
  const page = await browser.open(url, { viewport: WINDOW, ...withSettings(url, settings) });
  await game.untilUncovered(page);
  await page.keyboard.press("F2");
  return page;
}

async function setSlider(page, label, value) {
  await page.keyboard.press("m");
  await page.getByLabel(label).fill(`${value}`);
  await page.keyboard.press("Escape");
  // The menu has brought the panels back.
  await page.keyboard.press("F2");
}

async function picture(page, name) {
  await untilDrawn(page);
  await page.waitForSelector("#toast", { state: "hidden" });
  return screenshot(page, name);
}

/** The share of the pixels for which `isWanted(one, other)` holds, each as red, green and blue. */
function shareOf(a, b, isWanted) {
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if (isWanted(a.data.subarray(at, at + 3), b.data.subarray(at, at + 3))) count += 1;
  }
  return count / (a.width * a.height);
}

/** The mean of each square of 8×8 pixels, in which a tree's exact outline does not count. */
function blurred({ width, height, data }) {
  const small = { width: width / 8, height: height / 8, data: new Float32Array(data.length / 64) };
  data.forEach((value, at) => {
    const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
    small.data[((y >> 3) * small.width + (x >> 3)) * 4 + (at % 4)] += value / 64;
  });
  return small;
}

/** Without the rows at the top. */
const below = (row, { width, height, data }) => ({
  width,
  height: height - row,
  data: data.subarray(row * width * 4),
});

const isUnlike = (a, b) => a.some((value, index) => Math.abs(value - b[index]) > 48);
const isSky = ([red, green, blue]) => red > 135 && green > red + 15 && blue > 225;
const isMagenta = ([red, green, blue]) => red > 110 && blue > 110 && green < 50;

test("a friend's slim tower and floating build show 3,000 voxels away, by day and night", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await open(browser, server.url, { horizon: 4096 });
  const friend = await blind.open(await game.linkHere(page));
  await game.untilTogether([page, friend]);
  await goTo(page, [-30, 40, -56], { yaw: 0, pitch: 0.3 });
  await untilDrawn(page);
  const seen = (isDone, name) => until(() => countFarMagenta(page, name), isDone);
  assert.equal(await countFarMagenta(page), 0);

  await fill(friend, [0, 8, -3060], [0, 300, -3060], MAGENTA);
  const slim = await seen((count) => count > 20);
  assert.ok(slim < 70, `a pole of one voxel has ${slim} pixels`);
  await fill(friend, [300, 400, -3100], [420, 420, -3060], MAGENTA);
  await seen((count) => count > slim + 20, "horizon-day");

  await fill(friend, [-2, 301, -3062], [2, 305, -3058], LAMP);
  await call(friend, "setTime", 0);
  const isWarm = ([red, , blue]) => red > 120 && red > blue + 15;
  await until(
    () => picture(page, "horizon-night"),
    (night) => night.data[2] < 100 && shareOf(night, night, isWarm) > 0,
  );

  const { render, renderHeartbeats } = (await untilDrawn(page)).diagnostics;
  await untilStatus(page, ({ diagnostics }) => diagnostics.renderHeartbeats > renderHeartbeats + 5);
  assert.equal((await status(page)).diagnostics.render.frames, render.frames, "an idle page drew");
});

for (const [place, x] of Object.entries({ "at home": 0, "at the world's edge": EDGE - 300 })) {
  test(`far terrain looks like full detail and has no cracks, ${place}`, async (t) => {
    const { server, browser } = await setUp(t);
    const page = await open(browser, server.url, { view_distance: 64, horizon: 4096 });
    await fill(page, [x - 60, 8, -200], [x - 31, 70, -171], GREY);
    await fill(page, [x + 30, 60, -150], [x + 80, 63, -120], MAGENTA);
    await fill(page, [x - 20, -10, -140], [x + 20, 30, -100], AIR);
    await goTo(page, [x, 70, 0], { yaw: 0, pitch: -0.5 });
    const coarse = await picture(page, `horizon-coarse-${x}`);

    await setSlider(page, "View distance", 320);
    const fine = await picture(page, `horizon-fine-${x}`);
    const unlike = shareOf(blurred(coarse), blurred(fine), isUnlike);
    const misplaced = shareOf(coarse, fine, (a, b) => isMagenta(a) !== isMagenta(b));
    const slab = shareOf(fine, fine, isMagenta);
    t.diagnostic(`${unlike} of the picture is unlike, and ${misplaced / slab} of the slab`);
    assert.ok(unlike < 0.06 && misplaced < slab / 20);
    const land = below(110, coarse);
    assert.equal(shareOf(land, land, isSky), 0, "the sky shows through a crack");
  });
}

test("in software, whoever flies up sees land, until the setting takes it away", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await open(browser, server.url, {});
  await goTo(page, [0, 300, 0], { yaw: 0, pitch: -1.2 });
  const landShare = async () => {
    const shot = await screenshot(page);
    return shareOf(shot, shot, ([, green, blue]) => green > blue);
  };
  await until(landShare, (share) => share > 0.5);
  await setSlider(page, "Horizon", 0);
  await until(landShare, (share) => share === 0);
});
