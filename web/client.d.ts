// What the start-up scripts use of `client.js`, which wasm-bindgen writes during the build.

import type { Cairn } from "./cairn.d.ts";

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function startPage(
  module: WebAssembly.Module,
  workerUrl: string,
): Promise<Omit<Cairn, "on">>;
export function startWorker(message: unknown): void;
