// Runs the browser tests, or those whose file names contain an argument. `not:WORD` leaves some out.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { LAN_HOST } from "./server.js";

/** For a whole file. It ends a hang, and is several times what the slowest, the crowd, takes. */
const HANG_MS = 720_000;

const addresses = Object.values(networkInterfaces()).flat();
const outward = addresses.filter(({ internal, family }) => !internal && family === "IPv4");
if (outward.map(({ address }) => address).join() !== LAN_HOST) {
  console.error("These tests need their own private network. Run them with ./dev browser.");
  process.exit(2);
}

const flags = process.argv.slice(2).filter((word) => word.startsWith("--"));
const words = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const names = words.filter((word) => !word.startsWith("not:"));
const leftOut = words.flatMap((word) => word.match(/^not:(.+)/)?.[1] ?? []);
const files = readdirSync("browser")
  .filter((file) => names.length === 0 || names.some((name) => file.includes(name)))
  .filter((file) => !leftOut.some((name) => file.includes(name)))
  .map((file) => `browser/${file}`);
if (files.length === 0) {
  console.error(`No file in tests/browser has ${names.join(" or ")} in its name.`);
  process.exit(2);
}

// One file at a time: each page draws in software, and would starve the others.
const options = [
  "--test",
  "--test-concurrency=1",
  "--test-reporter=spec",
  // A failed clean-up skips the later ones, and what they leave open would hang the file.
  "--test-force-exit",
  `--test-timeout=${HANG_MS}`,
  ...flags,
];
process.exit(spawnSync(process.execPath, [...options, ...files], { stdio: "inherit" }).status ?? 1);
