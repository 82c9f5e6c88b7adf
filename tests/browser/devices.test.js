// Other engines and GPUs: WebKit, drawing on the page, and the path that a real GPU takes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SMALL, WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, countPixels, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";
import { launchWebKit } from "../support/webkit.js";

const { MAGENTA, untilStatus, untilText } = game;

async function faceWall(page) {
  await game.buildFloor(page);
  await game.fill(page, [-3, 50, -6], [3, 54, -6], MAGENTA);
  await game.goTo(page, [0.5, 50, 0.5], { yaw: 0, pitch: 0 });
}

const untilWall = (page, name) =>
  game.until(
    () => countMagenta(page, name),
    (count) => count > 3000,
  );

test("WebKit joins, builds and draws, on localhost and on plain HTTP", async (t) => {
  const [{ server, blind }, webkit] = await Promise.all([setUp(t), launchWebKit(t)]);
  const host = await blind.open(server.url);
  await faceWall(host);
  for (const origin of [server.url, server.lanUrl]) {
    await webkit.goto((await game.link(host)).replace(/^[^?]*/, origin));
    await untilStatus(webkit, ({ complete }) => complete);
    await game.untilTogether([host, webkit], "relay");
    await game.buildTogether([host, webkit]);
    await untilDrawn(webkit);
    await untilWall(webkit, "webkit");
    await game.untilSaved(webkit);
    assert.ok(await webkit.evaluate(() => document.querySelector("#problem").hidden));
  }
});

/** Has the page itself draw, with a renderer that calls itself a GPU, and notes what it is asked. */
function poseAsGpu() {
  delete HTMLCanvasElement.prototype.transferControlToOffscreen;
  delete window.OffscreenCanvas;
  window.seen = { provoking: [], discarded: 0, samples: 0, samplesMax: 0, errors: 0 };
  const gl = WebGL2RenderingContext.prototype;
  const wrap = (name, instead) => {
    const real = gl[name];
    gl[name] = function (...given) {
      return instead.call(this, ...given) ?? real.apply(this, given);
    };
  };
  const provoking = { provokingVertexWEBGL: (rule) => window.seen.provoking.push(rule) };
  wrap("getParameter", (name) => ([0x9246, gl.RENDERER].includes(name) ? "A GPU" : undefined));
  wrap("getExtension", (name) => (name === "WEBGL_provoking_vertex" ? provoking : undefined));
  wrap("invalidateFramebuffer", () => void window.seen.discarded++);
  wrap("renderbufferStorageMultisample", (_, samples) => {
    window.seen.samples = samples;
    window.seen.samplesMax = Math.max(window.seen.samplesMax, samples);
  });
  wrap("flush", function () {
    window.seen.errors += Math.sign(this.getError());
    for (const end = performance.now() + (window.slowMs ?? 0); performance.now() < end; );
  });
  wrap("getSyncParameter", () => (window.isFenceStuck ? gl.UNSIGNALED : undefined));
}

async function openOnGpu(t, options) {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine(options);
  await machine.context.addInitScript(poseAsGpu);
  const page = await machine.open(server.url);
  await game.goTo(page, [0.5, 900, 0.5], { yaw: 0, pitch: 0 });
  await game.fill(page, [-3, 899, -6], [3, 904, -6], MAGENTA);
  await page.keyboard.press("F2");
  await untilWall(page, "gpu");
  /** Flies upward meanwhile, so that frames are wanted. */
  async function untilRenderer(isDone) {
    await page.keyboard.down("Space");
    const { diagnostics } = await untilStatus(page, (now) => isDone(now.diagnostics.render));
    await page.keyboard.up("Space");
    return diagnostics.render;
  }
  return { page, untilRenderer };
}

test("a GPU gets antialiasing, its hints, and less to do while frames are late", async (t) => {
  const { page, untilRenderer } = await openOnGpu(t);
  // On a busy machine, frames may have been late already.
  const { provoking, discarded, samplesMax } = await page.evaluate(() => window.seen);
  assert.deepEqual([provoking, discarded > 0, samplesMax], [[0x8e4d], true, 4]);
  await page.evaluate(() => Object.assign(window, { slowMs: 60 }).slowMs);
  const { device } = await untilRenderer(({ thrift }) => thrift >= 2);
  const [width, now] = await page.evaluate(() => [
    document.querySelector("#view").width,
    window.seen,
  ]);
  assert.deepEqual([device, width <= 180, now.samples, now.errors], ["desktop", true, 0, 0]);
  await game.goTo(page, [0.5, 900, 0.5]);
  await untilWall(page);
});

test("a phone has a budget of its own, and a fence that never passes freezes nothing", async (t) => {
  const { page, untilRenderer } = await openOnGpu(t, { hasTouch: true, isMobile: true });
  await page.keyboard.press("KeyM");
  await untilText(page, "#view-distance-value", /^128$/);
  await page.keyboard.press("Escape");
  await page.evaluate(() => Object.assign(window, { isFenceStuck: true }).isFenceStuck);
  const before = await untilRenderer(({ device }) => device === "phone");
  await untilRenderer(({ frames }) => frames > before.frames + 12);
});

test("every failed start ends in a true message", async (t) => {
  const { server, browser } = await setUp(t, { allowedFaults: /on purpose|unreachable|panicked/ });
  const cases = [
    [() => delete window.HTMLDialogElement, /lacks dialogs/],
    [
      () => {
        window.MessageChannel = class {
          get port1() {
            throw new Error("on purpose");
          }
        };
      },
      /could not start[\s\S]*on purpose/i,
    ],
    [
      () => {
        delete HTMLCanvasElement.prototype.transferControlToOffscreen;
        WebGL2RenderingContext.prototype.createProgram = () => null;
      },
      /has WebGL2, but it failed/,
    ],
  ];
  for (const [harm, message] of cases) {
    const machine = await browser.machine({ viewport: WINDOW });
    await machine.context.addInitScript(harm);
    await untilText(await machine.visit(server.url), "#problem", message);
    await machine.close();
  }
});

test("the splash is dark text on the sky", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await (await blind.machine({ javaScriptEnabled: false })).visit(server.url);
  await untilText(page, "#splash", /^Cairn/);
  const sky = await countPixels(page, (red, _, blue) => blue > 200 && blue > red, "splash");
  assert.ok(sky > 0.8 * SMALL.width * SMALL.height, `${sky}`);
});

test("the app can be installed", async (t) => {
  const { server, blind } = await setUp(t);
  const machine = await blind.machine();
  const page = await machine.open(server.url);
  const devtools = await machine.context.newCDPSession(page);
  const { errors, data, url } = await devtools.send("Page.getAppManifest");
  const { display, icons } = JSON.parse(data);
  assert.deepEqual([errors, display], [[], "standalone"]);
  for (const { src, type } of icons) {
    assert.equal((await fetch(new URL(src, url))).headers.get("content-type"), type);
  }
});
