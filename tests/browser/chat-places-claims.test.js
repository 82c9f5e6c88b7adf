// Chat, places and claims, by real keys, buttons and taps, with a friend watching.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SMALL, WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { layoutFaults } from "../support/layout.js";
import { screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, BLUE, GREY, RED, button, call, get, until, untilText, untilVoxel } = game;
const GREETING = "<b>こんにちは</b> مرحبا 👩‍👩‍👧";

const untilList = (page, method, isDone) => until(() => call(page, method), isDone);

async function start(t, options = { viewport: WINDOW }, friendViewport = SMALL) {
  const { server, browser } = await setUp(t);
  const page = await (await browser.machine(options)).open(server.url);
  const theirs = await browser.machine({ viewport: friendViewport });
  const friend = await theirs.open(await game.link(page));
  for (const [tab, name] of [
    [page, "Åsa"],
    [friend, "小林"],
  ]) {
    await game.rename(tab, name);
  }
  await game.buildFloor(page);
  // Up here there is little to draw.
  await Promise.all([page, friend].map((tab) => game.goTo(tab, [0, 900, 0])));
  await game.untilTogether([page, friend]);
  return { browser, page, friend, theirs };
}

test("friends chat and share places, which outlast a reload, and a viewer only reads", async (t) => {
  const { browser, page, friend } = await start(t, undefined, WINDOW);
  await friend.evaluate(() => {
    window.heard = [];
    return cairn.on("chat", (line) => window.heard.push([line.author.name, line.text]));
  });
  await game.goTo(page, [3.5, 50, 4.5], { yaw: 1, pitch: 0 });
  await game.play(page);
  await page.keyboard.press("Enter");
  await page.keyboard.type("was, f/g ");
  await page.keyboard.insertText(GREETING);
  await page.keyboard.press("Enter");
  await untilText(friend, "#chat-recent", /Åsa/);
  assert.equal(await friend.locator("#chat-recent").innerText(), `Åsa was, f/g ${GREETING}`);
  await until(() => page.evaluate(() => document.pointerLockElement !== null));
  const { player } = await game.status(page);
  assert.deepEqual([player.position, player.flying], [[3.5, 50, 4.5], false]);

  await button(friend, "Chat").click();
  const field = friend.getByLabel("Message", { exact: true });
  await field.fill("🌲".repeat(401));
  await button(friend, "Send").click();
  await untilText(friend, "#chat-message", /401 characters, and the limit is 400/);
  assert.equal(await field.inputValue(), "🌲".repeat(401));
  await field.fill("Hej!");
  await friend.keyboard.press("Enter");
  await untilText(page, "#chat-recent", /小林 Hej!/);
  await untilText(friend, "#chat-log", /Åsa.*\s+小林 Hej!/);
  assert.deepEqual(await friend.evaluate(() => window.heard), [
    ["Åsa", `was, f/g ${GREETING}`],
    ["小林", "Hej!"],
  ]);
  await friend.keyboard.press("Escape");

  await page.keyboard.press("Comma");
  await page.keyboard.type("The well");
  await page.keyboard.press("Enter");
  await game.choose(friend, "Places");
  await button(friend, "Go: The well").click();
  await game.untilStatus(friend, (now) => `${now.player.position}` === "3.5,50,4.5");
  await call(friend, "savePlace", "Gate");
  await button(page, "Delete: The well").click();
  await untilList(friend, "places", (places) => `${places.map(({ name }) => name)}` === "Gate");
  await assert.rejects(call(friend, "goToPlace", "The well"), /no place called “The well”/);
  await assert.rejects(call(friend, "say", 7), /text must be a string, not 7/);

  await game.untilTogether([page, friend]);
  await friend.close();
  await game.untilSaved(page);
  await page.reload();
  await call(page, "viewerRules", { read: true });
  const view = await game.link(page, { view: true });
  const viewer = await browser.open(view);
  await game.untilTogether([page, viewer]);
  await viewer.keyboard.press("Enter");
  await untilText(viewer, "#chat", /Åsa.*\s+小林 Hej!\s+With a view link/);
  assert.equal(await button(viewer, "Send").count(), 0);
  assert.equal(await viewer.locator("#chat-recent p").count(), 0);
  await assert.rejects(call(viewer, "say", "hello"), /view link/);
  await call(viewer, "goToPlace", "Gate");
  assert.deepEqual((await game.status(viewer)).player.position, [3.5, 50, 4.5]);
});

test("a claim refuses whole actions, admits guests, and restores what was built offline", async (t) => {
  const { page, friend, theirs } = await start(t);
  await game.choose(page, "Claims");
  await page.getByLabel("If it is flat").uncheck();
  await button(page, "Claim the selection").click();
  await untilText(page, "#claims-message", /mark two corners first/i);
  await page.keyboard.press("Escape");
  await game.fill(friend, [-40, 49, 40], [40, 49, 120], BLUE);
  await game.fill(friend, [0, 49, 0], [0, 49, 0], BLUE);
  await game.untilTogether([page, friend]);
  for (const [x, z] of [
    [0, 0],
    [4, 3],
  ]) {
    await game.goTo(page, [x + 0.5, 55, z + 0.5], { yaw: 0, pitch: -Math.PI / 2 });
    await page.keyboard.press("KeyQ");
  }
  await page.keyboard.press("Quote");
  await button(page, "Claim the selection").click();
  const [claim] = await untilList(friend, "claims", (claims) => claims.length === 1);
  assert.deepEqual([claim.from, claim.to, claim.owner.name], [[0, 49, 0], [4, 49, 3], "Åsa"]);

  const { digest } = await game.untilTogether([page, friend]).then(([ours]) => ours);
  for (const action of [
    ["set", 1, 49, 1, RED],
    ["fill", [-200, 0, -200], [0, 49, 0], RED],
    ["replace", [-99, 0, -99], [99, 49, 120], BLUE, RED],
  ]) {
    await assert.rejects(call(friend, ...action), /reaches into a claim of Åsa/);
  }
  assert.equal((await game.status(friend)).digest, digest);
  await assert.rejects(call(friend, "claim", [4, 0, 3], [9, 60, 9]), /overlaps a claim of Åsa/);
  await assert.rejects(call(friend, "claim", [9, 0, 9], [999, 99, 999]), /too many for one claim/);
  await assert.rejects(call(friend, "releaseClaim", claim.id), /only Åsa can change/);
  await call(friend, "replace", [-40, 49, 40], [40, 49, 120], BLUE, RED);
  await untilVoxel(page, [40, 49, 120], RED);
  await call(friend, "undo");
  await untilVoxel(page, [40, 49, 120], BLUE);
  // A step that has since been claimed is spared, and does not block the one before.
  await call(friend, "undo");
  await call(friend, "undo");
  await untilVoxel(page, [40, 49, 120], AIR);
  assert.equal(await get(page, [0, 49, 0]), BLUE);

  await page.getByRole("checkbox", { name: "小林" }).check();
  await untilList(friend, "claims", ([{ guests }]) => guests.length === 1);
  await game.set(friend, [1, 49, 1], RED);
  await untilVoxel(page, [1, 49, 1], RED);
  await screenshot(page, "claims");
  page.once("dialog", (question) => question.accept());
  await button(page, /^Release/).click();
  await untilList(friend, "claims", (claims) => claims.length === 0);
  await page.keyboard.press("Escape");

  // Each is alone in the room while it acts.
  const [ourUrl, theirUrl] = [page.url(), friend.url()];
  await game.untilSaved(friend);
  await friend.close();
  await call(page, "claim", [0, 49, 0], [4, 55, 3]);
  await game.untilSaved(page);
  await page.goto("about:blank");
  const returned = await theirs.open(theirUrl);
  await game.fill(returned, [3, 49, 3], [5, 50, 3], RED);
  await page.goto(ourUrl);
  await untilText(page, "#trespasses", /小林 built in your claim, 5 × 7 × 4 at 0, 49, 0/);
  await screenshot(page, "trespass");
  await button(page, /^Restore: /).click();
  await untilVoxel(returned, [3, 49, 3], GREY);
  const others = [
    [4, 50, 3],
    [5, 50, 3],
    [1, 49, 1],
  ];
  assert.deepEqual(await Promise.all(others.map((at) => get(returned, at))), [AIR, RED, RED]);
  await page.locator("#trespasses").waitFor({ state: "hidden" });
  await call(page, "undo");
  await untilVoxel(returned, [3, 49, 3], RED);
});

test("a phone chats, and the lines stay clear of its controls either way up", async (t) => {
  const viewports = [
    { width: 390, height: 844 },
    { width: 844, height: 390 },
  ];
  const { page, friend } = await start(t, {
    viewport: viewports[0],
    hasTouch: true,
    isMobile: true,
  });
  for (const viewport of viewports) {
    await page.setViewportSize(viewport);
    await button(page, "Chat").tap();
    await page.keyboard.insertText(`${viewport.width} wide 📱`);
    await button(page, "Send").tap();
    await untilText(friend, "#chat-recent", new RegExp(`${viewport.width} wide 📱`));
    await screenshot(page, `chat-open-${viewport.width}`);
    await button(page, "Close").tap();
    await button(page, "Tools").tap();
    for (const count of [1, 5, 20]) await call(friend, "say", "Come and see. ".repeat(count));
    await untilText(page, "#chat-recent", /(Come and see. ){19}/);
    await screenshot(page, `chat-${viewport.width}`);
    // The longest ends in an ellipsis, and the open chat has all of it.
    const faults = (await layoutFaults(page)).filter((it) => !it.startsWith("clipped: Come and"));
    assert.deepEqual(faults, []);
    await button(page, "Tools").tap();
  }
});
