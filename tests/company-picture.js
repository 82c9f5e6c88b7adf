// Takes docs/company.png: a claim and some chat, seen by the claim's owner.
//
//   ./dev build && ./dev isolated node tests/company-picture.js

import { test } from "node:test";
import { launch, NO_DRAWING } from "./support/browser.js";
import * as game from "./support/game.js";
import { untilDrawn } from "./support/pixels.js";
import { serve } from "./support/server.js";

test("the picture of company", async (t) => {
  const [server, ours, theirs] = await Promise.all([
    serve(t),
    launch(t),
    launch(t, { args: NO_DRAWING }),
  ]);
  const page = await (await ours.machine({ viewport: { width: 900, height: 500 } })).open(
    server.url,
  );
  const friend = await (await theirs.machine()).open(await game.link(page));
  await game.fill(page, [-14, 149, -14], [14, 149, 14], 0x0176a84f);
  await page.evaluate(() => cairn.walls([-2, 150, -2], [2, 152, 2], 0x01f0e6d2));
  await page.evaluate(() => cairn.claim([-4, 150, -4], [4, 155, 4]));
  await game.goTo(friend, [6, 150, 3], { yaw: 2.6, pitch: 0 });
  await game.play(page);
  await game.goTo(page, [6, 156, 17], { yaw: 0.72, pitch: -0.3 });
  await game.untilTogether([page, friend]);
  await untilDrawn(page);
  await friend.evaluate(() => cairn.say("Can I do the roof?"));
  await game.untilText(page, "#chat-recent", /roof/);
  await page.evaluate(() => cairn.say("Ναι! I'll add you to the claim."));
  await page.keyboard.press("Enter");
  await game.untilText(page, "#chat-log", /claim/);
  await page.screenshot({ path: new URL("../docs/company.png", import.meta.url).pathname });
});
