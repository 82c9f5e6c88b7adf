// Takes the pictures in docs/players.
//
//   ./dev build && cargo build --examples && ./dev isolated node tests/pictures.js

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { launch, NO_DRAWING, withSettings } from "./support/browser.js";
import { buildCastle } from "./support/castle.js";
import * as game from "./support/game.js";
import { buildHamlet } from "./support/hamlet.js";
import { untilDrawn } from "./support/pixels.js";
import { serve, TARGET } from "./support/server.js";

/** With a player's usual settings, where the tests leave out far terrain. */
async function openAsGpu(browser, url, viewport) {
  const machine = await browser.machine({ viewport, ...withSettings(url, {}) });
  // The app turns its quality down for a software renderer. This shows what a GPU gets.
  await machine.context.route("**/worker.js*", async (route) => {
    const response = await route.fetch();
    const asGpu = `const { getParameter } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.getParameter = function (name) {
        return name === 0x9246 ? "GPU" : getParameter.call(this, name);
      };`;
    await route.fulfill({ response, body: asGpu + (await response.text()) });
  });
  return machine.open(url);
}

const save = (page, name) =>
  page.screenshot({ path: new URL(`../docs/players/${name}.png`, import.meta.url).pathname });

test("three browsers in one room, seen from the first", async (t) => {
  const [server, ours, theirs] = await Promise.all([
    serve(t),
    launch(t),
    launch(t, { args: NO_DRAWING }),
  ]);
  const page = await openAsGpu(ours, server.url, { width: 1280, height: 720 });
  await page.evaluate(buildHamlet);
  await game.rename(page, "Ada");
  await page.getByLabel("The world's name").fill("Lantern Hill");
  await page.keyboard.press("Enter");

  const pages = [page];
  for (const [feet, yaw] of [
    [[4.6, 8, 3.2], 2.5],
    [[0.2, 8, 2.2], 3.5],
  ]) {
    pages.push(await (await theirs.machine()).open(await game.link(page)));
    await game.goTo(pages.at(-1), feet, { yaw, pitch: 0.1 });
  }
  await game.play(page);
  await game.call(page, "setTime", 17.9);
  await game.goTo(page, [-1.5, 9.2, 10.5], { yaw: -0.25, pitch: 0.17 });
  await game.untilStatus(page, ({ diagnostics }) => diagnostics.render?.avatars === 2);
  async function take(name) {
    await game.untilTogether(pages, "webrtc");
    await untilDrawn(page);
    await game.untilText(page, "#status", /In sync\s+Saved/);
    await save(page, name);
  }
  await take("screenshot");

  const [, friend, vandal] = pages;
  await game.call(page, "setTime", 15);
  await page.setViewportSize({ width: 900, height: 540 });
  await game.goTo(page, [1, 13, 12], { yaw: -0.4, pitch: -0.15 });
  await game.fill(vandal, [0, 8, -8], [7, 20, -3], game.AIR);
  await page.keyboard.press("Semicolon");
  await page.evaluate(() => document.exitPointerLock());
  await game.untilText(page, "#revert-player", /\(1 action\)/);
  const options = await page.locator("#revert-player option").allInnerTexts();
  await page.locator("#revert-player").selectOption(options.find((text) => /\(1 /.test(text)));
  await page.locator("#revert-preview").click();
  await game.untilText(page, "#past", /preview/);
  await take("history");
  await page.locator("#revert-confirm").click();
  await page.locator("#history-button").click();
  await page.waitForSelector("#toast");
  await page.waitForSelector("#toast", { state: "hidden" });

  await game.goTo(page, [-3, 13, 14], { yaw: -0.15, pitch: -0.1 });
  await page.evaluate(() => cairn.claim([0, 8, -15], [16, 23, -3]));
  await friend.evaluate(() => cairn.say("Can I do the chimney? 🧱"));
  await game.untilText(page, "#chat-recent", /chimney/);
  await page.evaluate(() => cairn.say("Ναι! 好的, I'll add you to the claim."));
  await page.keyboard.press("Enter");
  await game.untilText(page, "#chat-log", /claim/);
  await take("chat");

  await page.keyboard.press("Escape");
  await Promise.all([game.rename(friend, "Ben"), game.rename(vandal, "Gus")]);
  await game.choose(page, "Members");
  await game.button(page.locator("#members-list li", { hasText: "Gus" }), /Remove/).click();
  await page.getByLabel("Revert their work").check();
  await save(page, "members");
});

test("the castle", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launch(t)]);
  const page = await openAsGpu(browser, server.url, { width: 1100, height: 640 });
  await game.choose(page, "Menu");
  await game.leaveBy(page, () => game.button(page, "New flat world").click());
  await game.rename(page, "Ada");
  const names = { tower: "castle-tower", gable: "tools", arch: "castle-arch" };
  const take = (name) => untilDrawn(page).then(() => save(page, name));
  await buildCastle(
    page,
    await game.call(page, "heightAt", 0, 0),
    (part) => names[part] && take(names[part]),
  );
  await page.mouse.move(500, 10);
  await page.keyboard.press("F2");
  await page.waitForSelector("#toast");
  await page.waitForSelector("#toast", { state: "hidden" });
  await take("castle");
});

test("every material", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launch(t)]);
  const page = await openAsGpu(browser, server.url, { width: 1000, height: 360 });
  const names =
    `planks log timber crate books thatch stone cobble mossy masonry polished carved slate
    marble sandstone ore crystal plain brick tiles shingles plaster clay glazed wool metal
    grass dirt sand gravel snow leaves glass ice water lamp lava`.split(/\s+/);
  await game.fill(page, [-30, 59, -20], [56, 59, 12], "grass");
  for (const [index, name] of names.entries()) {
    const [x, y] = [(index % 13) * 2, 60 + Math.floor(index / 13) * 2];
    await game.fill(page, [x, y, 0], [x + 1, y + 1, 0], `cairn:${name}`);
  }
  await game.hideControls(page);
  await game.goTo(page, [13, 61.4, 8], { yaw: 0, pitch: 0 });
  await untilDrawn(page);
  await save(page, "materials");
});

test("the example bots' work", async (t) => {
  const [server, browser] = await Promise.all([serve(t), launch(t)]);
  const page = await openAsGpu(browser, server.url, { width: 1000, height: 580 });
  await game.choose(page, "Menu");
  await game.leaveBy(page, () => page.click("#new-flat"));
  await game.untilUncovered(page);
  await game.rename(page, "Ada");
  await game.play(page);
  const [link, [x, y, z]] = [await game.link(page), (await game.status(page)).player.position];
  function start(example, ...words) {
    const bot = spawn(join(TARGET, "debug/examples", example), [link, ...words]);
    t.after(() => bot.kill());
    return bot;
  }
  const untilSaid = (pattern, count = 1) =>
    game.until(
      () => game.call(page, "chat"),
      (lines) => lines.filter(({ text }) => pattern.test(text)).length === count,
    );

  await once(start("maze", "6"), "exit");
  start("genie");
  await untilSaid(/Ask me/);
  const wishes = [
    ["a big rainbow", [x + 9, y, z - 16]],
    ["a tower", [x - 12, y, z - 10]],
    ["a pink tree", [x + 26, y, z + 2]],
  ];
  for (const [index, [wish, feet]] of wishes.entries()) {
    await game.goTo(page, feet, { yaw: 0, pitch: 0 });
    await untilDrawn(page);
    await game.call(page, "say", wish);
    await untilSaid(/As you wish/, index + 1);
  }
  await game.goTo(page, [x + 8, y + 15, z + 8], { yaw: 0, pitch: -0.38 });
  // The late frames have made the picture coarser by now, and a new page starts at its best.
  await page.reload();
  await game.untilUncovered(page);
  await game.untilStatus(page, ({ diagnostics }) => diagnostics.render?.avatars === 1);
  await game.play(page);
  await untilDrawn(page);
  await save(page, "bots");
});

test("a friend's towers, from a peak 3,000 voxels away", async (t) => {
  const [server, ours, theirs] = await Promise.all([
    serve(t),
    launch(t),
    launch(t, { args: NO_DRAWING }),
  ]);
  const page = await openAsGpu(ours, server.url, { width: 1280, height: 720 });
  await game.choose(page, "Menu");
  await game.leaveBy(page, () => page.click("#new-highlands"));
  await game.untilUncovered(page);
  const friend = await theirs.open(await game.linkHere(page));
  await game.untilTogether([page, friend]);

  const heightAt = (x, z) => game.call(friend, "heightAt", x, z);
  let peak = [0, 0, 0];
  for (let x = -400; x <= 400; x += 40) {
    for (let z = -1000; z <= -600; z += 40) {
      const y = await heightAt(x, z);
      if (y > peak[1]) peak = [x, y, z];
    }
  }
  const z = peak[2] + 3000;
  for (const [aside, width] of [
    [0, 30],
    [400, 3],
  ]) {
    const x = peak[0] + aside;
    const y = await heightAt(x, z);
    await game.fill(friend, [x, y - 10, z], [x + width, y + 300, z + width], "bricks");
    await game.fill(friend, [x, y + 301, z], [x + width, y + 310, z + width], game.LAMP);
  }
  await game.fill(friend, [peak[0] - 600, 420, z], [peak[0] - 460, 440, z + 60], "bricks");
  await game.untilTogether([page, friend]);
  await friend.close();
  await game.goTo(page, [peak[0], peak[1] + 8, peak[2]], { yaw: Math.PI, pitch: -0.15 });
  await game.untilSaved(page);
  // Late frames have made the picture coarser by now, and a new page starts at its best.
  await page.reload();
  await game.hideControls(page);
  await untilDrawn(page);
  await save(page, "horizon");
});
