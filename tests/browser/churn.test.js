// Hundreds of visitors past one tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, NO_DRAWING } from "../support/browser.js";
import * as game from "../support/game.js";
import { trackConnections, trackHandlers } from "../support/probes.js";
import { serve } from "../support/server.js";

const DOORS = 4;
const VISITS = 200;
const WARM_UP = 40;
/** For all later visits. WASM memory grows by 64 KiB, and the heap also holds compiled code. */
const GROWTH_KB_MAX = [70, 70, 200];

test(`${VISITS} joins and leaves leak no connections, memory or avatars`, async (t) => {
  const [server, home, away] = await Promise.all([
    serve(t, { flags: ["--no-relay"] }),
    launch(t),
    launch(t, { args: NO_DRAWING }),
  ]);
  const machine = await home.machine({ viewport: { width: 100, height: 80 } });
  await machine.context.addInitScript(trackConnections);
  await machine.context.addInitScript(trackHandlers);
  const host = await machine.open(server.url);
  await game.goTo(host, [0, 400, 0], { yaw: 0, pitch: 1 });
  const [link, { player }] = [await game.link(host), await game.status(host)];
  const devtools = await machine.context.newCDPSession(host);
  const doors = await Promise.all(
    Array.from({ length: DOORS }, async () => (await away.machine()).visit("about:blank")),
  );

  async function visitAndMeasure(visits) {
    const visit = async (page) => {
      for (let count = 0; count < visits / DOORS; count++) {
        // A reload leaves, and comes back as a new peer.
        await (count === 0 ? page.goto(link) : page.reload());
        await game.untilStatus(page, ({ peers }) =>
          peers.some(({ name, via }) => name === player.name && via === "webrtc"),
        );
      }
      await page.goto("about:blank");
    };
    await Promise.all(doors.map(visit));
    const { diagnostics } = await game.untilStatus(
      host,
      (now) => now.peers.length === 0 && now.diagnostics.render?.avatars === 0,
    );
    await game.until(async () => {
      await devtools.send("HeapProfiler.collectGarbage");
      return host.evaluate(() => window.connections.every((reference) => !reference.deref()));
    });
    const { usedSize } = await devtools.send("Runtime.getHeapUsage");
    return [diagnostics.pageMemoryBytes, diagnostics.worldMemoryBytes, usedSize];
  }

  const before = await visitAndMeasure(WARM_UP);
  const after = await visitAndMeasure(VISITS - WARM_UP);
  assert.ok((await host.evaluate(() => window.connections.length)) >= VISITS);
  const growth = after.map((bytes, index) => Math.round((bytes - before[index]) / 1000));
  t.diagnostic(`KB of growth in the page's WASM, the world's WASM and the JS heap: ${growth}`);
  assert.ok(growth.every((kilobytes, index) => kilobytes < GROWTH_KB_MAX[index]));
  const areHeld = await host.evaluate(() => window.handlers.map((weak) => Boolean(weak.deref())));
  assert.ok(areHeld.length >= VISITS);
  assert.equal(areHeld.filter(Boolean).length, 0, "handlers of closed channels are still held");

  await doors[0].goto(link);
  await game.buildTogether([host, doors[0]], "webrtc");
});
