// @ts-check
// A brush of radius 16, swept over a meadow while the page draws.

import { launch } from "../../support/browser.js";
import * as game from "../../support/game.js";
import { serve } from "../../support/server.js";
import { untilQuiet } from "../pages.js";

/** @import { Page, Scope } from "../measure.js" */

const BRUSHES = /** @type {const} */ (["raise", "lower", "smooth", "flatten", "roughen"]);

/**
 * Each dab is 6 voxels on, as in a stroke, and is asked for once the last is done.
 * @param {typeof BRUSHES} brushes
 */
async function sweep(brushes) {
  const times = [];
  for (const [row, brush] of brushes.entries()) {
    await cairn.group(true);
    for (let x = -60; x < 60; x += 6) {
      const z = -20 - 12 * row;
      const [y, start] = [(await cairn.heightAt(x, z)) ?? 0, performance.now()];
      await cairn[brush]([x, y, z], 16);
      times.push(performance.now() - start);
    }
    await cairn.group(false);
  }
  return times.sort((a, b) => a - b);
}

/** @param {Scope} scope */
export async function brush(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  /** @type {Page} */
  const page = await (await browser.machine()).open(server.url);
  await game.goTo(page, [0, 40, 10], { yaw: 0, pitch: -0.6 });
  await game.call(page, "deselect");
  await untilQuiet(page);
  const times = await page.evaluate(sweep, BRUSHES);
  return { "brush.medianMs": times[50], "brush.p95Ms": times[95] };
}
