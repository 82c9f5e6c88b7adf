// @ts-check
// From a friend's far edit until it is on screen.

import { launch, NO_DRAWING, withSettings } from "../../support/browser.js";
import * as game from "../../support/game.js";
import { countFarMagenta } from "../../support/pixels.js";
import { serve } from "../../support/server.js";
import { median } from "../measure.js";
import { untilQuiet } from "../pages.js";

/** @import { Page, Scope } from "../measure.js" */

const EDITS = 7;

/** @param {Scope} scope */
export async function horizon(scope) {
  const [server, browser, blind] = await Promise.all([
    serve(scope),
    launch(scope),
    launch(scope, { args: NO_DRAWING }),
  ]);
  /** @type {Page} */
  const page = await browser.open(server.url, withSettings(server.url, { horizon: 4096 }));
  /** @type {Page} */
  const friend = await blind.open(await game.linkHere(page));
  await game.untilTogether([page, friend], "webrtc");
  await game.untilUncovered(page);
  await page.keyboard.press("F2");
  await game.goTo(page, [0, 60, 0], { yaw: 0, pitch: 0 });

  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await untilQuiet(page);
    const [before, x] = [await countFarMagenta(page), 100 * edit - 300];
    const start = performance.now();
    await game.fill(friend, [x, 8, -3020], [x + 19, 300, -3001], game.MAGENTA);
    await game.until(
      () => countFarMagenta(page),
      (count) => count > before,
    );
    times.push(performance.now() - start);
  }
  return { "horizon.editMs": median(times), "horizon.slowestEditMs": Math.max(...times) };
}
