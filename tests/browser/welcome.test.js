// The first five minutes, and what a browser remembers of them.

import assert from "node:assert/strict";
import { createServer } from "node:net";
import { test } from "node:test";
import { PNG } from "pngjs";
import { WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countPixels, screenshot, untilDrawn } from "../support/pixels.js";
import { listen } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const { button, distance, leaveBy, status, untilStatus, untilText } = game;

async function start(t) {
  const { server, browser, blind } = await setUp(t);
  const machine = await browser.machine({ viewport: WINDOW });
  const page = await machine.open(server.url);
  await game.untilUncovered(page);
  return { server, browser, blind, machine, page };
}

async function openMenu(page) {
  await page.bringToFront();
  await game.openMenu(page);
}

test("a newcomer is asked their name, and their first right-click places a block", async (t) => {
  const { page, browser } = await start(t);
  await untilDrawn(page);
  await screenshot(page, "welcome");
  await page.getByLabel("What should friends call you?").fill("Ada");
  await page.mouse.click(320, 250, { button: "right" });
  const { player } = await untilStatus(page, ({ voxels }) => voxels === 1);
  assert.equal(player.name, "Ada");
  await untilText(page, "#where", new RegExp(player.position.map(Math.floor).join(", ")));

  const friend = await browser.open(await game.link(page), { viewport: WINDOW });
  await game.untilTogether([page, friend]);
  await friend.mouse.click(320, 250, { button: "right" });
  await untilStatus(page, ({ voxels }) => voxels === 2);
  await page.reload();
  await game.untilUncovered(page);
  assert.ok(await page.isHidden("#welcome"));
});

test("newcomers appear at the spawn point, and can follow a friend until any input", async (t) => {
  const { page, blind, browser } = await start(t);
  await game.fill(page, [95, 299, -5], [105, 299, 5], game.GREY);
  await game.goTo(page, [100.5, 300, 0.5]);
  await game.choose(page, "Places");
  await button(page, "Spawn here").click();
  await game.goTo(page, [0.5, 500, 0.5]);
  const keeper = await blind.open(await game.link(page));
  await untilStatus(keeper, ({ player }) => `${player.position}` === "100.5,300,0.5");
  // The spawn point can come before the rest of the world.
  await game.untilTogether([page, keeper]);
  await page.close();

  const guest = await browser.open(await game.link(keeper), { viewport: WINDOW });
  await game.untilTogether([guest, keeper]);
  // Before anyone is in it: between the two fills, they would be lifted out.
  await game.fill(guest, [-20, 698, -20], [20, 704, 20], game.GREY);
  await game.fill(guest, [-5, 699, -5], [5, 703, 5], game.AIR);
  await game.untilTogether([guest, keeper]);
  await game.choose(guest, "Players");
  // A new route rebuilds the row, and a click that spans that is lost.
  await untilText(guest, "#players", /^.+\s+WebRTC\s+Follow$/);
  await button(guest, /^Follow/).dblclick({ delay: 60 });
  await game.goTo(keeper, [0.5, 700, 0.5], { yaw: 1, pitch: 0 });
  const isBehind = ({ player }) =>
    distance(player.position, [0.5, 700, 0.5]) < 5 && player.look.yaw === 1;
  await untilStatus(guest, isBehind);
  await untilText(guest, "#work", /Following/);
  // Two who followed each other would fly off.
  await keeper.waitForSelector("[data-follow][hidden]", { state: "attached" });
  const { voxels } = await status(guest);
  await guest.mouse.click(320, 250, { button: "right" });
  await guest.waitForSelector("#work", { state: "hidden" });
  assert.equal((await status(guest)).voxels, voxels);
  await game.goTo(keeper, [0.5, 800, 0.5]);
  assert.ok(isBehind(await untilStatus(guest, ({ peers }) => peers[0].position[1] === 800)));
});

test("one can be seen from behind, and save a picture", async (t) => {
  const { page } = await start(t);
  await openMenu(page);
  await page.getByLabel("Your colour").fill("#ff00ff");
  await page.keyboard.press("Escape");
  await page.keyboard.press("F2");
  const isCoat = (red, green, blue) => red > 110 && blue > 110 && green < 50;
  await untilDrawn(page);
  assert.equal(await countPixels(page, isCoat), 0);
  await page.keyboard.press("F5");
  await game.until(async () => (await countPixels(page, isCoat, "behind")) > 300);

  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("F8")]);
  const { width, height, data } = PNG.sync.read(
    Buffer.concat(await (await download.createReadStream()).toArray()),
  );
  assert.deepEqual({ width, height }, WINDOW);
  assert.ok(data.some((red, at) => at % 4 === 0 && isCoat(red, data[at + 1], data[at + 2])));
});

test("Share opens at once and says what its link allows", async (t) => {
  const { server, browser } = await setUp(t);
  const silent = await listen(t, createServer(), "127.0.0.1");
  const machine = await browser.machine({ viewport: WINDOW });
  await machine.context.addInitScript(
    (url) => {
      // The page's clock stands, or it would give the server up after 8 s.
      performance.now = () => 0;
      window.WebSocket = class extends WebSocket {
        constructor() {
          super(url);
        }
      };
    },
    silent.replace("http", "ws"),
  );
  const page = await machine.open(`${server.url}?`);
  await game.choose(page, "Share");
  await page.waitForSelector("#reach-unknown");
  await untilText(page, "#share", /Build with a friend[\s\S]*can build/);
  await page.getByLabel("View only").check();
  await untilText(page, "#share", /look around[\s\S]*cannot change anything/);
  await page.keyboard.press("Escape");
  await game.choose(page, "Share");
  await page.waitForSelector("#share[open]");
  await untilText(page, "#share", /Build with a friend[\s\S]*can build/);
  assert.equal(await page.getByLabel("View only").isChecked(), false);
});

test("a friend who stops answering is shown so, before they are given up", async (t) => {
  const { page, blind } = await start(t);
  const friend = await blind.open(await game.link(page));
  await game.untilTogether([page, friend]);
  await (await game.worker(friend, "world")).evaluate(
    () =>
      void setTimeout(() => {
        for (const end = Date.now() + 7000; Date.now() < end; );
      }),
  );
  await untilText(page, "#status", /A friend is not answering/);
  await untilText(page, "#status", /In sync/);
});

test("a moved world leads to its new link, and a deleted one stays deleted", async (t) => {
  const { machine, page } = await start(t);
  const old = page.url();
  const other = await machine.open(old);
  await page.bringToFront();
  await game.choose(page, "Share");
  await page.click("#move summary");
  await leaveBy(page, () => button(page, "Move this world").click());
  await untilText(page, "#share-title", /Moved/);
  await page.keyboard.press("Escape");
  await openMenu(page);
  await untilText(page, "#worlds", /moved to a new link/);

  await other.bringToFront();
  await leaveBy(other, () => other.click("#go-to-moved"));
  await status(other);
  assert.equal(other.url(), page.url());
  const [moved, link] = [page.url(), await game.linkHere(page)];
  await page.bringToFront();
  page.once("dialog", (question) => question.accept());
  await leaveBy(page, () =>
    button(page.locator(".world", { hasText: "Open now" }), "Delete").click(),
  );
  await other.reload();
  await untilText(other, "#problem", /was deleted[\s\S]*Go to your own world/);
  await page.goBack();
  await untilText(page, "#problem", /was deleted/);
  await leaveBy(page, () => page.getByRole("link", { name: "Go to your own world" }).click());
  await status(page);
  assert.deepEqual([page.url(), await page.isHidden("#moved")], [old, true]);

  await other.bringToFront();
  assert.ok(await button(other, "Join it again").isHidden(), "its key went with it");
  await other.goto(link);
  await leaveBy(other, () => button(other, "Join it again").click());
  await untilText(other, "#waiting", /Everybody who has this world is away/);
  assert.equal(other.url(), moved);
});

test("the newer name wins, and one that was being typed is kept", async (t) => {
  const { page, browser } = await start(t);
  const friend = await browser.open(await game.link(page), { viewport: WINDOW });
  await game.untilTogether([page, friend]);
  await page.getByLabel("The world's name").fill("Typed");
  await page.reload();
  await untilStatus(friend, ({ name }) => name === "Typed");

  await openMenu(page);
  const names = page.locator(".world input");
  await names.fill("Cancelled");
  await page.keyboard.press("Escape");
  assert.equal(await names.inputValue(), "Typed");
  await names.fill("Left");
  await leaveBy(page, () => button(page, "New void").click());
  await openMenu(page);
  assert.equal(await names.last().inputValue(), "Left");

  await names.last().fill("Older");
  await page.keyboard.press("Enter");
  await game.enter(friend, "The world's name", "Newer");
  await untilStatus(friend, ({ name }) => name === "Newer");
  await leaveBy(page, () => button(page, "Open").click());
  const both = await game.untilTogether([page, friend]);
  assert.deepEqual(
    both.map(({ name }) => name),
    ["Newer", "Newer"],
  );
});

test("tabs keep each other's settings and slots, and the camera outlasts a reload", async (t) => {
  const { machine, page } = await start(t);
  const other = await machine.open(page.url());
  const changes = [
    [page, "Sensitivity", "Digit1", "#ffffff"],
    [other, "Flying speed", "Digit2", "#2b2e36"],
  ];
  for (const [tab, label, slot, colour] of changes) {
    await openMenu(tab);
    await tab.getByLabel(label).fill("200");
    await tab.keyboard.press("Escape");
    await tab.keyboard.press(slot);
    await tab.keyboard.press("KeyC");
    await button(tab, colour).click();
    await tab.keyboard.press("Escape");
  }
  await page.keyboard.press("F4");
  await page.reload();
  await openMenu(page);
  for (const [, label] of changes) assert.equal(await page.getByLabel(label).inputValue(), "200");
  const slots = await page.$$eval("#slots button", (all) => all.map((it) => it.ariaLabel));
  assert.deepEqual(slots.slice(0, 2), ["Slot 1: matte #ffffff", "Slot 2: matte #2b2e36"]);
  assert.equal(await page.getAttribute("#orbit-button", "aria-pressed"), "true");
});
