//! How Cairn's peers find and reach each other: signaling, WebRTC and the relay.
//!
//! [`Mesh`] decides, without I/O, whom to call and by which transport. In a browser, `Network`
//! carries that out with a WebSocket and matchbox_socket.

#[cfg(target_arch = "wasm32")]
mod browser;
mod mesh;
mod server;
mod wire;

#[cfg(target_arch = "wasm32")]
pub use browser::Network;
pub use mesh::{Action, Call, Event, Mesh, MeshStatus, Signal};
pub use server::ServerState;
pub use wire::{IceServer, Welcome, host_of};
