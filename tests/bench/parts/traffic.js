// @ts-check
// What a first visit downloads, and what two players cost while they do nothing.

import { setTimeout as pause } from "node:timers/promises";
import { launch } from "../../support/browser.js";
import { firstDownload } from "../../support/download.js";
import { linkHere, status, untilTogether } from "../../support/game.js";
import { LAN_HOST, serve } from "../../support/server.js";
import { untilQuiet } from "../pages.js";

const IDLE_SECONDS = 10;

/** @param {import("../measure.js").Scope} scope */
export async function traffic(scope) {
  const [server, browser] = await Promise.all([serve(scope), launch(scope)]);
  const downloads = {
    "download.brotliBytes": await firstDownload(scope, server, browser, "127.0.0.1"),
    "download.gzipBytes": await firstDownload(scope, server, browser, LAN_HOST),
  };

  const host = await (await browser.machine()).open(server.url);
  const pages = [host, await (await browser.machine()).open(await linkHere(host))];
  await untilTogether(pages, "webrtc");
  await Promise.all(pages.map(untilQuiet));
  const totals = async () => {
    const [ours, theirs] = await Promise.all(pages.map(status));
    const redraws = ours.diagnostics.render.frames + theirs.diagnostics.render.frames;
    return { redraws, bytes: ours.peers[0].bytesSent + theirs.peers[0].bytesSent };
  };
  const before = await totals();
  await pause(IDLE_SECONDS * 1000);
  const after = await totals();
  return {
    ...downloads,
    "idle.redraws": after.redraws - before.redraws,
    "idle.bytesASecond": (after.bytes - before.bytes) / IDLE_SECONDS,
  };
}
