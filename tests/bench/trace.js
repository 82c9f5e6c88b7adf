// @ts-check
// Reads Chromium's own trace, which has each thread's CPU time as well as the clock's.

import assert from "node:assert/strict";

/**
 * Times are in microseconds: `ts` and `dur` by the clock, `tts` and `tdur` by the thread's CPU time.
 * @typedef {object} TraceEvent
 * @property {string} name
 * @property {number} pid
 * @property {number} tid
 * @property {number} ts
 * @property {number} tts
 * @property {number} [dur]
 * @property {number} [tdur]
 * @property {{ data?: { message?: string } }} args
 */

/**
 * @param {import("playwright-core").BrowserContext} context
 * @param {string[]} categories
 * @param {() => Promise<unknown>} work
 * @returns {Promise<TraceEvent[]>} In order of time.
 */
export async function trace(context, categories, work) {
  const browser = context.browser();
  assert.ok(browser);
  await browser.startTracing(undefined, { categories: ["devtools.timeline", ...categories] });
  await work();
  /** @type {TraceEvent[]} */
  const events = JSON.parse(String(await browser.stopTracing())).traceEvents;
  return events.sort((a, b) => a.ts - b.ts);
}

/**
 * The events of the thread that called `console.timeStamp(label)`.
 * @param {TraceEvent[]} events
 * @param {string} label
 */
export function threadOf(events, label) {
  const mark = events.find(
    ({ name, args }) => name === "TimeStamp" && args.data?.message === label,
  );
  assert.ok(mark, `the trace has no mark "${label}"`);
  return events.filter(({ pid, tid }) => pid === mark.pid && tid === mark.tid);
}

/**
 * What a worker did, from the marks of `web/phases.js`.
 * @param {TraceEvent[]} thread
 */
export function phasesOf(thread) {
  const marks = thread.filter(({ name }) => name === "TimeStamp");
  assert.ok(
    marks.every(({ tts }) => tts >= 0),
    "this system gives no CPU time for threads",
  );
  return marks.slice(1).map((next, index) => ({
    name: marks[index].args.data?.message ?? "",
    startMs: marks[index].ts / 1000,
    clockMs: (next.ts - marks[index].ts) / 1000,
    cpuMs: (next.tts - marks[index].tts) / 1000,
  }));
}
