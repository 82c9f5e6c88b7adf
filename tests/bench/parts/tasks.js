// @ts-check
// The main thread's longest task during an import, a join and a large fill.

import assert from "node:assert/strict";
import { launch } from "../../support/browser.js";
import { fill, GREY } from "../../support/game.js";
import { serve } from "../../support/server.js";
import { untilIdle } from "../measure.js";
import { join, offerStudy, untilQuiet } from "../pages.js";
import { threadOf, trace } from "../trace.js";

/** @import { Page, Scope } from "../measure.js" */
/** @import { TraceEvent } from "../trace.js" */

const JOINS = 5;

/**
 * The main thread's tasks, from an idle machine until the work is saved and drawn.
 * @param {Page} page
 * @param {() => Promise<unknown>} work
 */
async function tasksOf(page, work) {
  await untilIdle();
  const events = await trace(
    page.context(),
    ["disabled-by-default-devtools.timeline"],
    async () => {
      await work();
      await untilQuiet(page);
      await page.evaluate(() => console.timeStamp("watched"));
    },
  );
  const thread = threadOf(events, "watched");
  const all = thread.filter(({ name }) => name === "RunTask");
  const loadTs = thread.find(({ name }) => name === "CommitLoad")?.ts ?? 0;
  return {
    // Chromium making a document, before any of Cairn's files has run.
    navigation: all.filter(({ ts }) => ts <= loadTs),
    rest: all.filter(({ ts }) => ts > loadTs),
  };
}

/** @type {(name: string, tasks: TraceEvent[]) => Record<string, number>} */
function longest(name, tasks) {
  assert.ok(tasks.length > 0, `the trace of ${name} has no tasks`);
  const ms = (/** @type {"dur" | "tdur"} */ kind) =>
    tasks.reduce((most, task) => Math.max(most, task[kind] ?? 0), 0) / 1000;
  return { [`task.${name}.clockMs`]: ms("dur"), [`task.${name}.cpuMs`]: ms("tdur") };
}

/** @param {Scope} scope */
export async function tasks(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  /** @type {Page} */
  const host = await (await browser.machine()).open(server.url);
  const importStudy = await offerStudy(host);
  await untilQuiet(host);
  const importing = await tasksOf(host, importStudy);
  const joins = [];
  for (let round = 0; round < JOINS; round++) {
    const { context } = await browser.machine();
    const page = await context.newPage();
    joins.push(await tasksOf(page, () => join(page, host)));
    await page.goto("about:blank");
    await context.close();
  }
  const filling = await tasksOf(host, () => fill(host, [-128, 32, -296], [127, 287, -41], GREY));
  return {
    ...longest("import", importing.rest),
    ...longest(
      "join",
      joins.flatMap(({ rest }) => rest),
    ),
    ...longest(
      "navigation",
      joins.flatMap(({ navigation }) => navigation),
    ),
    ...longest("fill", filling.rest),
  };
}
