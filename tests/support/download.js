// Counts what a first visit downloads.

import { connect, createServer } from "node:net";
import { listen } from "./server.js";

export const DOWNLOAD_BYTES_MAX = 800_000;

/** Every byte that the server sends a new browser, headers included, until the app draws. */
export async function firstDownload(t, server, browser, host) {
  let bytes = 0;
  const counter = createServer((client) => {
    const upstream = connect(server.port, "127.0.0.1");
    upstream.on("data", (data) => {
      bytes += data.length;
    });
    upstream.on("error", () => client.destroy());
    client.on("error", () => upstream.destroy());
    client.pipe(upstream).pipe(client);
  });
  const machine = await browser.machine({ serviceWorkers: "allow" });
  // A call of `window.cairn` would fetch code that a visitor does not.
  const page = await machine.visit(await listen(t, counter, host));
  await page.locator("body.drawn").waitFor({ state: "attached" });
  const untilDrawn = bytes;
  await machine.close();
  return untilDrawn;
}
