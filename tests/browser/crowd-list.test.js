// What a player sees of a crowd. The bots use the relay, since 80 WebRTC stacks and a page that
// draws in software do not fit two cores together.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import { BOTS, seatClass, until, untilStatus } from "../support/crowd.js";
import * as game from "../support/game.js";
import { screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

test("a player sees eighty others, goes to one of them, and chats", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const host = await blind.open(server.url);

  // Starting a browser and compiling its shaders takes both cores, so it is done while they are free.
  const drawing = await browser.machine({ viewport: DESKTOP });
  const rehearsal = await drawing.open(server.url);
  await untilDrawn(rehearsal);
  await rehearsal.close();

  const { link, bots } = await seatClass(t, host, ["--relay-only"]);
  const page = await drawing.open(link);
  await untilStatus(page, (now) => now.peers.length === BOTS + 1);
  await until(
    () => Promise.all([page, host].map(async (it) => (await game.status(it)).digest)),
    ([ours, hosts]) => ours === hosts,
  );
  await game.goTo(page, [0.5, 54, 9.5], { yaw: 0, pitch: -0.35 });
  await untilStatus(page, ({ diagnostics }) => diagnostics.render?.avatars === BOTS + 1);
  await untilDrawn(page);
  await screenshot(page, "crowd");

  await game.untilText(page, "#players", /Pupil 9 \(bot\)\s+Follow\s+Pupil 10 /);
  await page.getByLabel("Find a player").fill("pupil 77");
  await game.untilText(page, "#players", /^Pupil 77 \(bot\)\s+Follow$/);
  await page.keyboard.press("Enter");
  await untilStatus(page, (now) => game.distance(now.player.position, [8.5, 50, -20.5]) < 6);

  await Promise.all(bots.map((bot, number) => bot.call("say", { text: `${number} is here` })));
  await game.button(page, "Chat").click();
  await until(
    async () => (await page.locator("#chat-log").innerText()).match(/\d+ is here/g) ?? [],
    (lines) => new Set(lines).size === BOTS,
  );
  await page.keyboard.type("Welcome, all");
  await page.keyboard.press("Enter");
  const heard = await until(
    () => game.call(host, "chat"),
    (lines) => lines.length === BOTS + 1,
  );
  assert.equal(heard.at(-1).text, "Welcome, all");
  await screenshot(page, "crowd-chat");
});
