// Hosting in one command, and what a host's machine shows to others.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { launch, NO_DRAWING } from "../support/browser.js";
import { keep, scratch } from "../support/commands.js";
import * as game from "../support/game.js";
import { INTERNET_HOST, internet } from "../support/network.js";
import { startPebble } from "../support/pebble.js";
import { serve } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const { RED, until, untilStatus } = game;

const untilPrinted = (server, pattern) =>
  until(() => server.printed.find((line) => pattern.test(line)));
const printedLink = (server) => untilPrinted(server, /^http.*#/);

/** Builds a voxel, and waits until the server's keeper has it on disk. */
async function buildFor(server, page) {
  await untilStatus(page, ({ synced }) => synced);
  await game.set(page, [0, 60, 0], RED);
  const { digest } = await untilStatus(page, ({ voxels }) => voxels === 1);
  await untilPrinted(server, new RegExp(`^saved .*${digest}`));
}

test("the link that serve --keep prints outlasts its players and a restart", async (t) => {
  const data = join(await scratch(t), "island");
  const { server, blind } = await setUp(t, { flags: ["--keep", data] });
  const link = await printedLink(server);
  const machine = await blind.machine();
  await buildFor(server, await machine.open(link));
  await machine.close();

  await server.stop();
  assert.equal(await printedLink(await server.restart()), link);
  const friend = await blind.open(link);
  await game.untilVoxel(friend, [0, 60, 0], RED);
  assert.equal((await game.status(friend)).role, "builder");
  const owner = await blind.open((await readFile(join(data, "owner"), "utf8")).trim());
  await game.buildTogether([owner, friend]);
  assert.equal((await game.status(owner)).role, "owner");
});

test("a browser joins over HTTPS, with the certificate that --acme got", async (t) => {
  const pebble = await startPebble(t, "cairn.test");
  const flags = [...pebble.flags, "--keep", join(await scratch(t), "island")];
  const server = await serve(t, { listen: "0.0.0.0:443", flags });
  const link = await printedLink(server);
  assert.match(link, /^https:\/\/cairn\.test\/\?/);

  const browser = await launch(t, { args: [...NO_DRAWING, ...pebble.args] });
  const page = await browser.open(link);
  assert.ok(await page.evaluate(() => isSecureContext && crossOriginIsolated));
  await buildFor(server, page);
  assert.match(await game.link(page), /^https:\/\/cairn\.test\/\?/);
});

test("another machine reads /metrics only if it is named", async (t) => {
  const host = await internet(t).host();
  const page = await (await (await launch(t, { host })).machine()).visit("about:blank");
  async function answerWith(...flags) {
    const { port } = await serve(t, { flags });
    return (await page.goto(`http://${INTERNET_HOST}:${port}/metrics`)).status();
  }
  assert.equal(await answerWith(), 403);
  assert.equal(await answerWith("--metrics-from", host.address), 200);
});

test("a keeper holds a browser's room, and the process list does not show its link", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  await game.set(page, [0, 60, 0], RED);
  const keeper = await keep(t, await game.link(page), "--data", join(await scratch(t), "island"));
  await keeper.untilSaved((await game.status(page)).digest);
  assert.match(await readFile(`/proc/${keeper.pid}/cmdline`, "utf8"), /^[^#]*\(link\)[^#]*$/);
});
