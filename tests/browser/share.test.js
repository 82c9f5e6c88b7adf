// The Share dialog, and what a friend finds at its link.

import assert from "node:assert/strict";
import { test } from "node:test";
import readQrCode from "jsqr";
import { DESKTOP } from "../support/browser.js";
import * as game from "../support/game.js";
import { screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { RED, button, status, until, untilStatus, untilText, untilTogether } = game;

async function share(t, options, origin = "url") {
  const { server, browser } = await setUp(t, options);
  const page = await browser.open(server[origin], { viewport: DESKTOP });
  await button(page, "Share").click();
  await page.waitForSelector("#share[open]");
  // Until the server has named its addresses, the link is a stand-in.
  await page.waitForSelector("#reach-unknown", { state: "hidden" });
  const [link, text] = [await page.inputValue("#share-link"), await page.innerText("#share")];
  return { server, browser, page, link, text };
}

test("on localhost it offers the LAN address, whose QR code brings a friend", async (t) => {
  const { server, browser, page, link, text } = await share(t);
  assert.ok(link.startsWith(`${server.lanUrl}?room#`), link);
  assert.match(text, /this network only/i);
  assert.equal(await game.link(page), link);
  const { data, width, height } = await screenshot(page, "share");
  assert.equal(readQrCode(data, width, height).data, link);

  await game.goTo(page, [300.5, 60, -200.5]);
  const friend = await browser.open(link, { viewport: DESKTOP });
  const [host, guest] = await untilTogether([page, friend], "webrtc");
  assert.ok(game.distance(host.player.position, guest.player.position) < 6);
  await untilText(friend, "#players", new RegExp(`${host.player.name}\\s+WebRTC`));
  await untilText(friend, "#status", /^In sync\s+Saved$/);

  await friend.getByLabel("The world's name").fill("Hill Fort");
  await game.rename(friend, "Wanderer");
  await untilText(page, "#players", /Wanderer/);
  await until(
    () => page.inputValue("#world-name"),
    (name) => name === "Hill Fort",
  );
  await friend.keyboard.down("KeyS");
  await untilStatus(
    page,
    ({ peers }) => game.distance(peers[0].position, host.player.position) > 9,
  );
});

test("a public address is preferred, and has no warning", async (t) => {
  const { link, text } = await share(t, { flags: ["--public-url", "https://cairn.example"] });
  assert.match(link, /^https:\/\/cairn\.example\/\?room#/);
  assert.doesNotMatch(text, /(network|computer) only/i);
});

test("a server on loopback alone is marked as this computer only", async (t) => {
  const { text } = await share(t, { listen: "127.0.0.1:0" });
  assert.match(text, /this computer only/i);
});

test("Copy works on plain HTTP, and the note leads to the hosting guide", async (t) => {
  const { page, link } = await share(t, {}, "lanUrl");
  await button(page, "Copy").click();
  await untilText(page, "#share-copy", /Copied/);
  const [guide] = await Promise.all([page.waitForEvent("popup"), page.click("#reach-network a")]);
  assert.match(await guide.innerText(":target"), /A tunnel/);

  await page.keyboard.press("Escape");
  await page.evaluate(() => document.body.append(document.createElement("textarea")));
  await page.locator("body > textarea").press("Control+V");
  assert.equal(await page.inputValue("body > textarea"), link);
});

test("a view link follows the world and cannot change it", async (t) => {
  const { browser, page, link } = await share(t);
  await game.set(page, [0, 60, 0], RED);
  await page.getByLabel("View only").check();
  const viewLink = await until(
    () => page.inputValue("#share-link"),
    (shown) => shown !== link,
  );
  const viewer = await browser.open(viewLink);
  await game.set(page, [1, 60, 0], RED);
  await untilTogether([page, viewer], "relay");

  await assert.rejects(game.set(viewer, [0, 60, 0], 0), /view link.*ask for an edit link/);
  assert.equal((await status(viewer)).voxels, 2);
  assert.equal(await game.link(viewer), viewLink);
  assert.ok(await viewer.locator("#hotbar").isHidden());
});

test("with nobody there, a friend waits, may build, and merges later", async (t) => {
  const { server, browser, page, link } = await share(t);
  await game.set(page, [0, 60, 0], RED);
  await page.goto("about:blank");

  const friend = await browser.open(link, { viewport: DESKTOP });
  await untilText(friend, "#status", /^Waiting\n/);
  await game.set(friend, [1, 60, 0], RED);
  const waiting = await status(friend);
  assert.deepEqual([waiting.synced, waiting.waiting], [false, "world"]);
  await friend.waitForSelector("#waiting");
  await screenshot(friend, "waiting");

  await page.goto(server.url);
  const [{ voxels }] = await untilTogether([page, friend], "webrtc");
  assert.equal(voxels, 2);
  await friend.waitForSelector("#waiting", { state: "hidden" });
});

test("an editor who waits may start afresh", async (t) => {
  const { browser, page, link } = await share(t);
  await page.close();
  const friend = await browser.open(link, { viewport: DESKTOP });
  friend.once("dialog", (question) => question.accept());
  await button(friend, "Start afresh").click();
  await untilStatus(friend, ({ synced, saved }) => synced && saved);
  await friend.reload();
  assert.ok((await status(friend)).complete);
});

test("friends who come at once get places of their own, and no offer to start afresh", async (t) => {
  const { server, blind } = await setUp(t);
  const host = await blind.open(server.url);
  const link = await game.link(host);
  const arrive = async () => {
    const machine = await blind.machine();
    await machine.context.addInitScript(() => {
      const note = () => {
        window.wasOffered ||= document.getElementById("waiting")?.hidden === false;
      };
      new MutationObserver(note).observe(document, { attributes: true, subtree: true });
    });
    return machine.open(link);
  };
  const friends = await Promise.all([0, 1, 2, 3].map(arrive));
  await untilTogether([host, ...friends]);
  await untilStatus(host, ({ peers, player }) => {
    const places = [player, ...peers].map(({ position }) => position);
    return places.every((a) => places.every((b) => a === b || game.distance(a, b) > 0.9));
  });
  for (const friend of friends) assert.equal(await friend.evaluate(() => window.wasOffered), false);
});

test("a friend is told that the room is full, and gets in when there is a place", async (t) => {
  const { browser, page, link } = await share(t, { flags: ["--room-size-max", "2"] });
  const second = await browser.open(link);
  await untilTogether([page, second]);
  const third = await browser.open(link);
  await untilText(third, "#status", /Room is full/);
  await untilText(third, "#warnings", /as soon as someone leaves/);
  await second.close();
  await untilTogether([page, third]);
});
