// The size of the app, as a browser fetches it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WINDOW } from "../support/browser.js";
import { DOWNLOAD_BYTES_MAX, firstDownload } from "../support/download.js";
import { untilText } from "../support/game.js";
import { LAN_HOST } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const skip = process.env.CARGO_PROFILE_WASM_LTO === "off" && "this is not the build that ships";

test("a first visit downloads at most 800 KB before its first frame", { skip }, async (t) => {
  const { server, browser } = await setUp(t);
  // Browsers ask for brotli only of a secure origin.
  for (const [coding, host] of Object.entries({ brotli: "127.0.0.1", gzip: LAN_HOST })) {
    const bytes = await firstDownload(t, server, browser, host);
    t.diagnostic(`${bytes} bytes with ${coding}`);
    assert.ok(bytes > 100_000, `only ${bytes} bytes were counted`);
    assert.ok(bytes <= DOWNLOAD_BYTES_MAX, `${bytes} bytes with ${coding}`);
  }
});

test("the menu says if its code does not come, and tries again", async (t) => {
  const { server, browser } = await setUp(t);
  const machine = await browser.machine({ viewport: WINDOW });
  let isServed = false;
  await machine.context.route(/later\.wasm/, (it) => (isServed ? it.continue() : it.abort()));
  const page = await machine.open(server.url);
  await page.keyboard.press("m");
  await untilText(page, "#toast", /did not load: check the connection/);
  isServed = true;
  await page.keyboard.press("m");
  await page.getByRole("dialog", { name: "Menu" }).waitFor();
});

test("that code also comes unasked, so the menu outlasts the server", async (t) => {
  const { server, browser } = await setUp(t);
  const page = await (await browser.machine({ viewport: WINDOW })).visit(server.lanUrl);
  await (await page.waitForResponse(/later\.wasm/)).finished();
  await server.stop();
  await page.keyboard.press("m");
  await page.getByRole("dialog", { name: "Menu" }).waitFor();
});
