// Real Chromium. A "machine" is a browser context: it shares no storage or channel with another.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Small, because every pixel is drawn in software. */
export const SMALL = { width: 320, height: 200 };
/** The least in which the panels can all be used. */
export const WINDOW = { width: 640, height: 440 };
/** Large enough for the panels to leave the middle free. */
export const DESKTOP = { width: 900, height: 560 };

/** A service worker would copy the app for every machine, and hide requests from `route`. */
const CONTEXT = { viewport: SMALL, serviceWorkers: "block" };

/** For tests of the network alone. The app says that it cannot draw, and does all the rest. */
export const NO_DRAWING = ["--disable-3d-apis"];
export const CHROMIUM_ARGS = ["--enable-unsafe-swiftshader", "--disable-background-networking"];

/** The program that an environment variable names, or else the first of `names` on the path. */
export function program(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find(existsSync);
}

function launchOptions(args = [], host = undefined) {
  const executablePath = program("CHROMIUM", "chromium");
  const options = { executablePath, args: [...CHROMIUM_ARGS, ...args] };
  if (!host) return options;
  return {
    ...options,
    executablePath: fileURLToPath(new URL("in-namespace", import.meta.url)),
    env: { ...process.env, NAMESPACE_PID: host.pid, BROWSER_PROGRAM: executablePath },
  };
}

/** Runs in a page before the app. Far terrain costs seconds in software, so a test must ask for it. */
function leaveOutHorizon() {
  try {
    localStorage["cairn/1/settings"] ??= '{"horizon":0}';
  } catch {
    // This page has no storage.
  }
}

/** The options of a machine that has these settings at a server's address, and else the usual ones. */
export function withSettings(url, settings) {
  const stored = { name: "cairn/1/settings", value: JSON.stringify(settings) };
  return { storageState: { origins: [{ origin: new URL(url).origin, localStorage: [stored] }] } };
}

/** Has each worker that starts from now on, of the app at `url`, run a script first. */
export async function runInWorkers(context, url, script) {
  // Fetched now, since a fetch that is under way when the machine closes fails the test.
  const response = await context.request.get(new URL("worker.js", url).href);
  const body = script + (await response.text());
  await context.route("**/worker.js*", (route) => route.fulfill({ response, body }));
}

/** Collects what a page must never do, and fails the test for it at the end. */
async function watch(context, faults) {
  await context.addInitScript(leaveOutHorizon);
  context.setDefaultTimeout(60_000);
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => {
    if (/panicked|Content Security Policy|closure invoked/.test(message.text())) {
      faults.push(message.text());
    }
  });
  return {
    context,
    /** Opens a tab without waiting for anything. */
    async visit(url) {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },
    /** Opens a tab and waits until its world is loaded. */
    async open(url) {
      const page = await this.visit(url);
      await page.evaluate(() => cairn.status());
      return page;
    },
    close: () => context.close(),
  };
}

/**
 * Makes machines in a browser. They end with the test, which fails if a page had a fault.
 * @param {{ after(end: () => unknown): void }} t
 * @param {() => Promise<import("playwright-core").Browser>} browser
 */
export function machinesIn(t, browser, allowedFaults = /^$/) {
  const [contexts, faults] = [[], []];
  t.after(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    assert.deepEqual(
      faults.filter((fault) => !allowedFaults.test(fault)),
      [],
    );
  });
  async function machine(options = {}) {
    const context = await (await browser()).newContext({ ...CONTEXT, ...options });
    contexts.push(context);
    return watch(context, faults);
  }
  return {
    machine,
    /** Opens a tab on a new machine, and waits until its world is loaded. */
    open: async (url, options = {}) => (await machine(options)).open(url),
  };
}

export const startChromium = (args, host) => chromium.launch(launchOptions(args, host));

/**
 * Starts a browser that ends with the test, here or on a `host` of network.js.
 * @param {{ after(end: () => unknown): void }} t
 * @param {{ args?: string[], host?: { pid: number }, allowedFaults?: RegExp }} [options]
 */
export async function launch(t, { args, host, allowedFaults } = {}) {
  const browser = await startChromium(args, host);
  t.after(() => browser.close());
  return machinesIn(t, async () => browser, allowedFaults);
}

/** A browser profile on disk. Each `start()` is a new browser process. */
export async function profile(t, preferences = {}) {
  const folder = await mkdtemp(join(tmpdir(), "cairn-profile-"));
  await mkdir(join(folder, "Default"));
  await writeFile(join(folder, "Default/Preferences"), JSON.stringify(preferences));
  const faults = [];
  let context;
  t.after(async () => {
    await context?.close();
    await rm(folder, { recursive: true, force: true });
    assert.deepEqual(faults, []);
  });
  return {
    async start() {
      const options = { ...launchOptions(), ...CONTEXT };
      context = await chromium.launchPersistentContext(folder, options);
      return watch(context, faults);
    },
  };
}
