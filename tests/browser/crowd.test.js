// A class of real `cairn bot` processes and real pages, all at one address, with default flags.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BOTS, seat, seatClass, until, untilStatus } from "../support/crowd.js";
import * as game from "../support/game.js";
import { setUp } from "../support/set-up.js";

const CONNECTIONS_MAX = 12;

const isConnected = ({ via }) => via !== "indirect";

test("eighty bots and two browsers agree", async (t) => {
  const { server, blind } = await setUp(t);
  const first = await blind.open(server.url);
  const { link, bots } = await seatClass(t, first);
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
      const [x, y, z] = seat(number);
      await bot.call("set", { at: [x + 1, y, z], voxel: game.BLUE + (number << 17) });
      await bot.call("say", { text: `${number} is done` });
    }),
    ...[first, second].map((page, x) => game.set(page, [x, 60, 0], game.RED)),
  ]);
  await until(
    () => game.call(first, "chat"),
    (lines) => lines.length === BOTS,
  );
  await untilStatus(first, (now) => now.voxels === voxels + BOTS + 2);
  await until(
    async () => {
      const statuses = await Promise.all(everyone.map((status) => status()));
      return [...new Set(statuses.map(({ digest }) => digest))];
    },
    (digests) => digests.length === 1,
  );

  // Each waits until its work is in a store, which for most is several hops away.
  await Promise.all(
    bots.map(async (bot, x) => {
      await bot.call("set", { at: [x, 200, 0], voxel: game.BLUE });
      await bot.finish();
    }),
  );
  await untilStatus(first, (now) => now.voxels === voxels + 2 * BOTS + 2);
});
