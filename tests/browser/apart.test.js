// What people do apart, and with clocks that are wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP } from "../support/browser.js";
import { DAY_MS, shiftClock } from "../support/clock.js";
import * as game from "../support/game.js";
import { countMagenta, screenshot, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, BLUE, MAGENTA, RED, button, call, fill, get, until, untilText, untilVoxel } = game;

async function leave(page) {
  await game.untilSaved(page);
  await page.close();
}

test("later work wins over busier work, whose builder is told and brings it back", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const [home, away] = [await browser.machine({ viewport: DESKTOP }), await blind.machine()];
  let busy = await home.open(server.url);
  const [url, link] = [busy.url(), await game.link(busy)];
  let late = await away.open(link);
  await game.rename(late, "Ada");
  await game.untilTogether([busy, late]);
  await leave(late);

  for (let x = 0; x < 20; x++) await game.set(busy, [x, 70, 0], BLUE);
  for (const voxel of [BLUE, AIR]) await fill(busy, [0, 50, 0], [9, 50, 9], voxel);
  await fill(busy, [300, 50, 0], [305, 53, 0], MAGENTA);
  await leave(busy);
  late = await away.open(link);
  await fill(late, [0, 50, 0], [2, 50, 0], RED);
  await fill(late, [300, 50, 0], [302, 53, 0], RED);
  busy = await home.open(url);
  await game.untilTogether([busy, late]);
  assert.deepEqual([await get(busy, [2, 50, 0]), await get(busy, [300, 50, 0])], [RED, RED]);

  await untilText(busy, "#covered", /Ada covered 12 voxels of your work, near 300, 50, 0/);
  await button(busy, /^Look/).click();
  await game.untilStatus(busy, ({ player }) => game.distance(player.position, [301, 51, 0]) < 20);
  await untilDrawn(busy);
  const before = await countMagenta(busy, "covered");
  await button(busy, /^Bring back/).click();
  await untilText(busy, "#toast", /^12 voxels brought back/);
  await untilVoxel(late, [300, 50, 0], MAGENTA);
  await busy.locator("#covered").waitFor({ state: "hidden" });
  await untilDrawn(busy);
  assert.ok((await countMagenta(busy)) > 1.5 * before);
  assert.deepEqual([await get(late, [2, 50, 0]), await call(late, "covered")], [RED, []]);
});

test("what a newcomer builds and says while waiting is the latest, and old chat is a click away", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const home = await blind.machine();
  let host = await home.open(server.url);
  const [url, link] = [host.url(), await game.link(host)];
  await game.rename(host, "Ada");
  await host.evaluate(() =>
    Promise.all(Array.from({ length: 450 }, (_, n) => cairn.say(`line ${n}`))),
  );
  await game.set(host, [0, 50, 0], BLUE);
  await leave(host);

  const page = await browser.open(link, { viewport: DESKTOP });
  await untilText(page, "#status", /Waiting/);
  await game.rename(page, "ada");
  await game.set(page, [0, 50, 0], RED);
  await call(page, "say", "Anyone here?");
  host = await home.open(url);
  await game.untilTogether([page, host]);
  assert.equal(await get(host, [0, 50, 0]), RED);
  const [first, last] = (await call(host, "chat")).slice(-2);
  assert.deepEqual([first.author.name, last.text], ["Ada", "Anyone here?"]);
  assert.match(last.author.name, /^ada #[0-9a-f]{4}$/);
  const [covered] = await until(
    () => call(host, "covered"),
    (all) => all.length === 1,
  );
  await call(host, "leaveCovered", covered.by.id);
  assert.deepEqual([covered.voxels, await call(host, "covered")], [1, []]);

  await game.untilStatus(page, ({ historyMissing }) => historyMissing === 0);
  await page.keyboard.press("Enter");
  const earlier = button(page, "Show earlier messages");
  for (const oldest of ["line 51", "line 0"]) {
    await earlier.click();
    await page.getByText(oldest, { exact: true }).waitFor();
  }
  await earlier.waitFor({ state: "hidden" });
  await screenshot(page, "chat-earlier");
  assert.equal((await call(page, "chat", { count: Infinity })).length, 451);
});

test("a clock that is a day or a decade wrong is named, and everyone builds on", async (t) => {
  const { server, blind } = await setUp(t);
  const odd = await blind.open(server.url);
  const link = await game.link(odd);
  const pages = [odd, await blind.open(link), await blind.open(link)];
  // Whoever has only the odd one for a neighbour cannot tell whose clock is wrong.
  await game.untilTogether(pages, "webrtc");
  let colour = RED;
  for (const [days, words] of [
    [3652, /clock is 10 years ahead of the others/],
    [1, /clock is 1 day ahead of the others/],
    [-1, /clock is 1 day behind the others/],
    [-3652, /clock is years behind/],
  ]) {
    await shiftClock(odd, days * DAY_MS);
    await untilText(odd, "#warnings", words);
    for (const page of [odd, pages[1], odd, pages[2]]) {
      await game.set(page, [0, 50, 0], ++colour);
      for (const each of pages) await untilVoxel(each, [0, 50, 0], colour);
    }
    assert.deepEqual(
      (await game.status(pages[1])).warnings.filter((it) => /clock/.test(it)),
      [],
    );
  }
  await shiftClock(odd, 0);
  await game.untilStatus(odd, ({ warnings }) => !/clock/.test(warnings));
});

test("the longest line and three of the largest floors leave a room going", async (t) => {
  const { server, blind } = await setUp(t);
  const page = await blind.open(server.url);
  const friend = await blind.open(await game.link(page));
  await game.untilTogether([page, friend]);
  await fill(page, [-1_000_000, 100, 0], [1_000_000, 100, 0], RED);
  for (const y of [200, 240, 280]) await fill(page, [0, y, 0], [4095, y, 4095], RED);
  const [{ voxels, warnings }] = await game.buildTogether([friend, page]);
  assert.deepEqual([voxels, warnings], [2_000_001 + 3 * 4096 ** 2 + 2, []]);
});
