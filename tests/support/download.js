// Counts what a first visit downloads.

import { connect, createServer } from "node:net";
import { until } from "./game.js";
import { listen } from "./server.js";

export const DOWNLOAD_BYTES_MAX = 800_000;
const DRAWN = "/healthz?drawn";

/** Runs in the page. A look from outside could come late, and count what is fetched afterwards. */
function reportDrawn(path) {
  const observer = new MutationObserver(() => {
    if (!document.body?.classList.contains("drawn")) return;
    observer.disconnect();
    fetch(path).catch(() => {});
  });
  observer.observe(document, { subtree: true, attributeFilter: ["class"] });
}

/** Every byte that the server sends a new browser, headers included, until the app draws. */
export async function firstDownload(t, server, browser, host) {
  let [bytes, untilDrawn] = [0, 0];
  const counter = createServer((client) => {
    const upstream = connect(server.port, "127.0.0.1");
    upstream.on("data", (data) => {
      bytes += data.length;
    });
    client.on("data", (data) => {
      if (data.includes(`GET ${DRAWN} `)) untilDrawn = bytes;
    });
    upstream.on("error", () => client.destroy());
    client.on("error", () => upstream.destroy());
    client.pipe(upstream).pipe(client);
  });
  const machine = await browser.machine({ serviceWorkers: "allow" });
  await machine.context.addInitScript(reportDrawn, DRAWN);
  // A call of `window.cairn` would fetch code that a visitor does not.
  await machine.visit(await listen(t, counter, host));
  await until(() => untilDrawn);
  await machine.close();
  return untilDrawn;
}
