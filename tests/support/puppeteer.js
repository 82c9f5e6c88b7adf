// Browsers that Playwright cannot give: stock Firefox, and a Chromium whose tabs can be hidden.

import { spawn } from "node:child_process";
import { once } from "node:events";
import puppeteer from "puppeteer-core";
import { CHROMIUM_ARGS, program } from "./browser.js";

function opener(t, browser) {
  t.after(() => browser.close());
  return {
    async open(url, context = browser) {
      const page = await context.newPage();
      await page.goto(url);
      await page.evaluate(() => cairn.status());
      return page;
    },
    newContext: () => browser.createBrowserContext(),
  };
}

/** A virtual screen, for a browser that has WebGL2 only in a window. */
export async function startDisplay() {
  const words = ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"];
  const display = spawn("Xvfb", words, { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(display.stdout, "data");
  return { name: `:${String(number).trim()}`, stop: () => display.kill() };
}

export async function launchFirefox(t) {
  const display = await startDisplay();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: program("FIREFOX", "firefox-esr", "firefox"),
    headless: false,
    defaultViewport: { width: 640, height: 400 },
    env: { ...process.env, DISPLAY: display.name },
    // Otherwise it refuses software rendering, and takes a network without DNS for offline.
    extraPrefsFirefox: { "webgl.force-enabled": true, "network.manage-offline-status": false },
  });
  const firefox = opener(t, browser);
  t.after(display.stop);
  return firefox;
}

/** With the throttling of background tabs that users have, and test drivers turn off. */
export async function launchThrottlingChromium(t) {
  const browser = await puppeteer.launch({
    executablePath: program("CHROMIUM", "chromium"),
    defaultViewport: { width: 320, height: 200 },
    // The private network's user is root, for whom the sandbox does not start.
    args: [...CHROMIUM_ARGS, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
    ignoreDefaultArgs: [
      "--disable-background-timer-throttling",
      "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding",
    ],
  });
  return opener(t, browser);
}
