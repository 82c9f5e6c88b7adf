// The time of day, brightness and sounds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countPixels, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { call, until, untilText } = game;

async function openMenu(page) {
  await game.untilUncovered(page);
  await page.keyboard.press("KeyM");
  await game.untilMenu(page);
}

/** Until most of the sky, which the player must be looking at, is dark, or is not. */
function untilNight(page, isNight = true) {
  const corner = {
    screenshot: () => page.screenshot({ clip: { x: 0, y: 150, width: 20, height: 20 } }),
  };
  return until(
    () => countPixels(corner, (_, __, blue) => blue < 90),
    (dark) => dark > 200 === isNight,
  );
}

const lookUp = (page) => game.goTo(page, [0.5, 90, 0.5], { yaw: 0, pitch: 0.9 });
const untilHour = (page, hour) =>
  until(
    () => call(page, "time"),
    (now) => now === hour,
  );

test("a drag previews the time, and only its end sets it for a friend", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const page = await browser.open(server.url, { viewport: WINDOW });
  const friend = await blind.open(await game.link(page));
  await lookUp(page);
  const [{ digest }] = await game.untilTogether([page, friend]);
  await openMenu(page);
  await untilNight(page, false);

  const slider = page.getByLabel("Time of day");
  await slider.hover();
  const { x, y, height } = await slider.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x - 5, y + height / 2, { steps: 12 });
  await untilNight(page);
  await screenshot(page, "time-dragged");
  assert.equal((await game.status(page)).digest, digest);
  await page.mouse.up();
  await untilHour(friend, 0);

  await call(friend, "setTime", 12.5);
  await untilText(page, "#time-value", /12:30/);
  await untilNight(page, false);
  await slider.press("ArrowRight");
  await page.keyboard.press("Escape");
  await untilHour(friend, 12.75);
});

test("a time of one's own leaves the room's alone, and is all that a viewer can set", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, { viewport: WINDOW });
  await lookUp(page);
  await openMenu(page);
  await page.getByLabel("Only for me").check();
  await page.getByLabel("Time of day").fill("60");
  await untilText(page, "#time-note", /room's time is 15:00/);
  await page.reload();
  await openMenu(page);
  await untilText(page, "#time-value", /01:00/);
  await untilNight(page);
  await page.getByLabel("Only for me").uncheck();
  await untilNight(page, false);

  const viewer = await browser.open(await game.link(page, { view: true }), {
    viewport: WINDOW,
  });
  await game.untilTogether([page, viewer]);
  await lookUp(viewer);
  await openMenu(viewer);
  await viewer.getByLabel("Time of day").fill("0");
  await untilNight(viewer);
  assert.ok(await viewer.getByLabel("Only for me").isChecked());
  assert.deepEqual([await call(viewer, "time"), await call(page, "time")], [15, 15]);
});

test("a finger sets how bright a sealed room is", async (t) => {
  const { server, browser } = await setUp(t);
  const viewport = { width: 360, height: 400 };
  const page = await browser.open(server.url, { viewport, hasTouch: true, isMobile: true });
  await game.fill(page, [-3, 60, -3], [3, 66, 3], "#ffffff");
  await game.fill(page, [-2, 61, -2], [2, 65, 2], game.AIR);
  await game.goTo(page, [0.5, 61, 0.5], { yaw: 0, pitch: 0 });
  const brightPixelsAt = async (share) => {
    await openMenu(page);
    const slider = page.getByLabel("Brightness");
    await slider.tap({ position: { x: (await slider.boundingBox()).width * share, y: 8 } });
    await untilText(page, "#brightness-value", share < 0.5 ? /^0%/ : /^100%/);
    await page.keyboard.press("Escape");
    await untilDrawn(page);
    return countPixels(page, (red) => red > 90);
  };
  const half = (viewport.width * viewport.height) / 2;
  assert.ok((await brightPixelsAt(0.98)) > half);
  assert.ok((await brightPixelsAt(0.02)) < half / 2);
});

/** Runs in the page. Notes each context, the pitch of each tone, and the loudest sample. */
function eavesdrop() {
  window.heard = { contexts: [], pitches: [], peak: 0 };
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      window.heard.contexts.push(this);
      // This queues what a busy page has yet to read. A script processor would drop it.
      const tap = new MediaStreamAudioDestinationNode(this, { channelCount: 1 });
      const [track] = tap.stream.getAudioTracks();
      const write = (sound) => {
        const samples = new Float32Array(sound.numberOfFrames);
        sound.copyTo(samples, { planeIndex: 0 });
        sound.close();
        window.heard.peak = Math.max(window.heard.peak, ...samples);
      };
      this.reader = new MediaStreamTrackProcessor({ track, maxBufferSize: 10_000 });
      this.reader.readable.pipeTo(new WritableStream({ write }));
      Object.defineProperty(this, "destination", { value: tap });
    }
  };
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (...given) {
    window.heard.pitches.push(this.frequency.value);
    start.apply(this, given);
  };
}

async function startListening(t) {
  const { server, browser, blind } = await setUp(t);
  const machine = await browser.machine({ viewport: WINDOW });
  await machine.context.addInitScript(eavesdrop);
  const page = await machine.open(server.url);
  await game.fill(page, [-3, 49, -20], [3, 49, 3], "oak_planks");
  await game.fill(page, [-3, 50, -9], [3, 53, -9], "oak_planks");
  await game.goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: 0 });
  return { page, blind };
}

/** The pitches of what `act` makes heard, once the page has gone quiet and stopped its audio. */
async function listen(page, act) {
  await page.evaluate(() => Object.assign(window.heard, { pitches: [], peak: 0 }));
  await act();
  await page.waitForFunction(
    () => window.heard.pitches.length > 0 && window.heard.contexts[0].state === "suspended",
  );
  const { pitches, peak } = await page.evaluate(() => ({ ...window.heard, contexts: null }));
  assert.ok(peak > 0.005 && peak < 0.25, `the loudest sample was ${peak}`);
  return pitches;
}

async function walkToTheWall(page) {
  await page.keyboard.down("KeyW");
  await game.untilStatus(page, ({ player }) => player.position[2] === -7.7);
  await page.keyboard.up("KeyW");
}

test("steps go by the floor, clicks and doors are heard, and a large action is one sound", async (t) => {
  const { page } = await startListening(t);
  const mouse = await game.play(page);
  assert.equal((await listen(page, () => mouse.click("right"))).length, 1);
  assert.equal((await listen(page, () => mouse.click("left"))).length, 2);
  const onWood = await listen(page, () => walkToTheWall(page));
  await game.fill(page, [-3, 49, -20], [3, 49, 3], "iron_block");
  await game.goTo(page, [0.5, 50, 0.5]);
  const onMetal = await listen(page, () => walkToTheWall(page));
  assert.ok(Math.min(...onMetal) > 2 * Math.max(...onWood), `${onMetal} against ${onWood}`);

  await game.set(page, [0, 51, -9], "oak_door[facing=north]");
  assert.equal((await listen(page, () => mouse.click("right"))).length, 2);
  assert.match(await call(page, "describe", 0, 51, -9), /open=true/);

  await page.keyboard.press("Backquote");
  for (const corner of [0, 40]) {
    await game.goTo(page, [corner, 100 + corner, corner]);
    await page.keyboard.press("KeyQ");
  }
  await page.keyboard.press("KeyG");
  assert.equal((await listen(page, () => page.keyboard.press("KeyG"))).length, 1);
  assert.ok((await game.status(page)).voxels > 60_000);
});

test("friends who come together get one chime", async (t) => {
  const { page, blind } = await startListening(t);
  await game.play(page);
  const link = await game.link(page);
  const machines = await Promise.all([1, 2].map(() => blind.machine()));
  const pitches = await listen(page, async () => {
    await game.untilTogether([page, ...(await Promise.all(machines.map((it) => it.open(link))))]);
  });
  assert.deepEqual(pitches, [659, 988]);
});

test("with the volume at 0 there is no audio at all, until it is turned up", async (t) => {
  const { page } = await startListening(t);
  await openMenu(page);
  await page.getByLabel("Volume").fill("0");
  await page.reload();
  const mouse = await game.play(page);
  await walkToTheWall(page);
  await mouse.click("left");
  await game.untilVoxel(page, [0, 51, -9], game.AIR);
  await openMenu(page);
  assert.equal(await page.evaluate(() => window.heard.contexts.length), 0);
  assert.equal((await listen(page, () => page.getByLabel("Volume").fill("40"))).length, 1);
});
