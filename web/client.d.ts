// What the start-up scripts use of `client.js`, which wasm-bindgen writes during the build.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function startPage(
  spawn: (name: string) => Worker,
): Promise<{ load(): Promise<void>; call(method: string, given: unknown[]): Promise<unknown> }>;
export function startWorker(message: unknown): void;
