// A class of real `cairn bot` processes and real pages, all at one address, with default flags.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import { startBot } from "../support/commands.js";
import * as game from "../support/game.js";
import { screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const BOTS = 80;
/** They come a few at a time, since all share this machine's cores. */
const AT_ONCE = 5;
/** The lowest priority, or the bots would starve the page that draws. */
const NICENESS = 19;
const CONNECTIONS_MAX = 12;

const isConnected = ({ via }) => via !== "indirect";

// A status lists 81 players, and asking for one often would starve the room that it describes.
const until = (read, isDone) => game.until(read, isDone, 500);
const untilStatus = (page, isDone) => until(() => game.status(page), isDone);

test("eighty bots and two browsers agree", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const first = await blind.open(server.url);
  await game.fill(first, [-30, 49, -30], [30, 49, 30], game.GREY);
  const link = await game.link(first);

  // Starting a browser and compiling its shaders takes both cores, so it is done while they are free.
  const drawing = await browser.machine({ viewport: DESKTOP });
  const rehearsal = await drawing.open(server.url);
  await untilDrawn(rehearsal);
  await rehearsal.close();

  const bots = [];
  while (bots.length < BOTS) {
    const numbers = Array.from({ length: AT_ONCE }, (_, index) => bots.length + index);
    const arrive = async (number) => {
      const bot = startBot(t, link, `Pupil ${number}`, NICENESS);
      bots.push(bot);
      const [x, z] = [3 * (number % 10) - 13, -3 * Math.floor(number / 10)];
      await bot.call("goTo", { position: [x + 0.5, 50, z + 0.5] });
    };
    await Promise.all(numbers.map(arrive));
  }
  const second = await blind.open(link);
  await untilStatus(second, (now) => now.complete);
  const everyone = [
    ...bots.map((bot) => () => bot.call("status")),
    ...[first, second].map((page) => () => game.status(page)),
  ];
  const counts = [];
  const pages = await Promise.all([first, second].map(game.status));
  const names = [...bots.keys()].map((number) => `Pupil ${number} (bot)`);
  names.push(...pages.map(({ player }) => player.name));
  for (const status of everyone) {
    // Short, so that a failure shows who is missing.
    const survey = async () => {
      const { player, peers } = await status();
      const seen = [player, ...peers].map(({ name }) => name);
      const lacks = names.filter((name) => !seen.includes(name));
      return {
        of: player.name,
        lists: peers.length,
        links: peers.filter(isConnected).length,
        lacks,
      };
    };
    counts.push((await until(survey, ({ lists }) => lists === BOTS + 1)).links);
  }
  t.diagnostic(`${Math.min(...counts)} to ${Math.max(...counts)} connections each`);
  assert.ok(Math.max(...counts) <= CONNECTIONS_MAX, `${counts}`);

  const { voxels } = await game.status(first);
  await Promise.all([
    ...bots.map(async (bot, number) => {
      const [x, z] = [3 * (number % 10) - 12, -3 * Math.floor(number / 10)];
      await bot.call("set", { at: [x, 50, z], voxel: game.BLUE + (number << 17) });
      await bot.call("say", { text: `${number} is done` });
    }),
    ...[first, second].map((page, x) => game.set(page, [x, 60, 0], game.RED)),
  ]);
  await until(
    () => game.call(first, "chat"),
    (lines) => lines.length === BOTS,
  );
  await untilStatus(first, (now) => now.voxels === voxels + BOTS + 2);
  // The first's digest is read anew each time, since a name may come later than its player's voxel.
  const untilAgreed = (status) =>
    until(
      async () => [(await status()).digest, (await game.status(first)).digest],
      ([theirs, firsts]) => theirs === firsts,
    );
  for (const status of everyone) await untilAgreed(status);

  await t.test("a player finds one of them, and goes there", async () => {
    const page = await drawing.open(link);
    await untilStatus(page, (now) => now.peers.length === BOTS + 2);
    await untilAgreed(() => game.status(page));
    await game.goTo(page, [0.5, 54, 9.5], { yaw: 0, pitch: -0.35 });
    await untilDrawn(page);
    await screenshot(page, "crowd");

    await game.untilText(page, "#players", /Pupil 9 \(bot\)\s+Follow\s+Pupil 10 /);
    await page.getByLabel("Find a player").fill("pupil 77");
    await game.untilText(page, "#players", /^Pupil 77 \(bot\)\s+Follow$/);
    await page.keyboard.press("Enter");
    await untilStatus(page, (now) => game.distance(now.player.position, [8.5, 50, -20.5]) < 6);
    await page.close();
  });

  // Each waits until its work is in a store, which for most is several hops away.
  await Promise.all(
    bots.map(async (bot, x) => {
      await bot.call("set", { at: [x, 200, 0], voxel: game.BLUE });
      await bot.finish();
    }),
  );
  await untilStatus(first, (now) => now.voxels === voxels + 2 * BOTS + 2);
});
