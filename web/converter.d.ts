// What convert-worker.js uses of `converter.js`, which wasm-bindgen writes during the build.

export default function init(options: { module_or_path: ArrayBuffer }): Promise<unknown>;
export function convert(request: Uint8Array): Uint8Array<ArrayBuffer>;
