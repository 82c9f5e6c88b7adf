//! `cairn-client` as a WASM module.
//!
//! It is a package of its own because Cargo silently skips link-time optimisation for a `cdylib`
//! that is also an `rlib`, as the client must be for its tests.

#[cfg(target_arch = "wasm32")]
use cairn_client as _;
