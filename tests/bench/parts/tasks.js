// @ts-check
// The main thread's longest task during an import, a join and a large fill.

import { launch } from "../../support/browser.js";
import { fill, GREY } from "../../support/game.js";
import { serve } from "../../support/server.js";
import { percentile } from "../measure.js";
import { join, offerStudy, untilQuiet } from "../pages.js";
import { threadOf, trace } from "../trace.js";

/** @import { Page, Scope } from "../measure.js" */

/**
 * @param {string} name
 * @param {import("playwright-core").BrowserContext} context Its one page is watched.
 * @param {() => Promise<unknown>} work
 */
async function longestTask(name, context, work) {
  const events = await trace(context, ["disabled-by-default-devtools.timeline"], async () => {
    await work();
    const [page] = context.pages();
    await untilQuiet(page);
    await page.evaluate(() => console.timeStamp("watched"));
  });
  const tasks = threadOf(events, "watched").filter((event) => event.name === "RunTask");
  const longest = (/** @type {"dur" | "tdur"} */ kind) =>
    percentile(
      tasks.map((task) => (task[kind] ?? 0) / 1000),
      1,
    );
  return { [`task.${name}.clockMs`]: longest("dur"), [`task.${name}.cpuMs`]: longest("tdur") };
}

/** @param {Scope} scope */
export async function tasks(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  const [home, away] = [await browser.machine(), await browser.machine()];
  /** @type {Page} */
  const host = await home.open(server.url);
  const importStudy = await offerStudy(host);
  await untilQuiet(host);
  return {
    ...(await longestTask("import", home.context, importStudy)),
    ...(await longestTask("join", away.context, () => join(away.context, host))),
    ...(await longestTask("fill", home.context, () =>
      fill(host, [-128, 32, -296], [127, 287, -41], GREY),
    )),
  };
}
