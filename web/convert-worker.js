// The worker of convert.js. It answers one request, with bytes or with what went wrong.

import init, { convert } from "./converter.js";

addEventListener("message", async ({ data }) => {
  try {
    const response = await fetch(new URL("./converter_bg.wasm", import.meta.url));
    await init({ module_or_path: await response.arrayBuffer() });
  } catch {
    return postMessage("unreachable");
  }
  try {
    const outcome = convert(data);
    postMessage(outcome, { transfer: [outcome.buffer] });
  } catch (error) {
    postMessage(String(error));
  }
});
