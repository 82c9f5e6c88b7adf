// Tabs that are hidden or frozen.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "../support/game.js";
import { launchThrottlingChromium } from "../support/puppeteer.js";
import { serve } from "../support/server.js";

const { RED, buildTogether } = game;

test("a hidden tab still serves a joiner", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launchThrottlingChromium(t)]);
  const hidden = await browser.open(server.url);
  await game.fill(hidden, [0, 60, 0], [99, 99, 99], RED);
  await (await hidden.browserContext().newPage()).bringToFront();
  await game.until(() => hidden.evaluate(() => document.hidden));

  const joiner = await browser.open(await game.link(hidden), await browser.newContext());
  const [{ voxels }] = await game.untilTogether([hidden, joiner], "webrtc");
  assert.equal(voxels, 400_000);
  assert.ok(await hidden.evaluate(() => document.hidden));
});

test("a frozen tab catches up by itself, with a tab and with a friend", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launchThrottlingChromium(t)]);
  const sleeper = await browser.open(server.url);
  const tab = await browser.open(server.url);
  const friend = await browser.open(await game.link(tab), await browser.newContext());
  await buildTogether([sleeper, tab, friend]);

  const devtools = await sleeper.createCDPSession();
  await devtools.send("Page.setWebLifecycleState", { state: "frozen" });
  // This waits until the others have given the sleeper up.
  await buildTogether([tab, friend]);
  await devtools.send("Page.setWebLifecycleState", { state: "active" });

  assert.equal((await buildTogether([sleeper, tab, friend]))[0].voxels, 8);
  const { diagnostics } = await game.untilStatus(
    sleeper,
    ({ peers }) => `${peers.map(({ via }) => via).sort()}` === "tab,webrtc",
  );
  assert.equal(diagnostics.worldRestarts, 0);
});
