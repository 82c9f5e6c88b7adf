// @ts-check
// The workers' time for a frame, while flying through `study` as a friend builds.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { DESKTOP, launch, NO_DRAWING, SMALL, withSettings } from "../../support/browser.js";
import * as game from "../../support/game.js";
import { serve } from "../../support/server.js";
import { spread, writesOf } from "../measure.js";
import { offerStudy, untilQuiet } from "../pages.js";
import { phasesOf, threadOf, trace } from "../trace.js";

/** @import { Figures, Page, Scope } from "../measure.js" */
/** @typedef {ReturnType<typeof phasesOf>} Phases */

const FRAME_MS = 1000 / 60;
/** What a GPU gets. Left alone, a software renderer would see less far. */
const SETTINGS = { view_distance: 192, horizon: 4096 };
const [START_X, END_X] = [40, 280];
const LANE_CLEARANCE = 4;

/** The y and z of a clear line along x, as near the middle of `study` as there is one. */
function findLane() {
  const writes = writesOf("study");
  const [blocked, middle] = [new Set(), [0, 0]];
  for (let at = 0; at < writes.length; at += 4) {
    const [x, y, z] = writes.subarray(at, at + 3);
    if (x >= START_X - LANE_CLEARANCE && x <= END_X + LANE_CLEARANCE) blocked.add(`${y},${z}`);
    middle[0] += y / (writes.length / 4);
    middle[1] += z / (writes.length / 4);
  }
  const square = (/** @type {number} */ reach) => {
    const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
    return steps.flatMap((y) => steps.map((z) => [y, z]));
  };
  const around = square(LANE_CLEARANCE);
  const lane = square(200)
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .map((step) => step.map((value, axis) => value + Math.round(middle[axis])))
    .find(([y, z]) => y > 40 && around.every(([dy, dz]) => !blocked.has(`${y + dy},${z + dz}`)));
  assert.ok(lane);
  return lane;
}

/**
 * Fills a box of 27 voxels below the lane, 30 times a second. Gives the count.
 * @param {number[]} lane
 */
async function build([y, z]) {
  let count = 0;
  for (; !self.isStopped; count++) {
    const [x, side] = [(count * 37) % 320, z + (count % 21) - 10];
    await cairn.fill([x, y - 12, side], [x + 2, y - 10, side + 2], 0x01000000 + count * 997);
    await new Promise((wake) => setTimeout(wake, 1000 / 30));
  }
  return count;
}

/**
 * Holds W and sways the mouse until the far side.
 * @param {Page} page
 * @param {{ move(right: number, down: number): Promise<void> }} mouse
 */
async function fly(page, mouse) {
  const deadline = Date.now() + 60_000;
  await page.keyboard.down("KeyW");
  while ((await game.status(page)).player.position[0] < END_X) {
    assert.ok(Date.now() < deadline, "the flight did not reach the far side");
    for (const step of [1, 1, -1, -1, -1, -1, 1, 1]) {
      await Promise.all([mouse.move(step, 0), pause(FRAME_MS)]);
    }
  }
  await page.keyboard.up("KeyW");
}

/**
 * The time of some phases in each frame.
 * @param {Phases} phases
 * @param {string[]} names
 * @param {(phase: Phases[0]) => number} frameOf
 * @param {string} [title]
 * @returns {Figures}
 */
function byFrame(phases, names, frameOf, title = names[0]) {
  /** @type {Record<string, number[]>} */
  const sums = { cpuMs: [], clockMs: [] };
  for (const phase of phases.filter(({ name }) => names.includes(name))) {
    const frame = frameOf(phase);
    sums.cpuMs[frame] = (sums.cpuMs[frame] ?? 0) + phase.cpuMs;
    sums.clockMs[frame] = (sums.clockMs[frame] ?? 0) + phase.clockMs;
  }
  const figures = Object.entries(sums).map(([kind, values]) =>
    spread(`frame.${title}.${kind}`, Object.values(values)),
  );
  return Object.assign({}, ...figures);
}

/** @param {Scope} scope */
export async function frames(scope) {
  const [server, browser, blind] = await Promise.all([
    serve(scope),
    launch(scope),
    launch(scope, { args: NO_DRAWING }),
  ]);
  const machine = await browser.machine({
    viewport: DESKTOP,
    ...withSettings(server.url, SETTINGS),
  });
  /** @type {Page} */
  const page = await machine.open(server.url);
  // A small window has panels in its middle, but draws more frames to measure.
  const mouse = await game.play(page);
  await page.setViewportSize(SMALL);
  await (await offerStudy(page))();
  const lane = findLane();
  /** @type {Page} */
  const friend = await (await blind.machine()).open(await game.linkHere(page));
  await game.untilTogether([page, friend], "webrtc");
  await game.goTo(page, [START_X, ...lane], { yaw: -Math.PI / 2, pitch: -0.2 });
  await untilQuiet(page);

  for (const name of ["world", "render"]) {
    await (await game.worker(page, name)).evaluate(() => {
      self.onPhase = (phase) => console.timeStamp(phase || "waiting");
    });
  }
  const building = friend.evaluate(build, lane);
  const events = await trace(machine.context, [], () => fly(page, mouse));
  await friend.evaluate(() => Object.assign(self, { isStopped: true }).isStopped);
  const edits = await building;
  await game.untilTogether([page, friend], "webrtc");

  const [world, render] = ["physics", "submit"].map((name) => phasesOf(threadOf(events, name)));
  const { startMs } = world[0];
  const seconds = (Number(world.at(-1)?.startMs) - startMs) / 1000;
  const sixtieth = (/** @type {Phases[0]} */ it) => Math.floor((it.startMs - startMs) / FRAME_MS);
  const draws = render.filter(({ name }) => name === "submit");
  // Software draws seldom, so a frame is charged with the uploads of the sixtieth before it.
  const drawAfter = (/** @type {Phases[0]} */ it) =>
    draws.findIndex((draw) => draw.startMs >= it.startMs && draw.startMs - it.startMs < FRAME_MS);
  const nextDraw = (/** @type {Phases[0]} */ it) =>
    draws.findIndex((draw) => draw.startMs >= it.startMs);
  return Object.assign(
    {},
    ...["input", "physics", "sync", "publish", "mesh", "horizon"].map((name) =>
      byFrame(world, [name], sixtieth),
    ),
    byFrame(render, ["upload"], sixtieth),
    byFrame(
      render.filter((phase) => drawAfter(phase) >= 0),
      ["submit", "upload"],
      drawAfter,
    ),
    byFrame(
      render.filter((phase) => nextDraw(phase) >= 0),
      ["submit", "upload"],
      nextDraw,
      "sinceDrawn",
    ),
    {
      "frame.drawnASecond": draws.length / seconds,
      "frame.editsASecond": edits / seconds,
      "frame.isSoftware": Number(
        (await game.status(page)).diagnostics.render.device === "software",
      ),
    },
  );
}
