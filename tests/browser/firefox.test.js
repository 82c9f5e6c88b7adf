// Firefox and Chromium in one room.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, untilDrawn } from "../support/pixels.js";
import { launchFirefox } from "../support/puppeteer.js";
import { serve } from "../support/server.js";
import { untilStored } from "../support/store.js";

test("Firefox and Chromium build together, whichever comes first, and Firefox loads offline", async (t) => {
  const [server, firefox, chromium] = await Promise.all([
    serve(t, { flags: ["--no-relay"] }),
    launchFirefox(t),
    launch(t).then((browser) => browser.machine()),
  ]);
  for (const [first, second] of [
    [firefox, chromium],
    [chromium, firefox],
  ]) {
    const creator = await first.open(server.url);
    await game.fill(creator, [-3, 9, -9], [3, 12, -9], game.MAGENTA);
    const joiner = await second.open(await game.link(creator));
    const [{ voxels }] = await game.buildTogether([creator, joiner], "webrtc");
    assert.equal(voxels, 7 * 4 + 2);

    const inFirefox = first === firefox ? creator : joiner;
    await untilDrawn(inFirefox);
    await game.until(
      () => countMagenta(inFirefox, "firefox"),
      (count) => count > 1000,
    );
    await game.untilSaved(inFirefox);
    // A joiner's link is plain HTTP, where nothing is stored.
    if (first === firefox) await untilStored(creator, "/");
    await Promise.all([creator.close(), joiner.close()]);
  }

  await server.stop();
  const { voxels, ringShared } = await game.status(await firefox.open(server.url));
  assert.deepEqual([voxels, ringShared], [7 * 4 + 2, true]);
});
