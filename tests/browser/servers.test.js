// The server dies, hides behind a tunnel, or is not the page's own.

import assert from "node:assert/strict";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { launch, NO_DRAWING } from "../support/browser.js";
import * as game from "../support/game.js";
import { INTERNET_HOST, internet } from "../support/network.js";
import { LAN_HOST, listen, serve } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const { buildTogether, untilText } = game;

test("building goes on while the server is dead, and a newcomer joins after it", async (t) => {
  const { server, blind } = await setUp(t);
  const creator = await blind.open(server.url);
  const link = await game.link(creator);
  const friend = await blind.open(link);
  await buildTogether([creator, friend], "webrtc");

  await server.stop();
  await untilText(friend, "#status", /No server: nobody new can join/);
  await buildTogether([creator, friend], "webrtc");

  await server.restart();
  const newcomer = await blind.open(link);
  const [{ voxels }] = await buildTogether([creator, friend, newcomer], "webrtc");
  assert.equal(voxels, 7);
});

test("a friend behind a NAT joins through a tunnel that carries only TCP", async (t) => {
  const network = internet(t);
  const host = await network.hostBehindNat();
  let server;
  const tunnel = createServer((outside) => {
    const inside = connect(server.port, "127.0.0.1");
    outside.pipe(inside).pipe(outside);
    outside.on("error", () => inside.destroy()).on("close", () => inside.destroy());
    inside.on("error", () => outside.destroy());
  });
  const publicUrl = await listen(t, tunnel, INTERNET_HOST);
  server = await serve(t, { listen: "127.0.0.1:0", flags: ["--public-url", publicUrl] });

  const [home, away] = await Promise.all([launch(t), launch(t, { host, args: NO_DRAWING })]);
  const creator = await home.open(server.url);
  const link = await game.link(creator);
  assert.ok(link.startsWith(publicUrl), link);
  const friend = await away.open(link);
  await buildTogether([creator, friend]);
  await game.untilStatus(friend, ({ peers }) => /relay|webrtc/.test(peers[0]?.via));
});

test("the app works from a static host's sub-path, with signaling elsewhere", async (t) => {
  const { server, browser } = await setUp(t);
  // As plain as such hosts are: no isolation headers, and no type for WASM.
  const host = (signalUrl) =>
    createHttpServer(async (request, response) => {
      const name = request.url.match(/^\/games\/cairn\/([\w.-]*)(\?|$)/)?.[1];
      const file = name === undefined ? null : await fetch(server.url + name);
      if (!file?.ok) return response.writeHead(404).end();
      if (!name.endsWith(".wasm"))
        response.setHeader("Content-Type", file.headers.get("Content-Type"));
      if (name) return response.end(Buffer.from(await file.arrayBuffer()));
      const tag = '<meta name="cairn-signal" content="';
      response.end((await file.text()).replace(tag, tag + signalUrl));
    });
  const named = await listen(t, host(`ws://${LAN_HOST}:${server.port}/signal/`), LAN_HOST);
  const unnamed = await listen(t, host(""), LAN_HOST);

  const creator = await browser.open(`${named}games/cairn/`);
  const link = await game.link(creator);
  assert.ok(link.startsWith(`${named}games/cairn/?room#`), link);
  // The link names the server, so it works under any copy of the app.
  const friend = await browser.open(link.replace(named, unnamed));
  await buildTogether([creator, friend], "webrtc");
});
