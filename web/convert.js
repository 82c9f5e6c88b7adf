// Runs one conversion of a file in a worker of its own. So the world goes on meanwhile, and the
// memory that a large file took is given back afterwards.

/**
 * @param {Uint8Array<ArrayBuffer>} request It is handed over.
 * @param {File[]} files
 * @param {(part: number) => boolean} hear Gets the progress, and says whether to go on.
 * @returns {Promise<Uint8Array>} Rejects with the cause, as a string.
 */
export function convert(request, files, hear) {
  const script = new URL("./convert-worker.js", import.meta.url);
  const worker = new Worker(script, { type: "module", name: "converter" });
  const unreachable = "the part of Cairn for such files did not load: check the connection";
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(unreachable);
    worker.onmessage = ({ data }) => {
      if (data instanceof Uint8Array) resolve(data);
      else if (typeof data === "number") hear(data) || reject("it was cancelled");
      else reject(data === "unreachable" ? unreachable : `converting the file failed: ${data}`);
    };
    worker.postMessage({ request, files }, [request.buffer]);
  }).finally(() => worker.terminate());
}
