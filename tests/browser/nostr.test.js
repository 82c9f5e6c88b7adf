// A static site with no server of ours: players meet through a real Nostr relay.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { launch, NO_DRAWING, WINDOW } from "../support/browser.js";
import { command, keep, run, scratch } from "../support/commands.js";
import * as game from "../support/game.js";
import { INTERNET_HOST, internet } from "../support/network.js";
import { publish, startRelay, startStun } from "../support/nostr.js";
import { screenshot } from "../support/pixels.js";
import { candidatesInUse, trackConnections } from "../support/probes.js";
import { BINARY, serve } from "../support/server.js";

const { buildTogether, untilText } = game;
const DEAD_RELAY = `ws://${INTERNET_HOST}:9`;

/** Has every page's clock run ahead by `window.clockErrorMs`, at first two hours. */
function setClockWrong() {
  const { now } = Date;
  window.clockErrorMs = 7_200_000;
  Date.now = () => now() + window.clockErrorMs;
}

function hasTwoCalls() {
  return (
    window.connections.filter((it) => it.deref()?.connectionState === "connected").length === 2
  );
}

async function meetAndFallSilent(t, { browsers, relay, stun }, meanwhile) {
  const site = await publish(t, ["--nostr", DEAD_RELAY, "--nostr", relay.url, "--stun", stun]);
  const machines = await Promise.all(browsers.map((browser) => browser.machine()));
  for (const { context } of machines) await context.addInitScript(trackConnections);
  const creator = await machines[0].open(site.url);
  await game.fill(creator, [0, 60, 0], [9, 69, 9], game.GREY);
  const [link, folder] = [await game.link(creator), await scratch(t)];
  const pages = [creator, await machines[1].open(link)];
  await buildTogether(pages, "webrtc");
  const [, remote] = await candidatesInUse(creator);
  assert.match(remote.candidateType, /^(srflx|prflx)$/);

  const keeper = await keep(t, link, "--data", join(folder, "keeper"));
  for (const page of pages) await page.waitForFunction(hasTwoCalls, null, { polling: 50 });
  await keeper.untilSaved((await buildTogether(pages, "webrtc"))[0].digest);

  const settled = relay.heard.length;
  const settledAt = Date.now();
  await game.fill(pages[1], [20, 60, 0], [59, 99, 39], game.BLUE);
  await meanwhile;
  const [{ digest, voxels, warnings }] = await buildTogether(pages, "webrtc");
  await keeper.untilSaved(digest);
  assert.deepEqual([relay.heard.slice(settled), warnings], [[], []]);
  const bytes = JSON.stringify(relay.heard).length;
  t.diagnostic(`${settled} messages, ${bytes} bytes, then none in ${Date.now() - settledAt} ms`);

  // Two from each peer, and ten to twelve for each pair.
  assert.ok(settled <= 48, `${settled} messages`);
  for (const [, { kind, content }] of relay.heard.filter(([verb]) => verb !== "REQ")) {
    assert.ok(kind >= 20_000 && kind < 30_000);
    assert.doesNotMatch(Buffer.from(content, "base64").toString(), /candidate|ice-ufrag|10\.88\./);
  }

  await Promise.all(machines.map((machine) => machine.close()));
  const exported = await command("export", link, "--out", join(folder, "world.cairn"));
  assert.equal(exported.voxels, voxels);
  assert.ok(site.asked.has("nostr.wasm") && ![...site.asked].some((it) => /signal/.test(it)));
  assert.ok(JSON.parse(await readFile(join(site.folder, "files.json"))).files["nostr.wasm"]);
}

async function explainWhyNot(t, { browsers, relay, stun }, walled) {
  const site = await publish(t, ["--nostr", relay.url, "--stun", stun]);
  const creator = await browsers[0].open(site.url);
  const link = await game.link(creator);
  const machine = await browsers[1].machine({ viewport: WINDOW });
  await machine.context.addInitScript(setClockWrong);
  const friend = await machine.open(link);
  await untilText(friend, "#warnings", /clock looks wrong.*Set the date and time/);
  await game.untilUncovered(friend);
  await screenshot(friend, "nostr-clock");
  await friend.evaluate(() => {
    window.clockErrorMs = 0;
  });

  const advice = /no direct route.*Try another network.*cairn serve/;
  const bot = ["--net", "--target", walled.pid, BINARY, "export", link, "--patience", "9"];
  const folder = await scratch(t);
  const keeper = await keep(t, link, "--data", join(folder, "keeper"));
  const out = join(folder, "world.cairn");
  await assert.rejects(run("nsenter", [...bot, "--out", out]), { stderr: advice });
  await keeper.untilLogged(({ text }) => advice.test(text));
  for (const page of [creator, friend]) await untilText(page, "#warnings", advice);
  assert.doesNotMatch(await friend.innerText("#warnings"), /clock/);
  await screenshot(friend, "nostr-no-route");
}

// Side by side, so that one room's silence is watched while the other waits for a time-out.
test("with a static site and a Nostr relay", { concurrency: true }, async (t) => {
  const network = internet(t);
  const hosts = [await network.hostBehindNat(), await network.hostBehindNat()];
  const walled = await network.host();
  walled.block("meta l4proto udp");
  const [stun, relay, otherRelay, first, second, third] = await Promise.all([
    startStun(t),
    startRelay(t, 7001),
    startRelay(t, 7002),
    ...hosts.map((host) => launch(t, { host, args: NO_DRAWING })),
    launch(t, { host: walled }),
  ]);

  const explained = t.test("a wrong clock and a missing route are explained", (t) =>
    explainWhyNot(t, { browsers: [first, third], relay: otherRelay, stun }, walled),
  );
  await t.test("players behind two NATs and a keeper agree, and then send it nothing", (t) =>
    meetAndFallSilent(t, { browsers: [first, second], relay, stun }, explained),
  );
  await explained;

  await t.test("with a relay and a server, either is enough", async (t) => {
    const server = await serve(t);
    const signal = ["--signal", `ws://${INTERNET_HOST}:${server.port}/signal/`, "--stun", stun];
    async function meetWith(relayUrl) {
      const site = await publish(t, [...signal, "--nostr", relayUrl]);
      const creator = await first.open(site.url);
      await buildTogether([creator, await second.open(await game.link(creator))], "webrtc");
    }
    await meetWith(DEAD_RELAY);
    await server.stop();
    await meetWith(relay.url);
  });

  await t.test("a site that names no relay never fetches the code for them", async (t) => {
    const site = await publish(t, []);
    await untilText(await first.open(site.url), "#status", /Local only/);
    assert.ok(site.asked.has("client_bg.wasm") && !site.asked.has("nostr.wasm"));
  });
});
