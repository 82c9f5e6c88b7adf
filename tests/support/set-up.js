// What most tests start from. A browser is slow to start, so the tests of a file share them.

import { after } from "node:test";
import { machinesIn, NO_DRAWING, startChromium } from "./browser.js";
import { serve } from "./server.js";

/** A browser that starts when it is first needed, and ends with the file. */
function shared(args) {
  let started;
  after(async () => (await started)?.close());
  return () => {
    started ??= startChromium(args);
    return started;
  };
}

const [drawing, notDrawing] = [shared(), shared(NO_DRAWING)];

/**
 * Gives a server of the test's own, a `browser`, and a `blind` one, whose pages draw nothing.
 * Other options are those of `serve`.
 */
export async function setUp(t, { allowedFaults, ...options } = {}) {
  return {
    server: await serve(t, options),
    browser: machinesIn(t, drawing, allowedFaults),
    blind: machinesIn(t, notDrawing, allowedFaults),
  };
}
