// Real `cairn bot` processes among real pages.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startBot } from "../support/commands.js";
import * as game from "../support/game.js";
import { setUp } from "../support/set-up.js";

const BOTS = 8;
const ROUNDS = 60;

/** A fighter's move in a round, inside one region of 32³. Its fields are in a page's order. */
function move(fighter, round) {
  const spot = (salt) =>
    [7, 11, 13].map((prime, axis) => 68 + ((prime * (round + salt) + fighter * (axis + 3)) % 24));
  const [from, to, voxel] = [spot(0), spot(5), game.RED + fighter];
  return [
    ["fill", { from, to, voxel }],
    ["sphere", { centre: from, radius: 4, voxel: game.AIR }],
    ["line", { from, to, voxel }],
    ["undo", {}],
    ["paint", { centre: to, radius: 4, voxel }],
    ["walls", { from, to, voxel }],
  ][(round + fighter) % 6];
}

test("eight bots and two browsers fight over one region, and end with one world", async (t) => {
  const { server, blind } = await setUp(t, { flags: ["--no-relay"] });
  const first = await blind.open(server.url);
  const link = await game.link(first);
  const pages = [first, await blind.open(link)];
  const bots = Array.from({ length: BOTS }, (_, number) => startBot(t, link, `B${number}`));
  const fighters = [
    ...bots.map((bot) => bot.call),
    ...pages.map((page) => (op, fields = {}) => {
      return page.evaluate(([name, all]) => cairn[name](...all), [op, Object.values(fields)]);
    }),
  ];
  const untilAll = (isDone) =>
    game.until(
      () => Promise.all(fighters.map((call) => call("status"))),
      (all) => all.every((status) => isDone(status, all[0])),
    );
  // Ten are one more than a full mesh, so each may reach one other through the rest.
  const isDirect = ({ peers }) =>
    peers.length === BOTS + 1 && peers.filter(({ via }) => via === "webrtc").length >= BOTS;

  const listed = (await untilAll(isDirect)).at(-1).peers.filter(({ bot }) => bot);
  assert.deepEqual(
    listed.map(({ name }) => name).sort(),
    bots.map((_, number) => `B${number} (bot)`),
  );
  // The page's list follows the worker's next report.
  await game.until(
    () => first.locator("body").textContent(),
    (text) => /B7 \(bot\)/.test(text),
  );

  await Promise.all(
    fighters.map(async (call, fighter) => {
      for (let round = 0; round < ROUNDS; round++) await call(...move(fighter, round));
      await call("say", { text: `${fighter} is done` });
    }),
  );
  const [{ voxels }] = await untilAll(
    (status, { digest }) => status.synced && status.digest === digest && isDirect(status),
  );
  assert.ok(voxels > 1000 && voxels <= 32 ** 3, `${voxels} voxels`);
  assert.equal((await first.evaluate(() => cairn.chat())).length, BOTS + 2);

  // All leave at once, straight after a last edit. Each page must still get it.
  await Promise.all(
    bots.map(async (bot, x) => {
      await bot.call("set", { at: [x, 200, 0], voxel: game.BLUE });
      await bot.finish();
    }),
  );
  const [last] = await game.untilTogether(pages, "webrtc");
  assert.equal(last.voxels, voxels + BOTS);
});
