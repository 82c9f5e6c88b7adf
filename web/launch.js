// Compiles the app, and starts its workers. It imports nothing, so that both begin while the other
// scripts are still on their way.

async function compile() {
  const response = await fetch(new URL("./client_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status} for the app`);
  // Streaming needs the right type, which not every static host sends.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** @param {string} name */
const start = (name) =>
  new Worker(new URL("./worker.js", import.meta.url), { type: "module", name });

/** @type {Worker | undefined} It loads its scripts while the app compiles. */
let early;

async function launch() {
  const compiling = compile();
  early = start("world");
  early.onerror = () => {
    early = undefined;
  };
  const module = await compiling;
  early?.postMessage(module);

  /** @param {string} name */
  function spawn(name) {
    const worker = (name === "world" && early) || start(name);
    if (worker === early) early = undefined;
    else worker.postMessage(module);
    return worker;
  }
  return { module, spawn };
}

/** The app, and what gives a worker that has it and waits to be told what to be. */
export const launched = launch();
// main.js tells of a failure, once it has come.
launched.catch(() => early?.terminate());
