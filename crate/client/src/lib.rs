//! Cairn's browser app. One WASM module runs on three threads:
//!
//! | Thread | Module | Does |
//! | --- | --- | --- |
//! | Main | `page` | input, panels, transports and `window.cairn` |
//! | World worker | `worker::world` | the [`game`]: replica, physics and meshing; IndexedDB |
//! | Render worker | `worker::render` | WebGL2. Where a worker has none, the main thread draws. |
//!
//! The public modules need no browser, and are tested natively.

pub mod actions;
pub mod address;
pub mod daylight;
pub mod game;
pub mod governor;
pub mod hotbar;
pub mod labels;
pub mod messages;
pub mod orbit;
pub mod pacer;
pub mod profile;
pub mod ring;
pub mod scene;
pub mod settings;
pub mod sound;
pub mod status_line;
pub mod terrain;
pub mod toolbox;

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod render;
#[cfg(target_arch = "wasm32")]
mod worker;
