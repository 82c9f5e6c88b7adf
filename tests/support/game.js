// Waiting for, reading and playing a page.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

export const AIR = 0;
export const RED = 0x01ff0000;
export const BLUE = 0x010000ff;
export const GREY = 0x01808080;
export const MAGENTA = 0x01ff00ff;
export const GLASS = 0x0288ccff;
export const LAMP = 0x03ffcc66;

/** Generous: it is here to end a hang, not to measure speed. */
const PATIENCE_MS = 60_000;

/**
 * Reads until `isDone` holds, and returns what it read. A time-out shows the last reading.
 * @template T
 * @param {() => T | Promise<T>} read
 * @param {(value: T) => unknown} [isDone]
 */
export async function until(read, isDone = Boolean, pauseMs = 40, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const value = await read();
    if (isDone(value)) return value;
    assert.ok(Date.now() < deadline, `never true: ${isDone}\nof ${JSON.stringify(value)}`);
    await pause(pauseMs);
  }
}

export const status = (page) => page.evaluate(() => cairn.status());
export const link = (page, options) => page.evaluate((given) => cairn.link(given), options);
/** The link under the page's own address, where Share may know of a better one. */
export const linkHere = async (page) =>
  (await link(page)).replace(/^[^?]*/, page.url().split("?")[0]);
export const get = (page, at) => page.evaluate((given) => cairn.get(...given), at);
export const set = (page, at, voxel) => page.evaluate((all) => cairn.set(...all), [...at, voxel]);
export const fill = (page, ...args) => page.evaluate((given) => cairn.fill(...given), args);
export const goTo = (page, ...args) => page.evaluate((given) => cairn.goTo(...given), args);

export const call = (page, method, ...given) =>
  page.evaluate(([name, all]) => cairn[name](...all), [method, given]);

/** A button, by its whole name or a pattern. */
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Fills in a field, and presses Enter. */
export async function enter(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
}

/** Clicks one of the page's own buttons, by way of More if it is not in sight. */
export async function choose(page, name) {
  await untilUncovered(page);
  const wanted = button(page.locator("main"), name);
  if (!(await wanted.isVisible())) await button(page, "More").click();
  await wanted.click();
}

/** Waits for the menu's list of worlds, which comes later and moves the rest. */
export const untilMenu = (page) => page.locator(".world").first().waitFor();

export async function openMenu(page) {
  await choose(page, "Menu");
  await untilMenu(page);
}

/** Does something that opens another page in this tab, and waits for that. */
export const leaveBy = (page, act) => Promise.all([page.waitForEvent("load"), act()]);

/** Gives the player a name, in the list of players. */
export async function rename(page, name) {
  await untilUncovered(page);
  const isFolded = await page.isHidden("#player-name");
  // Not by the mouse, since a browser that does not draw has a notice over its buttons.
  if (isFolded) await page.dispatchEvent("#people-button", "click");
  await page.fill("#player-name", name);
  await page.keyboard.press("Enter");
  if (isFolded) await page.keyboard.press("Escape");
}

export const untilStatus = (page, isDone) => until(() => status(page), isDone);
export const untilSaved = (page) => untilStatus(page, (now) => now.saved);

export function untilVoxel(page, at, voxel) {
  return until(
    () => get(page, at),
    (found) => found === voxel,
  );
}

export function untilText(page, selector, pattern) {
  return until(
    async () => (await page.locator(selector).innerText()).replaceAll("\u00a0", " "),
    (text) => pattern.test(text),
  );
}

/** Waits until every page has the others as peers, by `via` if given, and the same world. */
export function untilTogether(pages, via) {
  const isReached = (peer) => !via || peer.via === via;
  return until(
    () => Promise.all(pages.map(status)),
    (all) =>
      all.every(
        ({ synced, digest, peers }) =>
          synced &&
          digest === all[0].digest &&
          peers.length === pages.length - 1 &&
          peers.every(isReached),
      ),
  );
}

/** Scripts are answered a moment before the splash goes, and until then it takes the clicks. */
export const untilUncovered = (page) => page.waitForSelector("#splash", { state: "hidden" });

/** Leaves only the view, for a picture. The note on how to undo that must go too. */
export async function hideControls(page) {
  await untilUncovered(page);
  await page.keyboard.press("F2");
  await page.waitForSelector("#toast", { state: "hidden" });
}

/** Takes the mouse with a real click. Returns it, held at one spot of the page. */
export async function play(page) {
  const { width, height } = page.viewportSize();
  const spot = { x: width / 2, y: height / 2 };
  await page.bringToFront();
  await untilUncovered(page);
  await page.mouse.click(spot.x, spot.y);
  await until(() => page.evaluate(() => document.pointerLockElement !== null));
  return {
    // Both halves are sent at once, or a busy machine would make a long press of it.
    click: (button) => Promise.all([page.mouse.down({ button }), page.mouse.up({ button })]),
    move(right, down) {
      spot.x += right;
      spot.y += down;
      return page.mouse.move(spot.x, spot.y);
    },
  };
}

/** A grey floor in the sky, clear of any ground, whose top is at y = 50. */
export const buildFloor = (page) => fill(page, [-12, 49, -12], [12, 49, 12], GREY);

export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** Reloads a page to learn its room's id, which only the signaling socket shows. */
export async function roomOf(page) {
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.reload()]);
  return socket.url().match(/signal\/(\w+)/)[1];
}

/** Has each page build a voxel, and waits until all hold the same world with all of those. */
export async function buildTogether(pages, via) {
  const z = Math.floor(Math.random() * 2 ** 20);
  await Promise.all(pages.map((page, x) => set(page, [x, 90, z], RED + x)));
  for (const page of pages) {
    for (const x of pages.keys()) await untilVoxel(page, [x, 90, z], RED + x);
  }
  return untilTogether(pages, via);
}

/** A page's "world" or "render" worker. */
export async function worker(page, name) {
  for (const candidate of page.workers()) {
    if ((await candidate.evaluate(() => self.name)) === name) return candidate;
  }
  assert.fail(`there is no ${name} worker`);
}

/** Has a worker stop without a word, and waits until it has. */
export async function stopWorker(page, name) {
  const dying = await worker(page, name);
  await Promise.all([
    dying.waitForEvent("close"),
    dying.evaluate(() => void setTimeout(() => self.close())),
  ]);
}
