// @ts-check
// Sets up the pages that the browser parts measure.

import assert from "node:assert/strict";
import { linkHere, untilStatus } from "../support/game.js";
import { untilDrawn } from "../support/pixels.js";
import { workload } from "./measure.js";

/** @import { Page } from "./measure.js" */
/** @import { Status } from "../../web/cairn.js" */

/** @type {(page: Page, isDone: (status: Status) => boolean) => Promise<Status>} */
export const untilPage = untilStatus;

/**
 * Waits until a page has nothing left to fetch, save or draw.
 * @param {Page} page
 * @returns {Promise<Status>}
 */
export async function untilQuiet(page) {
  await untilPage(page, (now) => now.synced && now.saved && now.historyMissing === 0);
  return untilDrawn(page);
}

/**
 * Gives a page `study`, and returns the function that imports a numbered copy of it.
 * @param {Page} page
 */
export async function offerStudy(page) {
  await page.evaluate((text) => {
    self.file = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  }, workload("study.vox").toString("base64"));
  return (copy = 0) =>
    page.evaluate((x) => cairn.importFile("study.vox", self.file, [x, 32, 0]), copy * 384);
}

/**
 * Opens a world's link in a blank tab, and times it from the start of the navigation.
 * @param {Page} page
 * @param {Page} host
 */
export async function join(page, host) {
  const wanted = await host.evaluate(() => cairn.status());
  await page.addInitScript((digest) => {
    if (location.protocol !== "http:") return;
    self.held = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(
      async () => {
        for (;;) {
          const now = await cairn.status();
          if (now.complete && now.digest === digest) return performance.now();
          await new Promise((wake) => setTimeout(wake, 10));
        }
      },
    );
  }, wanted.digest);
  await page.goto(await linkHere(host));
  const ms = Number(await page.evaluate(() => self.held));
  const { voxels, peers } = await page.evaluate(() => cairn.status());
  assert.equal(voxels, wanted.voxels);
  return { ms, via: peers[0]?.via };
}
