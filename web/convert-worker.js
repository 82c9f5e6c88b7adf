// The worker of convert.js. It answers one request: with numbers as it gets on, and then with bytes
// or with what went wrong.

import init, { convert } from "./converter.js";

/** @type {(files: File[]) => import("./converter.js").Host} */
const hostOf = (files) => ({
  names: files.map((file) => file.name),
  size: (number) => files[number].size,
  read(number, bytesMax) {
    try {
      const start = files[number].slice(0, Math.min(bytesMax, files[number].size));
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(start));
    } catch {
      return undefined;
    }
  },
  progress: (part) => postMessage(part),
});

addEventListener("message", async ({ data }) => {
  try {
    const response = await fetch(new URL("./converter_bg.wasm", import.meta.url));
    await init({ module_or_path: await response.arrayBuffer() });
  } catch {
    return postMessage("unreachable");
  }
  try {
    const outcome = convert(data.request, hostOf(data.files));
    postMessage(outcome, { transfer: [outcome.buffer] });
  } catch (error) {
    postMessage(String(error));
  }
});
