// Three browser contexts over WebRTC, one of them joining a large world that is being edited.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as game from "../support/game.js";
import { setUp } from "../support/set-up.js";

/** 128 × 72 × 128 voxels of random kind and colour, one in sixteen of them air. */
async function buildNoise() {
  let state = 1;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state >>> 8;
  };
  let built = 0;
  for (let top = 64; top < 136; top += 8) {
    const writes = [];
    for (let y = top; y < top + 8; y++) {
      for (let z = 0; z < 128; z++) {
        for (let x = 0; x < 128; x++) {
          const voxel = next() >>> 20 ? (1 + (next() % 3)) * 2 ** 24 + next() : 0;
          built += Math.sign(voxel);
          writes.push(x, y, z, voxel);
        }
      }
    }
    await cairn.setMany(writes);
  }
  return built;
}

/** Rewrites the same four places until `stopEditing` is called, which gives the count. */
function keepEditing(voxel) {
  let isOn = true;
  const edits = (async () => {
    let count = 0;
    for (; isOn; count++) {
      const x = (count % 4) * 40;
      await cairn.fill([x, 100, x], [x + 2, 102, x + 2], count % 3 ? voxel + (count % 200) : 0);
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    return count;
  })();
  window.stopEditing = () => {
    isOn = false;
    return edits;
  };
}

/** Notes what arrives and what the bar shows, and builds nearby as soon as the bar is up. */
function watchJoin() {
  addEventListener("DOMContentLoaded", () => {
    const seen = { pages: [], bar: [], builtAt: null };
    window.seen = seen;
    cairn.on("change", ({ boxes }) => {
      const isPage = ({ from, to }) => to[0] - from[0] === 31 && to[2] - from[2] === 31;
      seen.pages.push(...boxes.filter(isPage).map(({ from }) => from));
    });
    const bar = document.getElementById("progress");
    new MutationObserver(async () => {
      if (!bar.checkVisibility() || seen.bar.push(bar.position) > 1) return;
      await cairn.set(126, 70, 126, 0x03abcdef);
      seen.builtAt = (await cairn.status()).progress;
    }).observe(bar, { attributes: true });
  });
}

for (const origin of ["localhost", "plain HTTP"]) {
  test(`a third peer joins a million voxels while two keep editing, on ${origin}`, async (t) => {
    const { server, browser } = await setUp(t, { flags: ["--no-relay"] });
    const machines = await Promise.all([0, 1, 2].map(() => browser.machine()));
    const creator = await machines[0].open(origin === "localhost" ? server.url : server.lanUrl);
    const isolation = await creator.evaluate(() => [isSecureContext, crossOriginIsolated]);
    assert.deepEqual(isolation, Array(2).fill(origin === "localhost"));
    // Facing away: drawing a million faces of noise in software is not what is tested.
    await game.goTo(creator, [150, 140, 150], { yaw: 3.9, pitch: 0.5 });
    const built = await creator.evaluate(buildNoise);
    assert.ok(built > 1_000_000);
    assert.equal((await game.status(creator)).voxels, built);

    const friend = await machines[1].open(await game.linkHere(creator));
    await game.untilTogether([creator, friend], "webrtc");
    await creator.evaluate(keepEditing, game.RED);
    await friend.evaluate(keepEditing, game.GLASS - 200);

    await machines[2].context.addInitScript(watchJoin);
    const joiner = await machines[2].open(await game.linkHere(creator));
    await game.untilStatus(joiner, ({ complete, peers }) => complete && peers.length === 2);
    const pages = [creator, friend, joiner];
    for (const editor of [creator, friend]) {
      assert.ok((await editor.evaluate(() => window.stopEditing())) > 4);
    }

    const all = await game.untilTogether(pages, "webrtc");
    assert.ok(all.every(({ voxels }) => voxels === all[0].voxels && voxels > 1_000_000));
    const samples = await Promise.all(
      pages.map((page) =>
        page.evaluate(() => {
          const places = Array.from({ length: 1000 }, (_, n) => [n % 128, 64 + (n % 71), n % 127]);
          places.push(...[0, 40, 80, 120].map((x) => [x, 100, x]));
          return Promise.all(places.map((place) => cairn.get(...place)));
        }),
      ),
    );
    assert.deepEqual(samples, [samples[0], samples[0], samples[0]]);
    assert.ok(new Set(samples[2]).size > 900);

    const seen = await joiner.evaluate(() => window.seen);
    assert.ok(seen.bar.some((position) => position > 0 && position < 1));
    assert.ok(seen.builtAt.done < seen.builtAt.total, "the joiner built during the snapshot");
    assert.equal(await game.get(creator, [126, 70, 126]), 0x03abcdef);
    const here = all[2].player.position;
    assert.ok(game.distance(here, all[0].player.position) < 10);
    const [first, last] = [seen.pages[0], seen.pages.at(-1)].map((at) => game.distance(at, here));
    assert.ok(first < 100 && last > 200, `pages came from ${first} to ${last} away`);
    await joiner.waitForSelector("#joining", { state: "hidden" });
  });
}
