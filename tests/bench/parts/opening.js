// @ts-check
// From opening a link in a new browser to holding its world.

import assert from "node:assert/strict";
import { launch } from "../../support/browser.js";
import { serve } from "../../support/server.js";
import { median, writesOf } from "../measure.js";
import { join, offerStudy, untilQuiet } from "../pages.js";

/** @import { Page, Scope } from "../measure.js" */

/** The first so many voxels of `study`, around the most that y-webrtc can sync. */
export const SMALL_WORLDS = [10_000, 20_000];
export const ROUNDS = 5;

/** @param {Scope} scope */
export async function opening(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  /** @type {{ name: string | number, host: Page, times: number[] }[]} */
  const worlds = [];
  for (const name of ["empty", "study", ...SMALL_WORLDS]) {
    /** @type {Page} */
    const host = await (await browser.machine()).open(server.url);
    if (name === "study") await (await offerStudy(host))();
    if (typeof name === "number") {
      const writes = [...writesOf("study").subarray(0, 4 * name)];
      await host.evaluate((given) => cairn.setMany(given), writes);
    }
    await untilQuiet(host);
    worlds.push({ name, host, times: [] });
  }
  // In turns, so that a busy moment slows all alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { host, times } of worlds) {
      const { context } = await browser.machine();
      const page = await context.newPage();
      const { ms, via } = await join(page, host);
      assert.equal(via, "webrtc");
      times.push(ms);
      // Leaving the page says goodbye, where closing it would leave the host to time out.
      await page.goto("about:blank");
      await context.close();
      await untilQuiet(host);
    }
  }
  return Object.fromEntries(worlds.map(({ name, times }) => [`open.${name}.ms`, median(times)]));
}
