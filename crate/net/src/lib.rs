//! How Cairn's peers find and reach each other: signaling, Nostr, WebRTC and the relay.
//!
//! [`Mesh`] decides, without I/O, whom to call and by which transport. [`Network`] carries that out
//! with WebSockets and matchbox_socket, in a browser or natively.
//!
//! This crate is a part of Cairn, and its API may change in any release. Programs use `cairn`.

#[cfg(target_arch = "wasm32")]
mod browser;
mod channels;
mod meeting;
mod mesh;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod places;
mod server;
mod urls;
mod wire;

#[cfg(target_arch = "wasm32")]
pub use browser::Network;
pub use mesh::{Action, Call, Event, Mesh, MeshStatus, SHIELDED, Signal, SocketId};
#[cfg(not(target_arch = "wasm32"))]
pub use native::Network;
pub use places::Places;
pub use server::ServerState;
pub use urls::{host_of, signal_url_of};
pub use wire::{IceServer, Welcome};
