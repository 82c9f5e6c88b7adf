// @ts-check
// Opening a y-webrtc room, timed as a Cairn link is.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { launch } from "../../support/browser.js";
import { listen } from "../../support/server.js";
import { median, writesOf } from "../measure.js";
import { ROUNDS, SMALL_WORLDS } from "./opening.js";

/** @import { Figures, Scope } from "../measure.js" */

const PEERS = fileURLToPath(new URL("../peers", import.meta.url));
/** Free, since the network is private. */
const SIGNALING_PORT = "4444";

/** @param {Scope} scope */
async function serveRooms(scope) {
  const signaling = spawn(process.execPath, ["node_modules/y-webrtc/bin/server.js"], {
    cwd: PEERS,
    env: { PORT: SIGNALING_PORT },
  });
  scope.after(() => signaling.kill());
  await once(signaling.stdout, "data");

  const flags = ["--bundle", "--minify", "--format=esm"];
  const script = execFileSync("node_modules/.bin/esbuild", ["y-webrtc-page.js", ...flags], {
    cwd: PEERS,
  });
  const writes = writesOf("study");
  const site = createServer(({ url = "" }, response) => {
    const [path, query] = url.split("?");
    const [type, body] = {
      "/page.js": ["text/javascript", script],
      "/writes": ["application/json", `[${writes.subarray(0, 4 * Number(query))}]`],
    }[path] ?? ["text/html", '<script type="module" src="page.js"></script>'];
    response.writeHead(200, { "Content-Type": String(type) }).end(body);
  });
  return `${await listen(scope, site, "127.0.0.1")}?signaling=ws://127.0.0.1:${SIGNALING_PORT}`;
}

/** @param {Scope} scope */
export async function yWebrtc(scope) {
  const [url, browser] = await Promise.all([serveRooms(scope), launch(scope)]);
  /** @type {Figures} */
  const figures = {};
  for (const voxels of SMALL_WORLDS) {
    /** @type {(role: string, room: number) => Promise<{ ms: number | null, close(): unknown }>} */
    const open = async (role, room) => {
      const machine = await browser.machine();
      const page = await machine.visit(
        `${url}&room=${voxels}-${room}&voxels=${voxels}&role=${role}`,
      );
      await page.waitForFunction(() => "held" in self);
      return { ms: await page.evaluate(() => self.held), close: machine.close };
    };
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const pair = [await open("host", round), await open("joiner", round)];
      for (const { close } of pair) await close();
      if (pair[1].ms !== null) times.push(pair[1].ms);
    }
    figures[`yWebrtc.${voxels}.synced`] = times.length;
    if (times.length > 0) figures[`yWebrtc.${voxels}.ms`] = median(times);
  }
  return figures;
}
