// Two tabs of one browser, with the server stopped.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import * as game from "../support/game.js";
import { countMagenta, untilDrawn } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";
import { listedLinks } from "../support/store.js";

const { status, until, untilText, untilTogether } = game;

for (const origin of ["url", "lanUrl"]) {
  const where = origin === "url" ? "on localhost" : "on plain HTTP";

  test(`a click in one tab changes the pixels of another, ${where}`, async (t) => {
    const { server, browser } = await setUp(t);
    const machine = await browser.machine({ viewport: WINDOW });
    const first = await machine.open(server[origin]);
    const second = await machine.open(server[origin]);
    await Promise.all([first, second].map(untilDrawn));
    // The palette's code comes with the pictures, and plain HTTP does not store it beforehand.
    await first.waitForSelector(".slot canvas");
    await server.stop();

    const [one, two] = await untilTogether([first, second], "tab");
    assert.equal(one.ringShared, origin === "url");
    assert.equal(two.player.name, `${one.player.name} 2`);
    assert.equal(one.peers[0].name, two.player.name);
    const apart = game.distance(one.player.position, two.player.position);
    assert.ok(apart > 1 && apart < 6, `the second tab appeared ${apart} away`);
    await untilText(second, "#status", /In sync\s+Local only\s+Saved/);
    await untilText(first, "#players", new RegExp(`${two.player.name}\\s*tab`));
    await game.untilStatus(second, ({ diagnostics }) => diagnostics.render?.avatars === 1);

    await first.keyboard.press("KeyC");
    await first.waitForSelector("#picker[open]");
    await first.locator("#colour").fill("#ff00ff");
    await first.keyboard.press("Escape");
    await second.keyboard.press("F2");
    const mouse = await game.play(first);
    await mouse.move(0, 130);
    await game.untilStatus(first, ({ player }) => player.look.pitch < -0.3);
    const magenta = (name) => countMagenta(second, name);
    assert.equal(await magenta(), 0);

    await mouse.click("right");
    await until(
      () => magenta("two-tabs"),
      (count) => count > 200,
    );
    await mouse.click("left");
    await until(magenta, (count) => count === 0);
    await untilTogether([first, second], "tab");

    await first.close();
    await game.untilStatus(second, (now) => now.diagnostics.render?.avatars === 0);
    assert.deepEqual((await status(second)).peers, []);
  });
}

test("two tabs opened at once in a new browser make one world", async (t) => {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine();
  const tabs = await Promise.all([machine.open(server.url), machine.open(server.url)]);
  assert.equal(tabs[0].url(), tabs[1].url());
  await game.set(tabs[0], [0, 60, 0], game.RED);
  await untilTogether(tabs, "tab");
  await until(
    () => Promise.all(tabs.map(status)),
    ([one, two]) => game.distance(one.player.position, two.player.position) > 1,
  );
});

test("tabs share a name, and the address opens the world that was last built in", async (t) => {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: WINDOW });
  const [first, second] = [await machine.open(server.url), await machine.open(server.url)];
  await game.rename(second, "Mason");
  await game.untilStatus(
    first,
    (now) => `${now.player.name},${now.peers[0]?.name}` === "Mason,Mason 2",
  );
  assert.equal(await second.getByLabel("Your name").inputValue(), "Mason");

  const elsewhere = await browser.open(server.url);
  await (await machine.open(await game.linkHere(elsewhere))).close();
  await game.set(first, [0, 60, 0], game.RED);
  const link = await game.link(first);
  await until(
    () => listedLinks(first),
    ([last]) => link.endsWith(last),
  );
  assert.equal((await machine.open(server.url)).url(), first.url());
});
