// What convert-worker.js uses of `converter.js`, which wasm-bindgen writes during the build.

export default function init(options: { module_or_path: ArrayBuffer }): Promise<unknown>;

/** The files that a user has chosen, and who hears how far the work has come, from 0 to 1. */
export interface Host {
  names: string[];
  size(number: number): number;
  /** The start of a file, unless it cannot be read. */
  read(number: number, bytesMax: number): Uint8Array | undefined;
  progress(part: number): void;
}

export function convert(request: Uint8Array, host: Host): Uint8Array<ArrayBuffer>;

declare global {
  /** Only workers have it. */
  class FileReaderSync {
    readAsArrayBuffer(blob: Blob): ArrayBuffer;
  }
}
