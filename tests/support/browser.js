// Real Chromium. A "machine" is a browser context: it shares no storage or channel with another.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Small, because every pixel is drawn in software. */
export const SMALL = { width: 320, height: 200 };
/** Large enough for the panels to leave the middle free. */
export const DESKTOP = { width: 900, height: 560 };

function launchOptions(args = []) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return {
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", ...args],
  };
}

/** Collects what a page must never do, and fails the test for it at the end. */
function watch(context, faults) {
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

/** Starts a browser that ends with the test. */
export async function launch(t, { args, allowedFaults = /^$/ } = {}) {
  const browser = await chromium.launch(launchOptions(args));
  const faults = [];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(
      faults.filter((fault) => !allowedFaults.test(fault)),
      [],
    );
  });
  return {
    async machine(options = {}) {
      return watch(await browser.newContext({ viewport: SMALL, ...options }), faults);
    },
  };
}

/** A browser profile on disk. Each `start()` is a new browser process. */
export async function profile(t) {
  const folder = await mkdtemp(join(tmpdir(), "cairn-profile-"));
  const faults = [];
  let context;
  t.after(async () => {
    await context?.close();
    await rm(folder, { recursive: true, force: true });
    assert.deepEqual(faults, []);
  });
  return {
    async start() {
      const options = { ...launchOptions(), viewport: SMALL };
      context = await chromium.launchPersistentContext(folder, options);
      return watch(context, faults);
    },
  };
}
