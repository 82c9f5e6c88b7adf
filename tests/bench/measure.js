// @ts-check
// What the parts share: the workloads' files, a quiet machine, and a little statistics.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { TARGET } from "../support/server.js";

/** @typedef {Record<string, number>} Figures */
/** @typedef {{ after(end: () => unknown): void }} Scope Ends what a part has started. */
/** @typedef {import("playwright-core").Page} Page */

export const RESULTS = join(TARGET, "bench");
export const WORKLOADS = join(RESULTS, "workloads");

/** @param {string} name */
export const workload = (name) => readFileSync(join(WORKLOADS, name));

/**
 * A workload as `x, y, z, voxel` over and over.
 * @param {string} name
 */
export const writesOf = (name) => new Int32Array(new Uint8Array(workload(`${name}.writes`)).buffer);

/** Waits for half a second in which the machine uses under a quarter of a core. */
export async function untilIdle() {
  const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.sys, 0);
  for (let tries = 0; tries < 60; tries++) {
    const before = busyMs();
    await pause(500);
    if (busyMs() - before < 125) return;
  }
  assert.fail("the machine is busy with something else");
}

/**
 * The least value that a share of the values do not exceed.
 * @param {number[]} values
 * @param {number} share
 */
export function percentile(values, share) {
  assert.ok(values.length > 0, "nothing was measured");
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** @param {number[]} values */
export const median = (values) => percentile(values, 0.5);

/** @type {(name: string, values: number[]) => Figures} */
export const spread = (name, values) => ({
  [`${name}.median`]: median(values),
  [`${name}.p99`]: percentile(values, 0.99),
  [`${name}.count`]: values.length,
});

/** @type {(prefix: string, figures: Figures) => Figures} */
export const under = (prefix, figures) =>
  Object.fromEntries(Object.entries(figures).map(([key, value]) => [`${prefix}.${key}`, value]));
