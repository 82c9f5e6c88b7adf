// Workers die, the WebGL context is lost, and the diagnostics panel shows it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { DESKTOP, runInWorkers, WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";
import { holdUpSaves } from "../support/store.js";

const { MAGENTA, RED, status, until, untilStatus, worker } = game;

async function start(t, viewport = WINDOW) {
  const { server, browser, blind } = await setUp(t, { allowedFaults: /on purpose|unreachable/ });
  const page = await browser.open(server.url, { viewport });
  await untilDrawn(page);
  return { server, blind, page };
}

const buildWall = (page) => game.fill(page, [-3, 8, -6], [3, 11, -6], MAGENTA);

function untilWallShows(page) {
  return until(
    () => countMagenta(page),
    (count) => count > 5000,
  );
}

const deaths = {
  "stops without a word": () => void setTimeout(() => self.close()),
  throws: () => {
    setTimeout(() => {
      throw new Error("on purpose");
    });
  },
};

// These spend most of their time waiting for the watchdog.
describe("dead workers", { concurrency: true }, () => {
  for (const [how, die] of Object.entries(deaths)) {
    test(`a world worker that ${how} is restarted, with no edit lost`, async (t) => {
      const { blind, page } = await start(t);
      await game.set(page, [0, 60, 0], RED);
      await game.goTo(page, [0.5, 9.5, 1.5]);
      await game.untilSaved(page);
      const release = await holdUpSaves(page);
      await buildWall(page);
      assert.equal((await status(page)).saved, false);

      const dying = await worker(page, "world");
      await Promise.all([dying.waitForEvent("close"), dying.evaluate(die)]);
      const meanwhile = game.set(page, [1, 60, 0], RED);
      await release();
      await meanwhile;

      const { voxels, player, diagnostics } = await game.untilSaved(page);
      assert.deepEqual([voxels, player.position], [30, [0.5, 9.5, 1.5]]);
      assert.equal(diagnostics.worldRestarts, 1);
      await untilWallShows(page);
      const friend = await blind.open(await game.link(page));
      await game.buildTogether([page, friend], "webrtc");
    });
  }

  test("a call that kills the worker twice is refused, and the next one is answered", async (t) => {
    const { page } = await start(t);
    // A worker dies whenever it is about to tell the page of this voxel, which is ef 9b af 0d.
    const poison = () => {
      const post = self.postMessage;
      self.postMessage = (bytes) => {
        if (`${bytes}`.includes("239,155,175,13")) throw new Error("on purpose");
        post(bytes);
      };
    };
    await runInWorkers(page.context(), page.url(), `(${poison})();`);
    await (await worker(page, "world")).evaluate(poison);
    await assert.rejects(game.set(page, [0, 60, 0], 0x01abcdef), /stopped the world twice/);
    assert.equal((await status(page)).diagnostics.worldRestarts, 2);
  });

  test("a dead render worker is restarted", async (t) => {
    const { page } = await start(t);
    await (await worker(page, "render")).evaluate(deaths["stops without a word"]);
    await buildWall(page);
    await untilStatus(page, ({ diagnostics }) => diagnostics.renderRestarts === 1);
    await untilWallShows(page);
  });
});

test("a restarted world worker keeps its friends", async (t) => {
  const { blind, page } = await start(t);
  const friend = await blind.open(await game.link(page));
  await game.buildTogether([page, friend], "webrtc");
  await (await worker(page, "world")).evaluate(deaths.throws);
  await untilStatus(page, ({ diagnostics }) => diagnostics.worldRestarts === 1);
  await game.buildTogether([page, friend], "webrtc");
});

test("clicks made while the world worker is dead still build, and the status says so", async (t) => {
  const { page } = await start(t);
  await game.set(page, [0, 9, -6], RED);
  await game.goTo(page, [0.5, 8, 0.5], { yaw: 0, pitch: 0 });
  const mouse = await game.play(page);
  await game.stopWorker(page, "world");
  await mouse.click("right");
  await mouse.click("right");
  await game.untilText(page, "#status", /^Not responding$/);
  assert.equal((await status(page)).voxels, 3);
  await game.untilText(page, "#status", /Saved/);
});

test("both workers restart with the server stopped", async (t) => {
  const { server, page } = await start(t);
  await server.stop();
  const both = [await worker(page, "world"), await worker(page, "render")];
  for (const dying of both) await dying.evaluate(deaths.throws);
  await untilStatus(page, ({ diagnostics: now }) => now.worldRestarts && now.renderRestarts);
  await buildWall(page);
  await untilWallShows(page);
});

test("a worker that cannot be restarted is reported, until it can", async (t) => {
  const { page } = await start(t);
  const [world, render] = [await worker(page, "world"), await worker(page, "render")];
  await page.context().route("**/worker.js*", (route) => route.abort());
  await render.evaluate(deaths.throws);
  await game.untilText(page, "#warnings", /Drawing stopped/);
  await world.evaluate(deaths.throws);
  await game.untilText(page, "#warnings", /The world stopped running/);
  await page.context().unrouteAll();
  await buildWall(page);
  await untilWallShows(page);
  await game.untilText(page, "#warnings", /^$/);
});

for (const comesBack of [true, false]) {
  test(`a lost WebGL context that ${comesBack ? "comes" : "never comes"} back recovers`, async (t) => {
    const { page } = await start(t);
    const renderer = await worker(page, "render");
    await renderer.evaluate(() => {
      const { viewport } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.viewport = function (...args) {
        self.context = this;
        viewport.apply(this, args);
      };
    });
    await game.set(page, [0, 9, -3], RED);
    await until(() => renderer.evaluate(() => Boolean(self.context)));
    if (comesBack) {
      // The renderer gives a lost context up after 3 s, and building the wall may take longer.
      await renderer.evaluate(() => {
        const later = setTimeout;
        self.setTimeout = (run, ms) => later(run, ms < 3000 ? ms : 600_000);
      });
    }
    await renderer.evaluate(async () => {
      self.breaker = self.context.getExtension("WEBGL_lose_context");
      const lost = new Promise((done) =>
        self.context.canvas.addEventListener("webglcontextlost", done),
      );
      self.breaker.loseContext();
      await lost;
    });
    await buildWall(page);
    if (comesBack) await renderer.evaluate(() => self.breaker.restoreContext());
    await untilWallShows(page);
  });
}

test("the diagnostics panel shows the heartbeat and each peer", async (t) => {
  const { blind, page } = await start(t, DESKTOP);
  const friend = await blind.open(await game.link(page));
  await page.keyboard.press("F3");
  const [, { player, digest }] = await game.buildTogether([page, friend], "webrtc");
  const rows = `Input Physics Sync Meshing Render Lag Overflows World.alive,.0 Renderer.alive,.0
    ${player.name} Transport.WebRTC ${digest.slice(0, 8)},.same Round.trip.\\d+.ms Sent.\\d+ Received`;
  await game.untilText(page, "#diagnostics", new RegExp(rows.split(/\s+/).join(".*"), "s"));
  await until(() =>
    page.evaluate(() => document.querySelector("#diagnostics polyline").points.length > 5),
  );
  await screenshot(page, "diagnostics");
});
