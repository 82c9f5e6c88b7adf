// @ts-check
// `node --expose-gc snapshots.js LIBRARY WORKLOAD` prints the size of its snapshot as JSON, and for
// `study` the time to load it and the JavaScript heap that it then takes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { TARGET } from "../../support/server.js";
import { median, workload, writesOf } from "../measure.js";

/** @typedef {[key: string, voxel: number][]} Action */
/**
 * One way to store a world. `load` makes a new replica of it, and counts its voxels.
 * @typedef {{ bytes: Uint8Array, load(bytes: Uint8Array): { voxels: number, free?(): void } }} Form
 */

const CHURN_ACTION_WRITES = 1000;
const LOADS = 3;

/** @type {Record<string, (actions: Action[]) => Promise<Form[]>>} */
const LIBRARIES = {
  async cairn() {
    const path = join(TARGET, "wasm32-unknown-unknown/wasm/examples/load.wasm");
    const module = new WebAssembly.Module(readFileSync(path));
    /** @type {WebAssembly.Imports} */
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      imports[from] = { ...imports[from], [name]: () => assert.fail(`${name} was called`) };
    }
    /** @type {any} */
    const wasm = new WebAssembly.Instance(module, imports).exports;
    /** @type {Form["load"]} */
    const load = (bytes) => {
      const start = wasm.reserve(bytes.length);
      new Uint8Array(wasm.memory.buffer).set(bytes, start);
      return { voxels: wasm.load() };
    };
    return [{ bytes: workload("study.records"), load }];
  },

  async yjs(actions) {
    const Y = await import("yjs");
    const doc = new Y.Doc();
    const map = doc.getMap("voxels");
    for (const action of actions) {
      doc.transact(() => {
        for (const [key, voxel] of action) map.set(key, voxel);
      });
    }
    /** @type {(apply: typeof Y.applyUpdate) => Form["load"]} */
    const loadBy = (apply) => (bytes) => {
      const copy = new Y.Doc();
      apply(copy, bytes);
      return { voxels: copy.getMap("voxels").size, free: () => copy.destroy() };
    };
    return [
      { bytes: Y.encodeStateAsUpdate(doc), load: loadBy(Y.applyUpdate) },
      { bytes: Y.encodeStateAsUpdateV2(doc), load: loadBy(Y.applyUpdateV2) },
    ];
  },

  async loro(actions) {
    const { LoroDoc } = await import("loro-crdt");
    const doc = new LoroDoc();
    const map = doc.getMap("voxels");
    for (const action of actions) {
      for (const [key, voxel] of action) map.set(key, voxel);
      doc.commit();
    }
    /** @type {Form["load"]} */
    const load = (bytes) => {
      const copy = new LoroDoc();
      copy.import(bytes);
      return { voxels: copy.getMap("voxels").size, free: () => copy.free() };
    };
    return [
      { bytes: doc.export({ mode: "snapshot" }), load },
      { bytes: doc.export({ mode: "shallow-snapshot", frontiers: doc.oplogFrontiers() }), load },
    ];
  },

  async automerge(actions) {
    const Automerge = await import("@automerge/automerge");
    /** @type {Record<string, number>} */
    let doc = Automerge.init();
    for (const action of actions) {
      doc = Automerge.change(doc, (map) => {
        for (const [key, voxel] of action) map[key] = voxel;
      });
    }
    /** @type {Form["load"]} */
    const load = (bytes) => ({ voxels: Object.keys(Automerge.load(bytes)).length });
    return [{ bytes: Automerge.save(doc), load }];
  },
};

/** @param {string} name */
function actionsOf(name) {
  const writes = writesOf(name);
  /** @type {Action[]} */
  const actions = [];
  for (let at = 0; at < writes.length; at += 4) {
    if (at === 0 || (name === "churn" && at % (4 * CHURN_ACTION_WRITES) === 0)) actions.push([]);
    actions.at(-1)?.push([writes.subarray(at, at + 3).join(), writes[at + 3]]);
  }
  return actions;
}

function heapBytes() {
  assert.ok(globalThis.gc, "run this with --expose-gc");
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** @type {(form: Form, voxels: number) => { ms: number, heap: number }} */
function loadOnce({ bytes, load }, voxels) {
  const [before, start] = [heapBytes(), performance.now()];
  const replica = load(bytes);
  const ms = performance.now() - start;
  const heap = heapBytes() - before;
  assert.equal(replica.voxels, voxels);
  replica.free?.();
  return { ms, heap };
}

/** @param {string} name */
async function prepare(name) {
  const actions = actionsOf(name);
  const voxels = new Set(actions.flat().map(([key]) => key)).size;
  return { voxels, forms: await LIBRARIES[library](actions) };
}

const [library, name] = process.argv.slice(2);
const { voxels, forms } = await prepare(name);
const sizes = forms.flatMap(({ bytes }) => [bytes, deflateRawSync(bytes, { level: 9 })]);
const figures = { bytes: Math.min(...sizes.map(({ length }) => length)) };
if (name === "study") {
  // Each form is loaded once to warm up, and once more to find the quickest.
  const trials = forms.map((form) => {
    loadOnce(form, voxels);
    return loadOnce(form, voxels).ms;
  });
  const quickest = forms[trials.indexOf(Math.min(...trials))];
  const loads = Array.from({ length: LOADS }, () => loadOnce(quickest, voxels));
  Object.assign(figures, {
    loadMs: median(loads.map(({ ms }) => ms)),
    heapBytes: median(loads.map(({ heap }) => heap)),
  });
}
console.log(JSON.stringify(figures));
