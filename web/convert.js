// Runs one conversion of a file in a worker of its own. So the world goes on meanwhile, and the
// memory that a large file took is given back afterwards.

/**
 * @param {Uint8Array<ArrayBuffer>} request It is handed over.
 * @returns {Promise<Uint8Array>} Rejects with the cause, as a string.
 */
export function convert(request) {
  const script = new URL("./convert-worker.js", import.meta.url);
  const worker = new Worker(script, { type: "module", name: "converter" });
  const unreachable = "the part of Cairn for such files did not load: check the connection";
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(unreachable);
    worker.onmessage = ({ data }) => {
      if (data instanceof Uint8Array) resolve(data);
      else reject(data === "unreachable" ? unreachable : `converting the file failed: ${data}`);
    };
    worker.postMessage(request, [request.buffer]);
  }).finally(() => worker.terminate());
}
