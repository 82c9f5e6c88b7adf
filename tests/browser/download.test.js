// The size of the app, as a browser fetches it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.js";
import { DOWNLOAD_BYTES_MAX, firstDownload } from "../support/download.js";
import { serve } from "../support/server.js";

const skip = process.env.CARGO_PROFILE_WASM_LTO === "off" && "this is not the build that ships";

test("a first visit, offline copy included, downloads at most 800 KB", { skip }, async (t) => {
  const [server, browser] = await Promise.all([serve(t), launch(t)]);
  const bytes = await firstDownload(t, server, browser, "127.0.0.1");
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes > 100_000, `only ${bytes} bytes were counted`);
  assert.ok(bytes <= DOWNLOAD_BYTES_MAX, `${bytes} bytes`);
});
