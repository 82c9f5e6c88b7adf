// What a site without a server leans on: a real Nostr relay, a STUN server and a file server.

import { spawn } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { connect } from "node:net";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { program } from "./browser.js";
import { run, scratch } from "./commands.js";
import { until } from "./game.js";
import { INTERNET_HOST } from "./network.js";
import { BINARY, listen } from "./server.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** @param {number} port */
function isListening(port) {
  return new Promise((resolve) => {
    const socket = connect(port, INTERNET_HOST, () => resolve(socket.destroy()));
    socket.on("error", () => resolve(false));
  });
}

/**
 * Starts PyPI's nostr-relay. `heard` has every message that it has read, as it logs them.
 * @param {import("node:test").TestContext} t
 * @param {number} port
 */
export async function startRelay(t, port) {
  let relay;
  t.after(() => relay?.kill("SIGKILL"));
  const cwd = await scratch(t);
  const checks = ["is_not_too_large", "is_signed", "is_recent"];
  const settings = {
    storage: {
      "sqlalchemy.url": "sqlite+aiosqlite:///relay.sqlite3",
      validators: checks.map((check) => `nostr_relay.validators.${check}`),
    },
    gunicorn: { host: INTERNET_HOST, port },
    logging: {
      version: 1,
      handlers: { out: { class: "logging.StreamHandler", stream: "ext://sys.stdout" } },
      loggers: { nostr_relay: { level: "DEBUG", handlers: ["out"] } },
    },
  };
  await writeFile(join(cwd, "relay.yaml"), JSON.stringify(settings));
  const words = ["--config", "relay.yaml", "serve", "--use-uvicorn"];
  relay = spawn(program("NOSTR_RELAY", "nostr-relay"), words, { cwd });
  let [heard, log] = [[], ""];
  createInterface(relay.stdout).on("line", (line) => {
    if (line.startsWith("RECEIVED: ")) heard.push(JSON.parse(line.slice(10).replaceAll("'", '"')));
  });
  relay.stderr.on("data", (data) => {
    log += data;
  });
  await until(() => {
    if (relay.exitCode !== null) throw new Error(`the relay ended: ${log}`);
    return isListening(port);
  });
  return { url: `ws://${INTERNET_HOST}:${port}`, heard };
}

/**
 * Starts coturn as a plain STUN server, and gives its URL.
 * @param {import("node:test").TestContext} t
 */
export async function startStun(t) {
  let coturn;
  t.after(() => coturn?.kill("SIGKILL"));
  const settings = `-n --stun-only --listening-ip=${INTERNET_HOST} --no-tls --no-dtls --no-cli
    --log-file=stdout --pidfile=pid --db=users`;
  coturn = spawn("turnserver", settings.split(/\s+/), { cwd: await scratch(t), stdio: "ignore" });
  await until(() => isListening(3478));
  return `stun:${INTERNET_HOST}:3478`;
}

/**
 * Makes a folder with `cairn site`, and serves its files and nothing else.
 * @param {import("node:test").TestContext} t
 * @param {string[]} flags
 */
export async function publish(t, flags) {
  const [folder, asked] = [await scratch(t), new Set()];
  await run(BINARY, ["site", "--out", folder, ...flags]);
  const host = createServer(async (request, response) => {
    const name = request.url.split("?")[0].slice(1) || "index.html";
    asked.add(name);
    const body = await readFile(join(folder, name)).catch(() => null);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "Content-Type": type }).end(body);
  });
  return { url: await listen(t, host, INTERNET_HOST), folder, asked };
}
