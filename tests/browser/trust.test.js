// What the server, a stranger and a peer's text can and cannot do.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

/** Adds all that a page sends to or gets from the server to `traffic`, as buffers. */
function record(page, traffic) {
  page.on("request", (request) => {
    traffic.push(Buffer.from(request.url().split("#")[0] + JSON.stringify(request.headers())));
  });
  page.on("websocket", (socket) => {
    traffic.push(Buffer.from(socket.url()));
    for (const event of ["framesent", "framereceived"]) {
      socket.on(event, ({ payload }) => {
        const signal = typeof payload === "string" && JSON.parse(payload).Signal;
        traffic.push(Buffer.from(payload), Buffer.from(signal?.data ?? "", "base64"));
      });
    }
  });
}

test("the server's traffic and log hold no secret and nothing of the world", async (t) => {
  const { server, browser } = await setUp(t, { flags: ["--log", "debug"] });
  const [traffic, pages] = [[], []];
  // One friend by WebRTC, for the handshake, and one without it, for the relay.
  for (const hasWebRtc of [true, true, false]) {
    const page = await (await browser.machine({ viewport: DESKTOP })).context.newPage();
    if (!hasWebRtc) await page.addInitScript(() => delete window.RTCPeerConnection);
    record(page, traffic);
    await page.goto(pages[0] ? await game.link(pages[0]) : server.lanUrl);
    await game.status(page);
    pages.push(page);
  }
  await game.enter(pages[0], "The world's name", "Hidden Valley");
  await game.rename(pages[2], "Night Heron");
  await game.untilText(pages[0], "#players", /Night Heron\s+relay/);
  // An operation holds this voxel as the bytes ef 9b af 0d.
  await game.set(pages[2], [0, 60, 0], 0x01abcdef);
  const voxel = Buffer.from("ef9baf0d", "hex");
  const file = await pages[2].evaluate(async () => [...(await cairn.exportFile("cairn"))]);
  assert.ok(Buffer.from(file).includes(voxel));
  const [, , relayed] = await game.buildTogether(pages);
  assert.equal(relayed.name, "Hidden Valley");

  const seen = Buffer.concat([...traffic, Buffer.from(server.log())]);
  assert.ok(seen.length > 10_000 && seen.includes("Signal") && server.log().length > 0);
  const keys = [await game.link(pages[0]), await game.link(pages[0], { view: true })].map(
    (url) => url.split("#")[1],
  );
  const secrets = keys.map((key) => Buffer.from(key, "base64url").subarray(2, 18));
  const digest = Buffer.from(relayed.digest, "hex").reverse();
  for (const secret of [
    ...keys,
    ...secrets,
    digest,
    voxel,
    "Hidden Valley",
    "Night Heron",
    "ice-ufrag",
  ]) {
    assert.ok(!seen.includes(secret), `the server saw ${secret}`);
  }
});

test("someone with the room's id and another key gets nothing", async (t) => {
  const { server, browser } = await setUp(t);
  const owner = await browser.open(server.url);
  const room = await game.roomOf(owner);
  await game.set(owner, [0, 60, 0], game.RED);

  // The whole app, with a key of its own, led into the owner's room on the server.
  const machine = await browser.machine();
  await machine.context.addInitScript((id) => {
    window.signals = 0;
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url.replace(/signal\/\w+/, `signal/${id}`));
        this.addEventListener("message", ({ data }) => {
          window.signals += /Signal/.test(data);
        });
      }
    };
  }, room);
  const stranger = await machine.open(server.url);
  await game.until(() => stranger.evaluate(() => window.signals));
  // By the time that a friend who came later is in, the stranger would have been too.
  const friend = await browser.open(await game.link(owner));
  await game.buildTogether([owner, friend], "webrtc");
  const { peers, voxels } = await game.status(stranger);
  assert.deepEqual([peers, voxels], [[], 0]);
});

test("names from peers stay text, under a strict Content-Security-Policy", async (t) => {
  const { server, browser } = await setUp(t, { allowedFaults: /inline script/ });
  const page = await browser.open(server.url, { viewport: DESKTOP });
  const friend = await browser.open(await game.link(page), { viewport: DESKTOP });
  const markup = "<img src=x onerror=ran=1>";
  await game.enter(page, "The world's name", `</title>${markup}`);
  await game.rename(page, `${markup}\u202e山🦊`);
  await game.untilText(friend, "#players", /^<img src=x onerror=ran=1>山🦊\s+WebRTC\s+Follow$/);
  await friend.keyboard.press("F3");
  await game.untilText(friend, "#diagnostics", /<img src=x/);
  // The world's name comes with the world, which may be after the player's.
  await game.until(
    () => friend.title(),
    (title) => title === `</title>${markup} · Cairn`,
  );
  await untilDrawn(friend);
  await screenshot(friend, "names");

  const outcome = await friend.evaluate(() => {
    const script = Object.assign(document.createElement("script"), { textContent: "ran = 2" });
    document.body.append(script);
    return [document.querySelectorAll("img[src=x]").length, window.ran];
  });
  assert.deepEqual(outcome, [0, undefined]);
});
