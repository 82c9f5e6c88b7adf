// What is really on the screen.

import { mkdir, writeFile } from "node:fs/promises";
import { PNG } from "pngjs";
import { untilStatus } from "./game.js";

const output = new URL("../output/", import.meta.url);

/** A screenshot as `{ width, height, data }`. With a name, it is kept in tests/output. */
export async function screenshot(target, name) {
  const bytes = await target.screenshot();
  if (name) {
    await mkdir(output, { recursive: true });
    await writeFile(new URL(`${name}.png`, output), bytes);
  }
  return PNG.sync.read(bytes);
}

/** How many pixels of a screenshot `isWanted(red, green, blue)` holds for. */
export async function countPixels(page, isWanted, name) {
  const { data } = await screenshot(page, name);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (isWanted(data[at], data[at + 1], data[at + 2])) count += 1;
  }
  return count;
}

/** How many pixels are magenta, in sun or shade. No ground, sky or player has that colour. */
export function countMagenta(page, name) {
  return countPixels(page, (red, green, blue) => red > 110 && blue > 110 && green < 50, name);
}

/** The same through haze, and by day. No blossom or flower is as far from green. */
export function countFarMagenta(page, name) {
  return countPixels(page, (red, green, blue) => red > green + 60 && blue > green + 70, name);
}

/**
 * Waits until the whole view has been meshed and drawn. The renderer's last heartbeat, and one on
 * its way, may be from before the last change, so it must stay idle for two more.
 */
export function untilDrawn(page) {
  let idleSince = null;
  return untilStatus(page, ({ diagnostics: { meshesPending, render, renderHeartbeats } }) => {
    const isIdle =
      meshesPending === 0 && render?.regionsDrawn + render?.farQuadsDrawn > 0 && render.isIdle;
    idleSince = isIdle ? (idleSince ?? renderHeartbeats) : null;
    return isIdle && renderHeartbeats >= idleSince + 2;
  });
}
