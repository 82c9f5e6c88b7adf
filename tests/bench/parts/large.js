// @ts-check
// `continent` in real keepers and tabs. The part `continent` has written its files.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "../../support/browser.js";
import { command, keep, run, scratch } from "../../support/commands.js";
import { BINARY, serve } from "../../support/server.js";
import { median, under, untilIdle, WORKLOADS } from "../measure.js";

/** @import { Figures, Page, Scope } from "../measure.js" */

/** With the voxels along each side. */
export const SIZES = { hundredth: 416, tenth: 1280, whole: 4096 };
/** Just above the highest roof. */
const FLIGHT_Y = 388;
const ROUNDS = 5;
/** How far each budget sees. */
const DEVICES = {
  desktop: { view_distance: 192, horizon: 4096 },
  phone: { view_distance: 128, horizon: 2048 },
};
const PEAK_OF_CHILD = `
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;

/** @type {(pid: number | string | undefined, field: string) => number} */
const bytesOf = (pid, field) =>
  1024 * Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]);

/** The most memory that a command takes. @param {string[]} words */
const peakOf = async (...words) =>
  1024 * Number((await run("python3", ["-c", PEAK_OF_CHILD, BINARY, ...words])).stdout);

/** The tests' own waits give up after a minute. @param {() => unknown} isDone */
async function patiently(isDone) {
  while (!(await isDone())) await pause(250);
}

/** @type {(folder: string) => string} */
const linkIn = (folder) => readFileSync(join(folder, "link"), "utf8").trim();

/** One keeper is made of each file, and serves a second, whose folder is then exported. @param {Scope} scope */
export async function keepers(scope) {
  const [server, figures] = [await serve(scope), {}];
  for (const name of [...Object.keys(SIZES).map((size) => `continent-${size}`), "floors"]) {
    const folder = await scratch(scope);
    const [first, second, out] = ["first", "second", "out.cairn"].map((it) => join(folder, it));
    const file = join(WORKLOADS, `${name}.cairn`);
    const importing = await peakOf("new", "--server", server.url, "--data", first, "--from", file);
    const giver = await keep(scope, "--data", first);
    const start = Date.now();
    const taker = await keep(scope, linkIn(first), "--data", second);
    const { voxels } = await command("info", first);
    await patiently(() => taker.log.some((it) => it.voxels === voxels && !it.historyMissing));
    const seconds = (Date.now() - start) / 1000;
    const [serving, taking] = [giver, taker].map(({ pid }) => bytesOf(pid, "VmHWM"));
    await Promise.all([giver.kill(), taker.kill()]);
    const exporting = await peakOf("export", second, "--out", out);
    Object.assign(figures, under(name, { importing, serving, taking, exporting, seconds }));
  }
  return figures;
}

/**
 * Runs in a page that is opening. Times it until the player can build at a place, and for a joiner
 * until all within the view of that is drawn.
 * @param {{ at: [number, number, number], isJoining: boolean }} plan
 */
function timeOpening({ at: [x, y, z], isJoining }) {
  if (location.protocol !== "http:") return;
  const until = async (/** @type {(now: any) => unknown} */ isDone) => {
    while (!isDone(await cairn.status())) await new Promise((wake) => setTimeout(wake, 10));
  };
  self.held = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(
    async () => {
      if (isJoining) {
        await cairn.goTo([x, y, z]);
        await until((now) => now.progress || now.complete);
        // A read waits until its place has come, and pages come nearest first.
        await cairn.get(x + 128, y, z + 32);
        await until((now) => now.diagnostics.meshesPending === 0);
      }
      await cairn.set(x, y + 3, z, 0x01000000 + (Date.now() % 0xffffff));
      return performance.now();
    },
  );
}

/** What the largest of a browser's renderers has to itself. Its workers are threads of that. */
function tabBytes() {
  const sizes = readdirSync("/proc").map((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("--type=renderer");
      const net = (/** @type {string} */ of) => readFileSync(`/proc/${of}/net/route`, "utf8");
      return isOurs && net(pid) === net("self") ? bytesOf(pid, "RssAnon") : 0;
    } catch {
      return 0;
    }
  });
  return Math.max(...sizes);
}

/** A tab's most memory while something is done. @param {() => Promise<unknown>} act */
async function peakDuring(act) {
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, tabBytes())), 250);
  await act().finally(() => clearInterval(sampler));
  return peak;
}

/** @type {(page: Page, side: number) => Promise<void>} */
async function fly(page, side) {
  await page.reload();
  await patiently(() => page.evaluate(async () => (await cairn.status()).complete));
  for (let along = 0; along < side; along += 256) {
    await page.evaluate(([at, y]) => cairn.goTo([at, y, at]), [along, FLIGHT_Y]);
    await patiently(() =>
      page.evaluate(async () => !(await cairn.status()).diagnostics.meshesPending),
    );
  }
}

/** @type {(scope: Scope, url: string, file: string, at: number[], side?: number) => Promise<Figures>} */
async function visit(scope, url, file, at, side) {
  const [folder, browser] = [join(await scratch(scope), "room"), await launch(scope)];
  await command("new", "--server", url, "--data", folder, "--from", file);
  const keeper = await keep(scope, "--data", folder);
  /** @type {(machine: any, isJoining: boolean) => Promise<[Page, number]>} */
  const open = async (machine, isJoining) => {
    await untilIdle();
    const page = await machine.context.newPage();
    await page.addInitScript(timeOpening, { at, isJoining });
    await page.goto(linkIn(folder));
    return [page, await page.evaluate(() => self.held)];
  };
  const [joins, opens, figures] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([]), {}];
  let machine;
  for (let round = 0; round < ROUNDS; round++) {
    await machine?.close();
    machine = await browser.machine();
    const [page, ms] = await open(machine, true);
    joins.push(ms);
    const hasAll = () =>
      page.evaluate(async () => {
        const { complete, saved, historyMissing } = await cairn.status();
        return complete && saved && historyMissing === 0;
      });
    if (round === ROUNDS - 1) {
      await patiently(hasAll);
      Object.assign(figures, { wholeMs: await page.evaluate(() => performance.now()) });
    }
    await page.goto("about:blank");
  }
  await keeper.kill();
  for (let round = 0; round < ROUNDS; round++) {
    const [page, ms] = await open(machine, false);
    opens.push(ms);
    await page.close();
  }
  for (const [device, settings] of side ? Object.entries(DEVICES) : []) {
    const page = await machine?.open(linkIn(folder));
    await page.evaluate(
      (/** @type {string} */ it) => localStorage.setItem("cairn/1/settings", it),
      JSON.stringify(settings),
    );
    Object.assign(figures, { [`${device}Bytes`]: await peakDuring(() => fly(page, Number(side))) });
    assert.ok((await page.evaluate(() => cairn.status())).voxels > Number(side) ** 2 * 50);
    if (device === "phone") {
      const moveBytes = await peakDuring(() => page.evaluate(() => cairn.copyToNewLink()));
      Object.assign(figures, { moveBytes });
    }
    await page.close();
  }
  await machine?.close();
  return { ...figures, joinMs: median(joins), openMs: median(opens) };
}

/** @param {Scope} scope */
export async function tabs(scope) {
  const [{ url }, study] = [await serve(scope), join(await scratch(scope), "study.cairn")];
  await command("export", join(WORKLOADS, "study.vox"), "--out", study);
  const figures = under("tab.study", await visit(scope, url, study, [160, 60, 100]));
  for (const [size, side] of Object.entries(SIZES)) {
    const [file, middle] = [
      join(WORKLOADS, `continent-${size}.cairn`),
      [side / 2, FLIGHT_Y - 20, side / 2],
    ];
    Object.assign(figures, under(`tab.${size}`, await visit(scope, url, file, middle, side)));
  }
  return figures;
}
