// Every panel, in a crowded room, on screens from a small phone's to a desktop's.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import * as game from "../support/game.js";
import { layoutFaults } from "../support/layout.js";
import { screenshot } from "../support/pixels.js";
import { BINARY } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const PHONES = ["320x568", "390x664", "568x320", "750x342", "802x293"];
const DESKTOPS = ["640x480", "800x500", "1280x720"];
const SIDES = ["Tools", "History", "Help", "More", "Players", "Diagnostics"];
const DIALOGS = ["Chat", "Places", "Claims", "Palette", "Menu", "Share", "Members", "Board", "Map"];
const LONG = "Bartholomew Featherstonehaugh the Third";
const TWO_LINES = "Come and see the tower by the lake when you can";

async function crowd(t, options) {
  const { server, browser } = await setUp(t);
  const page = await browser.open(server.url, options);
  await game.enter(page, "The world's name", LONG);
  for (let number = 0; number < 11; number++) {
    const words = ["bot", await game.link(page), "--name", `${number} ${LONG}`, "--relay-only"];
    const bot = spawn(BINARY, words, { stdio: ["pipe", "ignore", "inherit"] });
    t.after(() => bot.kill("SIGKILL"));
    const [from, to] = [0, 1].map((rise) => [number, 90 + rise, 0]);
    const lines = [
      { op: "goTo", position: [number * 3, 60, 400] },
      { op: "savePlace", name: `${number} ${LONG}` },
      { op: "fill", from, to, voxel: 0 },
      { op: "claim", from, to },
    ];
    bot.stdin.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  }
  await game.until(async () => (await game.call(page, "claims")).length === 11);
  await game.call(page, "claim", [0, 95, 0], [9, 99, 9]);
  await page.keyboard.press("KeyQ");
  return page;
}

/** The banner of the past, which hides the hotbar, or else that of a world that has moved. */
async function showBanner(page, isPast) {
  await page.evaluate(async (isPast) => {
    const key = `cairn/1/moved/${JSON.parse(localStorage["cairn/1/room in use"])}/new`;
    localStorage[key] = isPast ? "" : JSON.stringify(await cairn.link());
    dispatchEvent(new Event("storage"));
    await (isPast ? cairn.showPast(1) : cairn.showPast());
  }, isPast);
  await page.waitForSelector("#past", { state: isPast ? "visible" : "hidden" });
  assert.equal(await page.isHidden("#moved"), isPast);
}

async function faultsAt(page, size) {
  const [width, height] = size.split("x").map(Number);
  await page.setViewportSize({ width, height });
  const faults = [];
  for (const panel of ["none", ...SIDES, ...DIALOGS]) {
    if (panel === "Players" && width >= 760 && height >= 440) continue;
    await showBanner(page, panel === "History");
    await game.call(page, "say", TWO_LINES);
    await page.locator("#chat-recent p").last().waitFor();
    if (panel !== "none") await game.choose(page, panel);
    const isDialog = DIALOGS.includes(panel);
    if (panel !== "none") await page.waitForSelector(isDialog ? "dialog[open]" : ".side.open");
    const ready = {
      Menu: ".world",
      Palette: "#blocks canvas",
      Members: "#members-list li",
      History: "#recent-list li",
      Diagnostics: ".gauge",
    }[panel];
    if (ready) await page.locator(ready).first().waitFor();
    await screenshot(page, `layout-${size}-${panel}`);
    await page.evaluate(() =>
      document.querySelector("dialog[open] details")?.toggleAttribute("open", true),
    );
    faults.push(...(await layoutFaults(page)).map((fault) => `${size}, ${panel}: ${fault}`));
    const middle = await page.evaluate(
      () => document.elementFromPoint(innerWidth / 2, innerHeight / 2).closest(".side")?.id,
    );
    if (middle) faults.push(`${size}: ${middle} covers the crosshair`);
    await page.keyboard.press("Escape");
    await page.waitForSelector("dialog[open], .side.open", { state: "detached" });
  }
  return faults;
}

for (const [device, sizes] of Object.entries({ phone: PHONES, desktop: DESKTOPS })) {
  test(`on a ${device} every control can be reached, and no text is covered or clipped`, async (t) => {
    const isPhone = device === "phone";
    const page = await crowd(t, {
      hasTouch: isPhone,
      isMobile: isPhone,
      viewport: { width: 600, height: 400 },
    });
    const faults = [];
    for (const size of sizes) faults.push(...(await faultsAt(page, size)));
    assert.deepEqual([...new Set(faults)], []);
  });
}

test("a dialog keeps above an on-screen keyboard, and no field is small enough to zoom", async (t) => {
  const { server, browser } = await setUp(t);
  const viewport = { width: 390, height: 664 };
  const page = await browser.open(server.url, { viewport, hasTouch: true, isMobile: true });
  for (let line = 0; line < 30; line++) await game.call(page, "say", TWO_LINES);
  await game.choose(page, "Chat");
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 330 });
    visualViewport.dispatchEvent(new Event("resize"));
  });
  assert.deepEqual(await layoutFaults(page), []);
  const sizes = await page.$$eval("input, select, textarea", (all) =>
    all.map((it) => getComputedStyle(it).fontSize),
  );
  assert.deepEqual(new Set(sizes), new Set(["16px"]));

  await page.evaluate(
    () => Object.assign(document.querySelector("#chat").style, { bottom: 0 }).bottom,
  );
  assert.match(`${await layoutFaults(page)}`, /off screen/, "the check can fail");
});
