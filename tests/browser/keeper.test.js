// A keeper holds a room for browsers, and a bot imports into it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import { command, keep, scratch } from "../support/commands.js";
import * as game from "../support/game.js";
import { screenshot, untilDrawn } from "../support/pixels.js";
import { ROOT } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const { RED, untilStatus } = game;
const CHURCH = join(ROOT, "../shared/vox/mikelovesrobots-mmmm/scene_church1.vox");

/** A real scene where there is one, or else a stepped pyramid that a page builds and exports. */
async function scene(t, browser, server) {
  if (existsSync(CHURCH)) return CHURCH;
  const machine = await browser.machine();
  const page = await machine.open(server.url);
  for (let y = 0; y < 40; y++) {
    await game.fill(page, [y, 40 + y, y], [99 - y, 40 + y, 99 - y], RED + 1500 * y);
  }
  const file = join(await scratch(t), "pyramid.vox");
  await command("export", await game.link(page), "--out", file);
  await machine.close();
  return file;
}

test("a browser sees an import, and a keeper hands it on, also after kill -9", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const file = await scene(t, blind, server);
  const { voxels } = await command("info", file);
  assert.ok(voxels > 100_000);
  const data = join(await scratch(t), "island");
  const { link } = await command("new", "--server", server.lanUrl, "--data", data, "--name", "島");
  let keeper = await keep(t, "--data", data);

  const machine = await browser.machine({ viewport: DESKTOP });
  const first = await machine.open(link);
  await untilStatus(first, ({ synced }) => synced);
  assert.equal((await command("import", file, "--link-file", join(data, "link"))).voxels, voxels);
  await untilStatus(first, (now) => now.voxels === voxels && now.synced);
  await untilDrawn(first);
  await screenshot(first, "keeper-import");
  await game.set(first, [0, 200, 0], RED);
  let { digest } = await game.status(first);
  await keeper.untilSaved(digest);
  await machine.close();

  for (const extra of [1, 2]) {
    const newcomer = await blind.machine();
    const page = await newcomer.open(link);
    const found = await untilStatus(page, ({ synced }) => synced);
    assert.deepEqual([found.digest, found.voxels], [digest, voxels + extra]);
    await untilStatus(page, ({ peers }) => peers.length === 0);
    await game.set(page, [extra, 200, 0], RED);
    ({ digest } = await game.status(page));
    await keeper.untilSaved(digest);
    await newcomer.close();
    await keeper.kill();
    keeper = await keep(t, "--data", data);
  }
});
