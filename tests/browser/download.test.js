// The size of the app, as a browser fetches it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DOWNLOAD_BYTES_MAX, firstDownload } from "../support/download.js";
import { LAN_HOST } from "../support/server.js";
import { setUp } from "../support/set-up.js";

const skip = process.env.CARGO_PROFILE_WASM_LTO === "off" && "this is not the build that ships";

test("a first visit downloads at most 800 KB before its first frame", { skip }, async (t) => {
  const { server, browser } = await setUp(t);
  // Browsers ask for brotli only of a secure origin.
  for (const [coding, host] of Object.entries({ brotli: "127.0.0.1", gzip: LAN_HOST })) {
    const bytes = await firstDownload(t, server, browser, host);
    t.diagnostic(`${bytes} bytes with ${coding}`);
    assert.ok(bytes > 100_000, `only ${bytes} bytes were counted`);
    assert.ok(bytes <= DOWNLOAD_BYTES_MAX, `${bytes} bytes with ${coding}`);
  }
});
