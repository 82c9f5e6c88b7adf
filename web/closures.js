// Undoes wasm-bindgen's `Closure::forget`, for which it has no API. This leans on the insides of the
// exact version that the build pins, and tests/browser/churn.test.js fails if they change.

/**
 * @typedef {object} Exports Those of the app's WASM instance.
 * @property {WebAssembly.Table} [__wbindgen_externrefs] Every JavaScript value that Rust holds.
 * @property {(slot: number) => void} [__externref_table_dealloc]
 */

/**
 * Frees those of `closures` that Rust still holds. Nothing may own them, or call them again.
 * @param {unknown[]} closures
 * @param {Exports} exports
 */
export function freeForgotten(closures, exports) {
  const { __wbindgen_externrefs: table, __externref_table_dealloc: freeSlot } = exports;
  for (let slot = 0; table && freeSlot && slot < table.length; slot++) {
    const held = table.get(slot);
    if (typeof held === "function" && closures.includes(held)) {
      held._wbg_cb_unref?.();
      freeSlot(slot);
    }
  }
}
