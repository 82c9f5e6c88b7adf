// Each kind of bad input gets a message that says what happened and what to do.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { DESKTOP, launch, NO_DRAWING } from "../support/browser.js";
import * as game from "../support/game.js";
import { screenshot } from "../support/pixels.js";
import { BINARY, serve } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const { RED, status, untilText } = game;

async function start(t) {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: DESKTOP });
  return { server, machine, page: await machine.open(server.url) };
}

test("a damaged or cut-off link says so, and opens no room", async (t) => {
  const { machine, page } = await start(t);
  await game.set(page, [0, 60, 0], RED);
  await game.untilSaved(page);
  const link = await game.linkHere(page);
  const bookmark = page.url();
  await page.close();

  const swapped = `${link.slice(0, -20)}${link.at(-20) === "A" ? "B" : "A"}${link.slice(-19)}`;
  const [address] = link.split("#");
  const cases = [
    [swapped, /damaged: ask for it again/],
    [`${address}#not%20a%20link!`, /damaged/],
    [link.slice(0, -7), /cut off: ask for it again/],
    [`${address}#`, /cut off/],
    [address, /cut off/],
  ];
  let tab;
  for (const [url, message] of cases) {
    await tab?.close();
    tab = await machine.visit(url);
    await untilText(tab, "#problem", message);
    await assert.rejects(status(tab), message);
    assert.equal(tab.url(), url);
  }
  await screenshot(tab, "bad-link");
  await tab.getByRole("link", { name: "Go to your own world" }).click();
  await tab.waitForURL(bookmark);
  assert.equal(await game.get(tab, [0, 60, 0]), RED);

  await tab.goto(swapped);
  await tab.getByText("This link does not open").waitFor();
});

const withoutWebGl = {
  "has WebGL turned off": NO_DRAWING,
  "has nothing to run WebGL on": ["--disable-gpu", "--disable-software-rasterizer"],
};
for (const [lack, args] of Object.entries(withoutWebGl)) {
  test(`a browser that ${lack} is told so, and keeps its world`, async (t) => {
    const [server, browser] = await Promise.all([serve(t), launch(t, { args })]);
    const page = await browser.open(server.url);
    await untilText(page, "#problem", /no WebGL2[\s\S]*hardware acceleration/);
    await game.set(page, [0, 60, 0], RED);
    await game.untilSaved(page);
    await page.reload();
    assert.equal(await game.get(page, [0, 60, 0]), RED);
  });
}

test("a port in use is named, with a way out", async (t) => {
  const { port } = await serve(t);
  const second = spawnSync(BINARY, ["serve", "--listen", `0.0.0.0:${port}`], { encoding: "utf8" });
  assert.notEqual(second.status, 0);
  assert.match(second.stderr, new RegExp(`${port}[\\s\\S]*in use[\\s\\S]*--listen`));
});

test("bad arguments are refused by name, and change nothing", async (t) => {
  const { page } = await start(t);
  const { digest } = await status(page);
  const cases = [
    [() => cairn.set(2 ** 20 + 1, 0, 0, 0), /x = 1048577 is out of range.*-1,048,576 to 1,048,576/],
    [() => cairn.get(0, -(2 ** 32), 0), /y = -4294967296 is out of range/],
    [() => cairn.fill([0, 0, 0], [0, 0, 2e6], 0), /z = 2000000 is out of range/],
    [() => cairn.goTo([0, 3e6, 0]), /y = 3000000 is out of range/],
    [() => cairn.set(0.5, 0, 0, 0), /x must be a whole number, not 0.5/],
    [() => cairn.set("1", 0, 0, 0), /x must be a number, not "1"/],
    [() => cairn.set(0, Number.NaN, 0, 0), /y must be a number, not NaN/],
    [() => cairn.set(0, 0, 0), /voxel must be 0 for air, .*, not undefined/],
    [() => cairn.set(0, 0, 0, 0xff0000), /0x00ff0000 is not a voxel.*0xKKRRGGBB/],
    [() => cairn.set(0, 0, 0, -1), /voxel must be 0 for air, .*, not -1/],
    [() => cairn.set(0, 0, 0, "#ff00"), /or "#rrggbb", not "#ff00"/],
    [() => cairn.set(0, 0, 0, "oak_stiars"), /"oak_stiars" is not a block: .* oak_stairs\?/],
    [() => cairn.getBox([0, 0, 0], [256, 256, 256]), /too many/],
    [() => cairn.revert("0".repeat(16), { sinse: 1 }), /the options are .*since/],
    [() => cairn.fill([0, 0], [1, 1, 1], 0), /must be \[x, y, z\], not \[0,0\]/],
    [() => cairn.fill([0, 0, 0], [256, 255, 255], 0), /16,842,752 voxels are too many.*16,777,216/],
    [() => cairn.setMany([0, 0, 0, 0, 1, 1, 1, 7]), /write 1: 0x00000007 is not a voxel/],
    [() => cairn.setMany([1, 2, 3]), /flat list/],
    [() => cairn.link({ view: "no" }), /view must be true or false, not "no"/],
    [() => cairn.on("chnage", () => {}), /no event "chnage"/],
  ];
  for (const [call, message] of cases) await assert.rejects(page.evaluate(call), message);
  assert.equal((await status(page)).digest, digest);
});

test("building past the edge of the world says why not", async (t) => {
  const { page } = await start(t);
  const edge = 2 ** 20;
  await game.set(page, [0, edge, 0], RED);

  await game.set(page, [0, edge, -2], RED);
  await game.goTo(page, [0.5, edge, 0.5], { yaw: 0, pitch: -0.7 });
  await (await game.play(page)).click("right");
  await untilText(page, "#toast", /y = 1048577 is out of range/i);
  assert.equal((await status(page)).voxels, 2);
});

test("a tab on another protocol version gets a notice", async (t) => {
  const { page } = await start(t);
  const room = await game.roomOf(page);
  await status(page);
  await page.evaluate((name) => {
    const id = [9, 9, 9, 9, 9, 9, 9, 9];
    new BroadcastChannel(name).onmessage = ({ data }) => {
      const theirs = new DataView(data.buffer).getBigUint64(1, true).toString(16).padStart(16, "0");
      new BroadcastChannel(`${name}/${theirs}`).postMessage(Uint8Array.of(2, ...id, 77, 1, 2, 3));
    };
  }, `cairn/${room}`);
  await untilText(page, "#warnings", /newer Cairn \(protocol version 77.*Reload/);
  assert.deepEqual((await status(page)).peers, []);
});

test("a friend on another protocol version gets a notice, for as long as they stay", async (t) => {
  const { server, page } = await start(t);
  const room = await game.roomOf(page);
  await game.untilStatus(page, (now) => now.server === "online");
  await page.evaluate((url) => {
    const socket = new WebSocket(url);
    window.stranger = socket;
    socket.onmessage = ({ data }) => {
      const receiver = JSON.parse(data).Signal?.sender;
      if (receiver) socket.send(JSON.stringify({ Signal: { receiver, data: btoa("\0old v") } }));
    };
  }, `ws://localhost:${server.port}/signal/${room}`);
  await untilText(page, "#warnings", /older Cairn \(protocol version 0.*Ask them to reload/);
  await screenshot(page, "other-version");
  await page.evaluate(() => window.stranger.close());
  await game.untilStatus(page, ({ warnings }) => warnings.length === 0);
});

test("a download that fails gets a message, not an endless splash", async (t) => {
  const { server, browser } = await setUp(t);
  for (const file of ["client.js", "client_bg.wasm"]) {
    const machine = await browser.machine();
    await machine.context.route(`**/${file}*`, (route) => route.abort());
    await untilText(await machine.visit(server.url), "#problem", /could not start[\s\S]*Reload/);
  }
});
