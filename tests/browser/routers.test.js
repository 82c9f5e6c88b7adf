// Real browsers behind NATs and firewalls. Each test ends with equal digests.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { launch, NO_DRAWING } from "../support/browser.js";
import * as game from "../support/game.js";
import { INTERNET_HOST, internet } from "../support/network.js";
import { candidatesInUse, timeJoin, trackConnections } from "../support/probes.js";
import { serve } from "../support/server.js";

const { buildTogether, untilStatus } = game;
const UDP = "meta l4proto udp";

/** Opens a new room on the first host, and its link on each of the others. */
async function meet(t, hosts, flags = [], script = () => {}) {
  const server = await serve(t, { flags });
  const browsers = await Promise.all(hosts.map((host) => launch(t, { host, args: NO_DRAWING })));
  const pages = [];
  for (const browser of browsers) {
    const machine = await browser.machine();
    await machine.context.addInitScript(trackConnections);
    await machine.context.addInitScript(timeJoin);
    await machine.context.addInitScript(script);
    pages.push(
      await machine.open(
        (pages[0] && (await game.linkHere(pages[0]))) ?? `http://${INTERNET_HOST}:${server.port}/`,
      ),
    );
  }
  return { server, pages };
}

async function twoHosts(t, network = internet(t)) {
  return [await network.host(), await network.host()];
}

const joinMs = (page) => page.evaluate(() => window.joinMs);

test("two peers behind separate NATs connect directly, through the server's STUN", async (t) => {
  const network = internet(t);
  const hosts = [await network.hostBehindNat(), await network.hostBehindNat()];
  const { server, pages } = await meet(t, hosts, ["--no-relay"]);
  await buildTogether(pages, "webrtc");

  const [, remote] = await candidatesInUse(pages[0]);
  assert.match(remote.candidateType, /^(srflx|prflx)$/);
  const metrics = await (await fetch(`${server.url}metrics`)).text();
  assert.match(metrics, /^cairn_stun_answers_total [1-9]/m);
  await server.stop();
  await buildTogether(pages, "webrtc");
});

test("the relay stands in within 5 s while UDP is blocked, and WebRTC takes over", async (t) => {
  const hosts = await twoHosts(t);
  hosts[1].block(UDP);
  const { pages } = await meet(t, hosts);
  await buildTogether(pages, "relay");
  t.diagnostic(`joined by relay in ${await joinMs(pages[1])} ms`);
  assert.ok((await joinMs(pages[1])) < 5000);

  hosts[1].unblock();
  await buildTogether(pages, "webrtc");

  hosts[1].block(UDP);
  const blockedAt = Date.now();
  await buildTogether(pages, "relay");
  t.diagnostic(`fell back in ${Date.now() - blockedAt} ms`);
  assert.ok(Date.now() - blockedAt < 5000);
  hosts[1].unblock();
  await buildTogether(pages, "webrtc");
});

test("without the relay, TURN carries the room with short-lived credentials", async (t) => {
  const hosts = await twoHosts(t);
  const folder = await mkdtemp(join(tmpdir(), "cairn-turn-"));
  await writeFile(join(folder, "secret"), "only-for-this-test\n");
  const settings = `-n --listening-ip=${INTERNET_HOST} --relay-ip=${INTERNET_HOST} --realm=cairn
    --use-auth-secret --static-auth-secret=only-for-this-test --no-tls --no-dtls --no-cli
    --log-file=stdout --pidfile=pid --db=users`;
  const coturn = spawn("turnserver", settings.split(/\s+/), { cwd: folder, stdio: "ignore" });
  t.after(async () => {
    coturn.kill("SIGKILL");
    await rm(folder, { recursive: true, force: true });
  });

  for (const host of hosts) host.block(UDP);
  const turn = `turn:${INTERNET_HOST}:3478?transport=tcp`;
  const flags = ["--no-relay", "--turn", turn, "--turn-secret-file", join(folder, "secret")];
  const { pages } = await meet(t, hosts, flags);
  await buildTogether(pages, "webrtc");
  const [local] = await candidatesInUse(pages[1]);
  assert.equal(local.candidateType, "relay");
});

test("a silent STUN server delays a join by under 2 s", async (t) => {
  const hosts = await twoHosts(t);
  const silent = createSocket("udp4").bind(0, INTERNET_HOST);
  t.after(() => silent.close());
  await once(silent, "listening");
  const wasAsked = once(silent, "message");

  const times = [];
  for (const flags of [[], ["--stun", `stun:${INTERNET_HOST}:${silent.address().port}`]]) {
    const { pages } = await meet(t, hosts, ["--no-relay", ...flags]);
    await buildTogether(pages, "webrtc");
    times.push(await joinMs(pages[1]));
  }
  await wasAsked;
  t.diagnostic(`joined in ${times[0]} ms, and with the silent server in ${times[1]} ms`);
  assert.ok(times[1] - times[0] < 2000);
});

function dropRelayed() {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    if (typeof data === "string") send.call(this, data);
  };
}

for (const relay of ["off", "on but carries nothing"]) {
  test(`edits and avatars pass through a third peer when the relay is ${relay}`, async (t) => {
    const network = internet(t);
    const [a, c, b] = [await network.host(), await network.host(), await network.host()];
    a.block(`ip saddr ${b.address}`, `ip daddr ${b.address}`, "meta nfproto ipv6");
    const { pages } = await meet(t, [a, c, b], relay === "off" ? ["--no-relay"] : [], dropRelayed);
    await buildTogether(pages);
    for (const [index, routes] of [
      "indirect,webrtc",
      "webrtc,webrtc",
      "indirect,webrtc",
    ].entries()) {
      await untilStatus(
        pages[index],
        ({ peers }) => `${peers.map(({ via }) => via).sort()}` === routes,
      );
    }
    await game.goTo(pages[0], [40, 70, 40]);
    await untilStatus(pages[2], ({ peers }) => peers.some(({ position }) => position[1] === 70));
  });
}

// Both spend most of their time waiting for a time-out.
test("peers that cannot reach each other", { concurrency: true }, async (t) => {
  const network = internet(t);
  await Promise.all([
    t.test("with neither relay nor TURN, the page says why it cannot connect", async (t) => {
      const hosts = await twoHosts(t, network);
      hosts[1].block(UDP);
      const { pages } = await meet(t, hosts, ["--no-relay"]);
      for (const page of pages) {
        await game.untilText(page, "#warnings", /cannot be reached.*blocks WebRTC.*no relay/);
      }
      hosts[1].unblock();
      await buildTogether(pages, "webrtc");
      await untilStatus(pages[1], ({ warnings }) => warnings.length === 0);
    }),
    t.test("a machine that was off the network catches up by itself", async (t) => {
      const hosts = await twoHosts(t, network);
      const { pages } = await meet(t, hosts);
      await buildTogether(pages, "webrtc");

      hosts[1].unplug();
      await untilStatus(pages[1], ({ peers, server }) => !peers.length && server === "unreachable");
      await untilStatus(pages[0], ({ peers }) => peers.length === 0);
      await game.set(pages[0], [0, 60, 0], game.RED);
      await game.set(pages[1], [1, 60, 0], game.BLUE);

      hosts[1].plugIn();
      const [{ voxels }] = await game.untilTogether(pages, "webrtc");
      assert.equal(voxels, 4);
    }),
  ]);
});
