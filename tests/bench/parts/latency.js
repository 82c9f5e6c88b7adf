// @ts-check
// From `cairn.set` on one page to the change event on another, beside the channel alone.

import assert from "node:assert/strict";
import { launch } from "../../support/browser.js";
import { linkHere, until, untilTogether } from "../../support/game.js";
import { serve } from "../../support/server.js";
import { spread } from "../measure.js";
import { offerStudy, untilPage, untilQuiet } from "../pages.js";

/** @import { Page, Scope } from "../measure.js" */

const SAMPLES = 400;
const SNAPSHOT_STUDIES = 10;
const SNAPSHOT_ROUNDS = 3;
/** Each edit is a region from the last along x, so that a changed box tells which it was. */
const STRIDE = 32;

/** @param {number} row Its edits are far from every scene and from other rows. */
const rowZ = (row) => -4096 * (row + 1);

/**
 * Sends at uneven intervals, so as not to fall in step with a timer of the app's.
 * @param {Page} page
 * @param {{ z?: number, count?: number }} options Without `z`, it uses the bare channel.
 */
function send(page, { z, count = Infinity }) {
  const run = async (/** @type {{ z?: number, count: number, stride: number }} */ given) => {
    const sent = [];
    self.isStopped = false;
    for (let index = 0; index < given.count && !self.isStopped; index++) {
      sent.push(performance.timeOrigin + performance.now());
      if (given.z) cairn.set(index * given.stride, 100, given.z, 0x01ff0000);
      else self.channel.send(new Uint32Array(50).fill(index));
      await new Promise((wake) => setTimeout(wake, 8 + ((index * 7) % 11)));
    }
    return sent;
  };
  return page.evaluate(run, { z, count, stride: STRIDE });
}

/** @param {{ z: number, stride: number }} row */
function noteEdits({ z, stride }) {
  [self.times, self.pageTimes] = [[], []];
  const listen = () =>
    cairn.on("change", ({ boxes }) => {
      const now = performance.timeOrigin + performance.now();
      for (const { from, to } of boxes) {
        if (from[2] >= 0) self.pageTimes.push(now);
        if (from[2] <= z && z <= to[2]) self.times[Math.ceil(from[0] / stride)] ??= now;
      }
    });
  if ("cairn" in self) listen();
  else if (location.protocol === "http:") addEventListener("DOMContentLoaded", listen);
}

/**
 * @param {number[]} sent
 * @param {Page} receiver
 */
async function delays(sent, receiver) {
  /** @type {number[]} */
  const arrived = await until(
    () => receiver.evaluate(() => self.times),
    (times) => sent.every((_, index) => times[index]),
  );
  return sent.map((time, index) => arrived[index] - time);
}

/**
 * Opens a plain channel between two pages.
 * @param {Page[]} pages
 * @param {string} via
 */
async function openChannel(pages, via) {
  for (const page of pages) {
    await page.evaluate((isTab) => {
      self.times = [];
      /** @param {MessageEvent} event */
      const onmessage = ({ data }) => {
        self.times[new Uint32Array(data)[0]] = performance.timeOrigin + performance.now();
      };
      if (isTab) {
        const tabs = Object.assign(new BroadcastChannel("bare"), { onmessage });
        self.channel = { send: (bytes) => tabs.postMessage(bytes) };
      } else {
        self.connection = new RTCPeerConnection();
        const channel = self.connection.createDataChannel("bare", { negotiated: true, id: 0 });
        self.channel = Object.assign(channel, { onmessage });
      }
    }, via === "tab");
  }
  if (via === "tab") return;
  /** @type {(page: Page, theirs?: RTCSessionDescriptionInit) => Promise<RTCSessionDescriptionInit>} */
  const describe = async (page, theirs) => {
    await page.evaluate(async (given) => {
      if (given) await self.connection.setRemoteDescription(given);
      if (given?.type !== "answer") await self.connection.setLocalDescription();
    }, theirs);
    await until(() => page.evaluate(() => self.connection.iceGatheringState === "complete"));
    return page.evaluate(() => JSON.parse(JSON.stringify(self.connection.localDescription)));
  };
  await describe(pages[0], await describe(pages[1], await describe(pages[0])));
  await until(() => pages[0].evaluate(() => Reflect.get(self.channel, "readyState") === "open"));
}

/** @param {Scope} scope */
export async function latency(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  const home = await browser.machine();
  /** @type {Page} */
  const host = await home.open(server.url);
  const figures = {};
  let rows = 0;

  for (const via of ["tab", "webrtc"]) {
    /** @type {Page} */
    const friend = await (via === "tab" ? home : await browser.machine()).open(
      await linkHere(host),
    );
    await untilTogether([host, friend], via);
    await openChannel([host, friend], via);
    await Promise.all([host, friend].map(untilQuiet));
    const bare = await delays(await send(host, { count: SAMPLES }), friend);
    const z = rowZ(rows++);
    await friend.evaluate(noteEdits, { z, stride: STRIDE });
    const edits = await delays(await send(host, { z, count: SAMPLES }), friend);
    Object.assign(figures, spread(`latency.${via}.bare`, bare), spread(`latency.${via}`, edits));
    await friend.goto("about:blank");
  }

  const importStudy = await offerStudy(host);
  for (let copy = 0; copy < SNAPSHOT_STUDIES; copy++) await importStudy(copy);
  const during = [];
  for (let round = 0; round < SNAPSHOT_ROUNDS; round++) {
    await untilQuiet(host);
    const [z, machine] = [rowZ(rows++), await browser.machine()];
    await machine.context.addInitScript(noteEdits, { z, stride: STRIDE });
    const sending = send(host, { z });
    /** @type {Page} */
    const joiner = await machine.open(await linkHere(host));
    const { peers } = await untilPage(joiner, ({ complete }) => complete);
    assert.equal(peers[0].via, "webrtc");
    const pageTimes = await joiner.evaluate(() => self.pageTimes);
    await host.evaluate(() => Object.assign(self, { isStopped: true }).isStopped);
    const sent = await sending;
    const isDuring = (/** @type {number} */ at) =>
      pageTimes[0] <= at && at <= Number(pageTimes.at(-1));
    during.push(...(await delays(sent, joiner)).filter((_, index) => isDuring(sent[index])));
    await joiner.goto("about:blank");
    await machine.close();
  }
  return { ...figures, ...spread("latency.snapshot", during) };
}
