// @ts-check
// The world worker's time to mesh and light a real house, and to relight it for a lamp.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../../support/browser.js";
import * as game from "../../support/game.js";
import { buildHamlet } from "../../support/hamlet.js";
import { ROOT, serve } from "../../support/server.js";
import { untilIdle } from "../measure.js";
import { join as joinWorld, untilQuiet } from "../pages.js";
import { phasesOf, threadOf, trace } from "../trace.js";

/** @import { Page, Scope } from "../measure.js" */

const MANSION = join(ROOT, "../shared/builds/SandroHc-schematic4j/mansion.litematic");
/** Eight regions meet here, in the middle of the house, so that a lamp relights them all. */
const CORNER = [0, 32, 0];
const LAMPS = 10;

/**
 * The CPU time that the world worker spends on meshing and light, until all is drawn.
 * @param {Page} page
 * @param {() => Promise<unknown>} work
 */
async function meshingMs(page, work) {
  await untilIdle();
  const events = await trace(page.context(), [], () => work().then(() => untilQuiet(page)));
  const phases = phasesOf(threadOf(events, "mesh")).filter(({ name }) => name === "mesh");
  return phases.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
}

/** @param {Scope} scope */
export async function blocks(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  /** @type {Page} */
  const page = await (await browser.machine()).open(server.url);
  await game.goTo(page, [0, 36, 30], { yaw: 0, pitch: -0.3 });
  await untilQuiet(page);
  await (await game.worker(page, "world")).evaluate(() => {
    self.onPhase = (phase) => console.timeStamp(phase || "waiting");
  });

  const isReal = existsSync(MANSION);
  const place = (/** @type {number[]} */ bytes) =>
    cairn.importFile("mansion.litematic", Uint8Array.from(bytes), [-19, 20, -20]);
  const houseMs = await meshingMs(page, () =>
    isReal ? page.evaluate(place, [...readFileSync(MANSION)]) : page.evaluate(buildHamlet),
  );
  const lampsMs = [];
  for (let lamp = 0; lamp < LAMPS; lamp++) {
    const at = CORNER.map((middle, axis) => middle - ((lamp >> axis) & 1));
    lampsMs.push(await meshingMs(page, () => game.set(page, at, 0x03ffcc00 + lamp * 25)));
  }
  const joined = await joinWorld(await (await browser.machine()).context.newPage(), page);
  return {
    "house.isReal": Number(isReal),
    "house.voxels": (await game.status(page)).voxels,
    "house.meshMs": houseMs,
    "house.openMs": joined.ms,
    "house.lampMs": Math.max(...lampsMs),
  };
}
