// @ts-check
// `./dev bench [PART…] [--write]` runs parts, keeps their figures, and shows all that are kept.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RESULTS } from "./measure.js";
import { blocks } from "./parts/blocks.js";
import { brush } from "./parts/brush.js";
import { frames } from "./parts/frames.js";
import { horizon } from "./parts/horizon.js";
import { keepers, tabs } from "./parts/large.js";
import { latency } from "./parts/latency.js";
import { libraries } from "./parts/libraries.js";
import { applying, crowd, farTerrain, meshing, replica, timeline } from "./parts/native.js";
import { opening } from "./parts/opening.js";
import { tasks } from "./parts/tasks.js";
import { traffic } from "./parts/traffic.js";
import { yWebrtc } from "./parts/y-webrtc.js";
import { print, writePage } from "./report.js";

/** @import { Figures, Scope } from "./measure.js" */

/** @type {Record<string, (scope: Scope) => Promise<Figures>>} */
const PARTS = {
  workloads: replica("files"),
  joining: replica("joining"),
  scale: replica("scale"),
  applying,
  crowd,
  timeline,
  meshing,
  far: farTerrain,
  libraries,
  opening,
  "y-webrtc": yWebrtc,
  latency,
  frames,
  horizon,
  blocks,
  brush,
  tasks,
  traffic,
  continent: replica("continent"),
  keepers,
  tabs,
};
/** For a part in a browser. It ends a hang, and is several times what the slowest takes. */
const HANG_MS = 300_000;
/** The same, for those that move a billion voxels. */
const LARGE_HANG_MS = 1_800_000;

/** @param {string} name */
const fileOf = (name) => join(RESULTS, `${name}.json`);

/**
 * A part that fails leaves no figures, old or new, and does not stop the others.
 * @param {string} name
 */
async function runPart(name) {
  /** @type {(() => unknown)[]} */
  const ends = [];
  const start = Date.now();
  console.error(`==> ${name}`);
  rmSync(fileOf(name), { force: true });
  /** @param {unknown} error */
  const fail = (error) => {
    console.error(`error: ${name} failed:`, error);
    rmSync(fileOf(name), { force: true });
    process.exitCode = 1;
  };
  const hang = new Promise((_, reject) => {
    const patienceMs = ["keepers", "tabs"].includes(name) ? LARGE_HANG_MS : HANG_MS;
    const timer = setTimeout(reject, patienceMs, new Error("it did not end"));
    ends.push(() => clearTimeout(timer));
  });
  await Promise.race([PARTS[name]({ after: (end) => ends.push(end) }), hang])
    .then((figures) => writeFileSync(fileOf(name), `${JSON.stringify(figures, null, 2)}\n`))
    .catch(fail);
  for (const end of ends) await Promise.resolve().then(end).catch(fail);
  console.error(`    ${Math.round((Date.now() - start) / 1000)} s`);
}

const words = process.argv.slice(2);
const named = words.filter((word) => word !== "--write");
const unknown = named.find((name) => name !== "report" && !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`error: there is no part "${unknown}"`);
  console.error(`Use ${Object.keys(PARTS).join(", ")}, or report to run none.`);
  process.exit(2);
}

// A part that fails may leave work behind in a page, which then fails as the browser closes.
process.on("unhandledRejection", (error) => {
  console.error(`error: ${error}`);
  process.exitCode = 1;
});

mkdirSync(RESULTS, { recursive: true });
for (const name of Object.keys(PARTS)) {
  const isNeeded = name === "workloads" && !existsSync(fileOf(name));
  if (named.length === 0 || named.includes(name) || isNeeded) await runPart(name);
}

const kept = Object.keys(PARTS).filter((name) => existsSync(fileOf(name)));
const figures = Object.assign(
  {},
  ...kept.map((name) => JSON.parse(readFileSync(fileOf(name), "utf8"))),
);
print(figures);
if (words.includes("--write")) {
  const missing = Object.keys(PARTS).filter((name) => !kept.includes(name));
  if (missing.length === 0) writePage(figures);
  else {
    console.error(`error: nothing was written. Run first: ./dev bench ${missing.join(" ")}`);
    process.exitCode = 1;
  }
}
