// Pages at another date. Playwright's own clock does not reach workers.

import { runInWorkers } from "./browser.js";
import { worker } from "./game.js";

export const DAY_MS = 24 * 60 * 60 * 1000;

function shift(byMs) {
  self.trueNow ??= Date.now;
  Date.now = () => self.trueNow() + byMs;
}

/** Has an open page's world run this far ahead of the true time. */
export const shiftClock = async (page, byMs) => (await worker(page, "world")).evaluate(shift, byMs);

/** Sets a machine's clock, for the pages that it opens at `url` from now on. */
export async function setClock({ context }, url, unixMs) {
  const script = `(${shift})(${unixMs - Date.now()});`;
  await context.addInitScript(script);
  await runInWorkers(context, url, script);
}
